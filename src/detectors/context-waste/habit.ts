import type { Billing, ModelAttempt, Tokens } from "../../core/event.js";
import type { Loss } from "../../core/incident.js";
import { priceOf, RELATIVE_PRICE, takeFromPrompt } from "../../core/tokens.js";

/** What every kind of waste measures. A cost is counted in uncached input tokens, which needs no price list. */
export const HABIT_METRICS = {
  cost: [500000, "what it cost in the workspace's sessions, counted in uncached input tokens"],
  percent: [12, "that cost as a part of those sessions' spend, rounded down"],
  sessions: [3, "how many of those sessions have it, subagents aside"],
} as const;

export const HABIT_TRAITS = { needs: "tokens", isHabit: true } as const;

/** A fold knows only its own session's cost. `derive` fills in the workspace's figures. */
export const ownCost = (cost: number) => ({ cost: Math.round(cost), percent: null, sessions: null });

/** A cache write that is kept for an hour costs this much more than one that is kept for five minutes. */
export const LONG_WRITE_SURCHARGE = 0.75;
const LONG_WRITE_PRICE = { ...RELATIVE_PRICE, cache_write: RELATIVE_PRICE.cache_write + LONG_WRITE_SURCHARGE };

export const relativeRates = ({ longCacheWrite }: Billing): Tokens =>
  longCacheWrite ? LONG_WRITE_PRICE : RELATIVE_PRICE;

/** Needless tokens in the prompts of many requests. */
export interface Carried {
  ranges: NonNullable<Loss["carried"]>;
  requests: number;
  cost: number;
}

export const newCarried = (): Carried => ({ ranges: [], requests: 0, cost: 0 });

/** `left` is the part of the response's usage that no other waste has taken. */
export function carry(carried: Carried, attempt: ModelAttempt, tokens: number, left: Tokens): void {
  if (tokens <= 0) return;
  const { response } = attempt.at;
  const last = carried.ranges.at(-1);
  if (last?.[1] === response - 1 && last[2] === tokens) last[1] = response;
  else carried.ranges.push([response, response, tokens]);
  carried.requests++;
  carried.cost += priceOf(takeFromPrompt(left, tokens), relativeRates(attempt));
}
