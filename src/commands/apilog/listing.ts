import type { Collector } from "../../core/collector.js";
import type { Counts } from "../../core/coverage.js";
import type { ModelAttempt, RecordedAttempt } from "../../core/event.js";
import { recordedTokens } from "../../core/event.js";
import { isRecordedEmpty } from "../../figures/api-health.js";
import { getOrAdd } from "../../util/collections.js";
import { isoTime } from "../../util/format.js";
import { Latest } from "../../util/latest.js";
import { addTo, countsOf, newTally, type Tally } from "../../util/tally.js";

export const MAX_ROWS = 100;
const TOKEN_KINDS = ["input", "output", "cache_read", "cache_write", "cache_write_1h"] as const;

export interface CallFilter {
  empty?: boolean;
  errors?: boolean;
  /** Only calls with at least this many uncached input tokens. */
  spikeThreshold?: number;
  /** Add what the stored bodies of recorded empties hold. */
  recompute?: boolean;
}

export type ApiCall = ReturnType<typeof callOf>;

/** A sum that no attempt records is left out. */
type TokenTotals = Partial<Record<`${(typeof TOKEN_KINDS)[number] | "total"}_tokens`, number>>;

export interface ApiListing {
  calls: ApiCall[];
  matching_calls: number;
  calls_truncated: boolean;
  totals: TokenTotals & { continuation_by_endpoint_family?: Record<string, Counts>; recomputed_nonempty?: number };
}

function outcomeOf({ recorded, error }: ModelAttempt): string {
  if (recorded || !error) return recorded?.outcome ?? "success";
  if (error.class === "cancelled") return "caller_cancellation";
  return error.class === "network" && error.status === undefined ? "transport_failure" : "provider_rejection";
}

const usageOf = (attempt: ModelAttempt): RecordedAttempt["usage"] => attempt.recorded?.usage ?? recordedTokens(attempt);

/** Cache writes count as uncached input, except in a separate log of attempts, where only input counts. */
function uncachedTokens({ recorded, usage, cacheUnrecorded }: ModelAttempt): number | undefined {
  if (recorded) return recorded.usage.input;
  return usage && !cacheUnrecorded ? usage.input + usage.cache_write : undefined;
}

function callOf(attempt: ModelAttempt, recompute: boolean) {
  const { recorded, error } = attempt;
  const usage = usageOf(attempt);
  const recomputed = recompute ? recorded?.recomputed : undefined;
  return {
    attempt_id: attempt.id,
    attempt_group_id: attempt.groupId,
    attempt_index: attempt.index,
    time: isoTime(attempt.at.time),
    // Only an attempt that is logged in the transcript has an entry.
    entry: attempt.at.entry || undefined,
    provider_instance: attempt.provider,
    model: attempt.model,
    latency_ms: attempt.latencyMs ?? null,
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_tokens: usage.cache_read,
    cache_write_tokens: usage.cache_write,
    cache_write_1h_tokens: usage.cache_write_1h,
    uncached_input_tokens: uncachedTokens(attempt),
    cache_miss_reason: attempt.cacheMissReason,
    finish_reason: attempt.finishReason,
    text_length: (recorded ?? attempt).textLength,
    tool_call_count: (recorded ?? attempt).toolCallCount,
    empty: isRecordedEmpty(attempt),
    outcome: outcomeOf(attempt),
    status_code: recorded ? recorded.statusCode : error?.status,
    error_class: recorded ? recorded.errorClass : error?.class,
    error_message: recorded ? undefined : error?.message,
    final: attempt.final,
    settlement_state: recorded?.settlement,
    final_attempt_count: recorded?.finalAttemptCount,
    forensic_incomplete: recorded?.forensicIncomplete ?? false,
    recomputed_text_length: recomputed?.textLength,
    recomputed_tool_calls: recomputed?.toolCallCount,
  };
}

function passes(attempt: ModelAttempt, { empty, errors, spikeThreshold }: CallFilter): boolean {
  if ((empty && !isRecordedEmpty(attempt)) || (errors && !attempt.error)) return false;
  return spikeThreshold === undefined || (uncachedTokens(attempt) ?? -1) >= spikeThreshold;
}

/** The last calls that pass a filter, and the token totals of all. */
export function apiListingFold(filter: CallFilter): Collector<ApiListing> {
  const matches = new Latest<ModelAttempt>(MAX_ROWS);
  const tokens: TokenTotals = {};
  const modesByFamily = new Map<string, Tally>();
  let falseEmpties = 0;

  return {
    on: {
      model_attempt(attempt) {
        if (passes(attempt, filter)) matches.add(attempt);
        for (const kind of TOKEN_KINDS) {
          const count = usageOf(attempt)[kind];
          if (count === undefined) continue;
          tokens[`${kind}_tokens`] = (tokens[`${kind}_tokens`] ?? 0) + count;
          tokens.total_tokens = (tokens.total_tokens ?? 0) + count;
        }
        const { endpointFamily, historyMode, recomputed } = attempt.recorded ?? {};
        if (endpointFamily && historyMode) addTo(getOrAdd(modesByFamily, endpointFamily, newTally), historyMode);
        if (recomputed?.textLength || recomputed?.toolCallCount) falseEmpties++;
      },
    },
    finish() {
      const families = [...modesByFamily].map(([family, modes]) => [family, countsOf(modes)]);
      return {
        calls: matches.last().map((attempt) => callOf(attempt, filter.recompute ?? false)),
        matching_calls: matches.total,
        calls_truncated: matches.total > MAX_ROWS,
        totals: {
          ...tokens,
          continuation_by_endpoint_family: families.length > 0 ? Object.fromEntries(families) : undefined,
          recomputed_nonempty: filter.recompute ? falseEmpties : undefined,
        },
      };
    },
  };
}
