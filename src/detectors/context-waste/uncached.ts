import type { ModelAttempt, Tokens } from "../../core/event.js";
import { type Incident, incidentKind, type Loss } from "../../core/incident.js";
import { type Span, spanAt } from "../../core/place.js";
import { LOCAL_PROVIDERS, priceOf, RELATIVE_PRICE } from "../../core/tokens.js";
import { MINUTE_MS } from "../../util/format.js";
import { shortName } from "../../work/names.js";
import { HABIT_METRICS, HABIT_TRAITS, ownCost } from "./habit.js";

/** A model's requests until it first reads or writes a cache. To lose a cache after that is a cache miss. */

export const UNCACHED = incidentKind(
  "uncached",
  {
    state: ["zero", "off if the agent asked for no cache, zero if the counts are 0, or unrecorded if there are none"],
    model: ["claude-opus-4-5", "the model"],
    requests: [40, "the session's requests that repeated the prompt of one less than five minutes before"],
    tokens: [2000000, "the tokens that they repeated"],
    ...HABIT_METRICS,
  },
  HABIT_TRAITS,
);

/** The shortest life of a cache, and the shortest prompt that every provider caches. */
const LIFETIME_MS = 5 * MINUTE_MS;
const LEAST_CACHED = 4096;
const LEAST_REQUESTS = 4;

interface Requests {
  state: "off" | "zero" | "unrecorded";
  latest: { size: number; time: number | null; span: Span };
  repaid: NonNullable<Loss["repaid"]>;
  /** The tokens that a cache would have had to take in. */
  written: number;
}

export interface Uncached {
  byModel: Map<string, Requests>;
  /** The models that have used a cache, or whose tokens have no price. */
  settled: Set<string>;
}

export const newUncached = (): Uncached => ({ byModel: new Map(), settled: new Set() });

/** Takes from `left` what a cache would have served. */
export function noteCaching({ byModel, settled }: Uncached, attempt: ModelAttempt, left: Tokens): void {
  const { at, provider, cacheOff, cacheUnrecorded } = attempt;
  const model = shortName(attempt.model ?? "");
  if (left.cache_read + left.cache_write > 0 || LOCAL_PROVIDERS.test(provider ?? "")) settled.add(model);
  if (settled.has(model)) return;
  const before = byModel.get(model);
  const size = left.input;
  const { latest, repaid = [], written = 0 } = before ?? {};
  const isWarm = latest?.time && at.time !== null && at.time - latest.time < LIFETIME_MS;
  const repeated = isWarm && latest.size >= LEAST_CACHED && size >= latest.size ? latest.size : 0;
  if (repeated > 0) repaid.push([at.response, repeated]);
  left.input -= repeated;
  byModel.set(model, {
    state: cacheOff ? "off" : cacheUnrecorded || before?.state === "unrecorded" ? "unrecorded" : "zero",
    latest: { size, time: at.time, span: spanAt(attempt) },
    repaid,
    written: written + left.input,
  });
}

export function uncachedIn({ byModel }: Uncached): Incident[] {
  return [...byModel].flatMap(([model, requests]) => {
    const [response] = requests.repaid.at(-1) ?? [];
    if (response === undefined || requests.repaid.length < LEAST_REQUESTS) return [];
    const { state, latest, repaid, written } = requests;
    const tokens = repaid.reduce((sum, [, repeated]) => sum + repeated, 0);
    // Some providers charge more for a token that is written to the cache than for one that is only sent.
    const surcharge = { input: -written, output: 0, cache_read: 0, cache_write: written };
    const cost = tokens * (RELATIVE_PRICE.input - RELATIVE_PRICE.cache_read) - priceOf(surcharge, RELATIVE_PRICE);
    const fields = { state, model: model || null, requests: repaid.length, tokens, ...ownCost(cost) };
    // Where the log has no counts, nothing is known to be lost.
    const loss: Loss | undefined = state === "unrecorded" ? undefined : { repaid, offsets: [[response, surcharge]] };
    return cost > 0 ? [UNCACHED.create(fields, latest.span, { loss })] : [];
  });
}
