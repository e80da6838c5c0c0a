import type { ModelAttempt, ProviderError, ProviderErrorClass, RetryClass } from "../core/event.js";
import type { ApiHealth } from "../core/facts.js";
import type { Fold } from "../core/fold.js";

const STORM_ATTEMPTS = 3;
const PERMANENT: readonly ProviderErrorClass[] = ["auth", "bad_request", "history", "context_overflow", "cancelled"];

interface State {
  openGroups: Map<string, { attempts: number; settled: boolean }>;
  byClass: Record<RetryClass, number>;
  count: Record<"attempts" | "empties" | "unlogged" | "storms" | "unsettled" | "timed" | "latencyMs", number>;
}

function retryClassOf(error: ProviderError): RetryClass {
  return error.class === "quota" ? "quota" : PERMANENT.includes(error.class) ? "permanent" : "retryable";
}

/** A success for which the log itself gives no text and no call, rightly or not. */
export function isRecordedEmpty(attempt: ModelAttempt): boolean {
  const { textLength, toolCallCount } = attempt.recorded ?? attempt;
  return !attempt.error && textLength === 0 && toolCallCount === 0;
}

function countGroup({ openGroups, count }: State, { groupId, final, recorded }: ModelAttempt): void {
  const group = openGroups.get(groupId) ?? { attempts: 0, settled: true };
  const settled = recorded ? recorded.settlement === "settled" : final;
  if (++group.attempts === STORM_ATTEMPTS) count.storms++;
  count.unsettled += Number(group.settled) - Number(settled);
  group.settled = settled;
  if (final && settled) openGroups.delete(groupId);
  else openGroups.set(groupId, group);
}

export const apiHealthFold: Fold<State, ApiHealth> = {
  start: () => ({
    openGroups: new Map(),
    byClass: { permanent: 0, quota: 0, retryable: 0 },
    count: { attempts: 0, empties: 0, unlogged: 0, storms: 0, unsettled: 0, timed: 0, latencyMs: 0 },
  }),
  on: {
    empty_response: ({ count }) => void count.unlogged++,
    model_attempt(state, attempt) {
      const { count, byClass } = state;
      count.attempts++;
      countGroup(state, attempt);
      if (isRecordedEmpty(attempt)) count.empties++;
      if (attempt.error) byClass[attempt.recorded?.retryClass ?? retryClassOf(attempt.error)]++;
      if (attempt.latencyMs === undefined) return;
      count.timed++;
      count.latencyMs += attempt.latencyMs;
    },
  },
  finish: ({ count, byClass }) => ({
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
