import type { ModelAttempt, ProviderError, ProviderErrorClass, RetryClass } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { forget, newRecent, recall, remember } from "../util/recent.js";

const STORM_ATTEMPTS = 3;
const MAX_OPEN_GROUPS = 1000;
const PERMANENT: readonly ProviderErrorClass[] = ["auth", "bad_request", "history", "context_overflow", "cancelled"];

export interface ApiHealth {
  attempts: number;
  recorded_empty: number;
  retry_storm_groups: number;
  unsettled_groups: number;
  errors_by_class: Record<RetryClass, number>;
  /** `attempts`, under the name that `apilog`'s totals use. */
  calls: number;
  /** `recorded_empty`, and the empty responses for which the log keeps no attempt. */
  empties: number;
  errors: number;
  /** Rounded down. Null if no attempt records a latency. */
  avg_latency_ms: number | null;
}

function retryClassOf(error: ProviderError): RetryClass {
  return error.class === "quota" ? "quota" : PERMANENT.includes(error.class) ? "permanent" : "retryable";
}

/** A success for which the log itself gives no text and no call, rightly or not. */
export function isRecordedEmpty(attempt: ModelAttempt): boolean {
  const { textLength, toolCallCount } = attempt.recorded ?? attempt;
  return !attempt.error && textLength === 0 && toolCallCount === 0;
}

/** The figures of `apilog --health`, and the totals that runbooks can ask for. */
export function apiHealthFold(): Fold<ApiHealth> {
  const openGroups = newRecent<string, { attempts: number; settled: boolean }>(MAX_OPEN_GROUPS);
  const byClass = { permanent: 0, quota: 0, retryable: 0 };
  const count = { attempts: 0, empties: 0, unlogged: 0, storms: 0, unsettled: 0, timed: 0, latencyMs: 0 };

  function countGroup({ groupId, final, recorded }: ModelAttempt): void {
    const group = recall(openGroups, groupId) ?? { attempts: 0, settled: true };
    const settled = recorded ? recorded.settlement === "settled" : final;
    if (++group.attempts === STORM_ATTEMPTS) count.storms++;
    count.unsettled += Number(group.settled) - Number(settled);
    group.settled = settled;
    if (final && settled) forget(openGroups, groupId);
    else remember(openGroups, groupId, group);
  }

  return {
    on: {
      empty_response() {
        count.unlogged++;
      },
      model_attempt(attempt) {
        count.attempts++;
        countGroup(attempt);
        if (isRecordedEmpty(attempt)) count.empties++;
        if (attempt.error) byClass[attempt.recorded?.retryClass ?? retryClassOf(attempt.error)]++;
        if (attempt.latencyMs === undefined) return;
        count.timed++;
        count.latencyMs += attempt.latencyMs;
      },
    },
    finish: () => ({
      attempts: count.attempts,
      recorded_empty: count.empties,
      retry_storm_groups: count.storms,
      unsettled_groups: count.unsettled,
      errors_by_class: byClass,
      calls: count.attempts,
      empties: count.empties + count.unlogged,
      errors: byClass.permanent + byClass.quota + byClass.retryable,
      avg_latency_ms: count.timed > 0 ? Math.floor(count.latencyMs / count.timed) : null,
    }),
  };
}
