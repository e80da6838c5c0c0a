import type { ModelAttempt, Tokens } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { type Span, spanAt } from "../../core/place.js";
import { priceOf } from "../../core/tokens.js";
import { type Carried, carry, HABIT_METRICS, HABIT_TRAITS, newCarried, ownCost, relativeRates } from "./habit.js";

/** Replays a session as if it had been compacted at the usual size, and charges what the real one carried beyond that. */

export const LONG_CONTEXT = incidentKind(
  "long_context",
  {
    peak: [600000, "the tokens of the session's largest prompt"],
    requests: [300, "its requests that an earlier compaction would have made smaller"],
    compactions: [4, "how many compactions that would have taken"],
    ...HABIT_METRICS,
  },
  HABIT_TRAITS,
);

/** Where an agent compacts whose window is 200,000 tokens. */
const COMPACTS_AT = 170_000;
/** A session that never grew to this is not far past a useful size. */
const FAR_PAST = 300_000;
const SUMMARY_TOKENS = 8000;
/** The summary, and the files that the model has to read again. */
const RESTORED_TOKENS = 40_000;
/** A first prompt that is larger than this holds an earlier conversation, which a compaction drops. */
const LARGEST_START = 90_000;

export interface Growth {
  /** The sizes of the first, the latest and the largest prompt. */
  first: number;
  latest: number;
  peak: number;
  peakAt?: Span;
  /** How much smaller the latest prompt would have been. */
  excess: number;
  carried: Carried;
  compactions: [response: number, usage: Tokens][];
}

export function newGrowth(): Growth {
  return { first: 0, latest: 0, peak: 0, excess: 0, carried: newCarried(), compactions: [] };
}

export function noteSize(growth: Growth, attempt: ModelAttempt, size: number, left: Tokens): void {
  const replayed = growth.latest - growth.excess;
  growth.first ||= size;
  if (size < growth.latest) growth.excess = Math.max(0, size - replayed);
  else if (replayed > COMPACTS_AT) {
    growth.excess = growth.latest - Math.min(growth.first, LARGEST_START) - RESTORED_TOKENS;
    const usage = { input: 0, output: SUMMARY_TOKENS, cache_read: replayed, cache_write: RESTORED_TOKENS };
    growth.compactions.push([attempt.at.response, usage]);
    growth.carried.cost -= priceOf(usage, relativeRates(attempt));
  }
  growth.latest = size;
  if (size > growth.peak && size >= FAR_PAST) [growth.peak, growth.peakAt] = [size, spanAt(attempt)];
  carry(growth.carried, attempt, growth.excess, left);
}

export function longContextIn({ peak, peakAt, carried, compactions }: Growth): Incident[] {
  const { cost } = carried;
  if (!peakAt || cost <= 0) return [];
  const fields = { peak, requests: carried.requests, compactions: compactions.length, ...ownCost(cost) };
  return [LONG_CONTEXT.create(fields, peakAt, { loss: { carried: carried.ranges, offsets: compactions } })];
}
