import { type TroubleRate, troubleRate } from "../../../core/trouble-rate.js";
import { groupBy } from "../../../util/collections.js";
import { formatCount, plural } from "../../../util/format.js";
import type { FleetLine } from "../data.js";
import { sum, UNKNOWN } from "./parts.js";

/** Adds up the work of sessions into rates, and says which of them can be compared. */

/** A rate over fewer turns than this says little. */
export const ENOUGH_TURNS = 20;
/** The latest weeks with work are compared with as many before them, and with no more than this many. */
const WEEKS_COMPARED = 4;
/** A difference of fewer standard errors than this may well be chance. */
const CLEAR_DIFFERENCE = 2;

/** One session's work with one model in one week. */
export interface Cell {
  line: FleetLine;
  week: string | null;
  model: string | null;
  turns: number;
  troubles: number;
}

export const cellsOf = (lines: readonly FleetLine[]): Cell[] =>
  lines.flatMap((line) => line.work.map(([week, model, turns, troubles]) => ({ line, week, model, turns, troubles })));

export const rateOf = (cells: readonly Cell[]): TroubleRate =>
  troubleRate(sum(cells.map(({ turns }) => turns)), sum(cells.map(({ troubles }) => troubles)));

export const hasEnoughTurns = ({ turns }: TroubleRate): boolean => turns >= ENOUGH_TURNS;
export const perHundred = (rate: TroubleRate): string => rate.troubles_per_100_turns?.toFixed(1) ?? UNKNOWN;
export const countsOf = ({ troubles, turns }: TroubleRate): string =>
  `${formatCount(troubles)} in ${plural(turns, "turn")}`;

export interface Group extends TroubleRate {
  key: string;
  cells: Cell[];
}

export const groupsBy = (cells: readonly Cell[], keyOf: (cell: Cell) => string): Group[] =>
  [...groupBy(cells, keyOf)].map(([key, own]) => ({ key, cells: own, ...rateOf(own) }));

/** Negative if `a` has more trouble. Trouble in a few turns comes after every rate that can be trusted, except none at all. */
export function mostTroubleFirst(a: TroubleRate, b: TroubleRate): number {
  const trusted = (rate: TroubleRate): number => (hasEnoughTurns(rate) ? rate.troubles / rate.turns : 0);
  return trusted(b) - trusted(a) || b.troubles - a.troubles || b.turns - a.turns;
}

export interface Period extends TroubleRate {
  /** Those that had work, in order. */
  weeks: string[];
}

export interface Comparison {
  verdict: "better" | "worse" | "no clear change";
  before: Period;
  lately: Period;
}

/** Troubles come in bunches, so each session counts as one observation, and one bad session makes no trend. */
function varianceOf(cells: readonly Cell[], usualRate: number): number {
  const { turns } = rateOf(cells);
  const sessions = groupsBy(cells, ({ line }) => line.ref);
  const spread = sum(sessions.map((one) => (one.troubles - usualRate * one.turns) ** 2));
  return Math.max(spread, usualRate * turns) / turns ** 2;
}

/** The latest weeks against those before them. Undefined if either period has too few turns. */
export function compareWeeks(cells: readonly Cell[]): Comparison | undefined {
  const weeks = [...new Set(cells.flatMap(({ week }) => week ?? []))].sort();
  const count = Math.min(WEEKS_COMPARED, Math.floor(weeks.length / 2));
  if (count === 0) return undefined;
  const cellsIn = (some: readonly string[]): Cell[] => cells.filter(({ week }) => week && some.includes(week));
  const periodOf = (some: string[]): Period => ({ weeks: some, ...rateOf(cellsIn(some)) });
  const [before, lately] = [periodOf(weeks.slice(-2 * count, -count)), periodOf(weeks.slice(-count))];
  if (!hasEnoughTurns(before) || !hasEnoughTurns(lately)) return undefined;
  const usualRate = (before.troubles + lately.troubles) / (before.turns + lately.turns);
  const error = Math.sqrt(sum([before, lately].map((period) => varianceOf(cellsIn(period.weeks), usualRate))));
  const change = lately.troubles / lately.turns - before.troubles / before.turns;
  const isClear = Math.abs(change) > CLEAR_DIFFERENCE * error;
  return { verdict: !isClear ? "no clear change" : change < 0 ? "better" : "worse", before, lately };
}
