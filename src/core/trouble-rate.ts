export interface TroubleRate {
  turns: number;
  /** Each time that a medium or high finding happened. */
  troubles: number;
  /** Null where there are no turns. */
  troubles_per_100_turns: number | null;
}

export function troubleRate(turns = 0, troubles = 0): TroubleRate {
  return { turns, troubles, troubles_per_100_turns: turns > 0 ? Math.round((1000 * troubles) / turns) / 10 : null };
}
