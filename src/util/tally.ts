import type { Counts } from "../core/coverage.js";
import { byText } from "./collections.js";

const MAX_NAMES = 2000;
const MAX_NAME_LENGTH = 400;
const OVERFLOW_NAME = "(other)";

/** Counts by a name that comes from a log. Any name is safe, and those past the bound are counted as "(other)". */
export type Tally = Map<string, number>;

export const newTally = (): Tally => new Map();

export function addTo(tally: Tally, name: string, count = 1): void {
  const fits = tally.has(name) || (tally.size < MAX_NAMES && name.length <= MAX_NAME_LENGTH);
  const key = fits ? name : OVERFLOW_NAME;
  tally.set(key, (tally.get(key) ?? 0) + count);
}

/** The counts, sorted by name. */
export function countsOf(tally: Tally): Counts {
  return Object.fromEntries([...tally].sort(byText(([name]) => name)));
}

/** Several counts as one, name by name. */
export function mergedCounts(all: readonly Counts[]): Counts {
  const tally = newTally();
  for (const counts of all) for (const [name, count] of Object.entries(counts)) addTo(tally, name, count);
  return countsOf(tally);
}

export function sumOf(counts: Counts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}
