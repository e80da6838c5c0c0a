import type { Billing, ModelAttempt, ProviderError, RecordedAttempt, RetryClass } from "../../core/event.js";
import { asCount, asNumber, asObject, asText, asTime, type JsonObject, parseJson } from "../../core/json.js";
import type { LineReader } from "../../io/lines.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { optionalText } from "./fields.js";
import { storedContent } from "./response-body.js";

const PERMANENT_STATUSES = new Set([400, 401, 403, 404, 413, 422]);
const RETRYABLE_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
const PERMANENT_CLASSES = /^(?:invalid_request|authentication|access_denied|not_found|context_length|content_filter)$/;
const CUT_OFF = /^(?:length|max_tokens|max_output_tokens)$/;

export type LoggedAttempt = ModelAttempt & { recorded: RecordedAttempt };

function retryClassOf(outcome: string, errorClass: string, status = 0): RetryClass {
  if (errorClass === "quota_exceeded") return "quota";
  if (outcome === "caller_cancellation" || PERMANENT_STATUSES.has(status)) return "permanent";
  return !RETRYABLE_STATUSES.has(status) && PERMANENT_CLASSES.test(errorClass) ? "permanent" : "retryable";
}

function errorOf(record: JsonObject, status: number | undefined): ProviderError {
  if (record.outcome === "caller_cancellation") return { class: "cancelled", status };
  if (record.error_class === "content_filter") return { class: "bad_request", status };
  const error = classifyProviderError(`${asText(record.error_class)} ${asText(record.error_message)}`, status);
  // Without a rejection, the provider's answer never arrived whole.
  return error.class === "other" && record.outcome !== "provider_rejection" ? { ...error, class: "network" } : error;
}

function recordedUsage(usage: JsonObject): RecordedAttempt["usage"] {
  return {
    input: asNumber(usage.input_tokens),
    output: asNumber(usage.output_tokens),
    cache_read: asNumber(usage.cache_read_tokens),
    cache_write: asNumber(usage.cache_write_tokens),
    cache_write_1h: asNumber(usage.cache_write_1h_tokens),
  };
}

/** A `usage` object, which the transcript and the API log spell alike. One-hour writes are apart from the others. */
export function billingOf(logged: unknown): Billing {
  const { input, output, cache_read, cache_write, cache_write_1h } = recordedUsage(asObject(logged));
  if (input === undefined && output === undefined) return {};
  const longCacheWrite = asCount(cache_write_1h);
  const usage = {
    input: asCount(input),
    output: asCount(output),
    cache_read: asCount(cache_read),
    cache_write: asCount(cache_write) + longCacheWrite,
  };
  return { usage, longCacheWrite, cacheUnrecorded: (cache_read ?? cache_write ?? cache_write_1h) === undefined };
}

function asRecorded(record: JsonObject, line: LineReader): RecordedAttempt {
  const [request, response] = [asObject(record.request), asObject(record.response)];
  const outcome = asText(record.outcome);
  const statusCode = asNumber(response.status_code);
  const [textLength, toolCallCount] = [asNumber(response.text_length), asNumber(response.tool_call_count)];
  const looksEmpty = outcome === "success" && textLength === 0 && toolCallCount === 0;
  return {
    outcome,
    statusCode,
    errorClass: optionalText(record.error_class),
    retryClass: outcome === "success" ? undefined : retryClassOf(outcome, asText(record.error_class), statusCode),
    textLength,
    toolCallCount,
    // The record came without its bodies, so its line is parsed again.
    recomputed: looksEmpty ? storedContent(asObject(parseJson(line.text()))) : undefined,
    usage: recordedUsage(asObject(response.usage)),
    endpointFamily: optionalText(request.endpoint_family),
    historyMode: optionalText(request.history_mode),
    settlement: "unsettled",
  };
}

/** An `api_attempt` record as an event, before its group's settlement is known. */
export function attemptOf(record: JsonObject, line: LineReader): LoggedAttempt {
  const response = asObject(record.response);
  const recorded = asRecorded(record, line);
  const finishReason = optionalText(response.finish_reason);
  // Old logs record false zeros, so a pair of zeros is believed only if the body bears it out.
  const content = recorded.textLength || recorded.toolCallCount ? recorded : recorded.recomputed;
  const time = asTime(record.timestamp);
  return {
    kind: "model_attempt",
    at: { seq: line.number, offset: line.offset, time, entry: 0, response: 0, runId: null },
    id: asText(record.attempt_id),
    groupId: asText(record.attempt_group_id),
    index: asCount(record.attempt_index),
    final: false,
    model: asText(record.request_model),
    provider: asText(record.provider_instance),
    ...billingOf(response.usage),
    latencyMs: asCount(record.latency_ms),
    error: recorded.outcome === "success" ? undefined : errorOf(record, recorded.statusCode),
    finishReason,
    cutOff: CUT_OFF.test(finishReason ?? ""),
    textLength: content?.textLength,
    toolCallCount: content?.toolCallCount,
    recorded,
  };
}
