import type { Detector } from "../../core/detector.js";
import type { ModelAttempt, Tokens } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { type Span, spanAt, spanOver } from "../../core/place.js";
import { priceOf, priceOfMiss, promptTokens, RELATIVE_PRICE } from "../../core/tokens.js";
import { shortName } from "../../work/names.js";

const CACHE = incidentKind(
  "cache",
  {
    misses: [1, "requests that lost most of a warm cache, with the same model and no compaction or pause"],
    tokens: [100000, "tokens that were paid for again"],
    largest: [50000, "the most that one request paid for again"],
    share: [0.2, "the part of the session's cost that this was, from 0 to 1"],
    reason: ["tools_changed", "the provider's reason, if it gave one"],
  },
  { needs: "cache" },
);

/** The shortest that any provider promises. */
const DEFAULT_LIFETIME_MS = 5 * 60_000;
/** A prompt that shrank further than this was rewound or edited, and so has another prefix. */
const SAME_PROMPT_SHARE = 0.95;

interface State {
  /** In units of one uncached input token. */
  cost: { all: number; lost: number };
  previous?: ModelAttempt;
  providerCaches: boolean;
  /** Each response that missed, with the tokens that it paid for again. */
  repaid: [number, number][];
  reason?: string;
  parts: Span[];
}

/** The cached tokens that a request should have read and did not, if that is most of them. */
function repaidTokens(previous: ModelAttempt, current: ModelAttempt, usage: Tokens): number {
  const cached = previous.usage ? promptTokens(previous.usage) : 0;
  const pause = current.at.time !== null && previous.at.time !== null ? current.at.time - previous.at.time : Infinity;
  const warm = previous.model === current.model && pause < (previous.cacheLifetimeMs ?? DEFAULT_LIFETIME_MS);
  if (!warm || promptTokens(usage) < cached * SAME_PROMPT_SHARE) return 0;
  const lost = Math.min(cached, promptTokens(usage)) - usage.cache_read;
  return lost * 2 > cached ? lost : 0;
}

/** Requests that paid again for a context that should still have been cached. */
export const cacheMiss: Detector<State> = {
  name: "cache-miss",
  incidents: [CACHE],
  categories: { cache_miss: { part: "model" } },
  fold: {
    start: () => ({ cost: { all: 0, lost: 0 }, previous: undefined, providerCaches: false, repaid: [], parts: [] }),
    on: {
      model_attempt(state, attempt) {
        const { usage, at, cacheMissReason } = attempt;
        if (usage) state.cost.all += priceOf(usage, RELATIVE_PRICE);
        if (!usage || attempt.error || attempt.sideWork || attempt.cacheUnrecorded) return;
        const lost = state.previous && state.providerCaches ? repaidTokens(state.previous, attempt, usage) : 0;
        state.providerCaches ||= usage.cache_read + usage.cache_write > 0;
        state.previous = attempt;
        if (lost === 0) return;
        state.cost.lost += priceOfMiss(lost, usage, RELATIVE_PRICE);
        state.repaid.push([at.response, lost]);
        state.reason = cacheMissReason ? shortName(cacheMissReason) : state.reason;
        state.parts.push(spanAt(attempt));
      },
      compaction(state) {
        state.previous = undefined;
      },
    },
    finish({ cost, repaid, reason, parts }) {
      if (parts.length === 0) return [];
      const fields = {
        misses: repaid.length,
        tokens: repaid.reduce((sum, [, lost]) => sum + lost, 0),
        largest: repaid.reduce((most, [, lost]) => Math.max(most, lost), 0),
        share: Math.round((100 * cost.lost) / cost.all) / 100,
        reason: reason ?? null,
      };
      return [CACHE.create(fields, spanOver(parts), { parts, loss: { repaid } })];
    },
  },
};
