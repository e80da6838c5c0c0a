import type { ModelAttempt, Position, Tokens } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { promptTokens } from "../../core/tokens.js";
import { shortName } from "../../figures/subject.js";

/** The shortest that any provider promises. */
const DEFAULT_LIFETIME_MS = 5 * 60_000;
const MAX_LISTED_MISSES = 1000;
/** A prompt that shrank further than this was rewound or edited, and so has another prefix. */
const SAME_PROMPT_SHARE = 0.95;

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
export function cacheFold(): Fold<Incident[]> {
  const repaid: [number, number][] = [];
  const totals = { misses: 0, tokens: 0, largest: 0 };
  let previous: ModelAttempt | undefined;
  let providerCaches = false;
  let reason: string | undefined;
  let span: [Position, Position] | undefined;

  return {
    on: {
      model_attempt(attempt) {
        const { usage, at } = attempt;
        if (!usage || attempt.error || attempt.sideWork) return;
        const lost = previous && providerCaches ? repaidTokens(previous, attempt, usage) : 0;
        providerCaches ||= usage.cache_read + usage.cache_write > 0;
        previous = attempt;
        if (lost === 0) return;
        totals.misses++;
        totals.tokens += lost;
        totals.largest = Math.max(totals.largest, lost);
        reason = attempt.cacheMissReason ?? reason;
        span = [span?.[0] ?? at, at];
        if (repaid.length < MAX_LISTED_MISSES) repaid.push([at.response, lost]);
      },
      compaction() {
        previous = undefined;
      },
    },
    finish: () =>
      span
        ? [
            incident("cache", { ...totals, reason: reason ? shortName(reason) : null }, spanOf(...span), {
              loss: { repaid },
            }),
          ]
        : [],
  };
}
