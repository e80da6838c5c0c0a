import type { Settlement } from "../../agents/registry.js";
import { coverageLines } from "../../terminal/coverage.js";
import { cells, countsText, fieldLines, fileHeading, notRecorded } from "../../terminal/fields.js";
import { oneLine, table, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { ApiCall } from "./listing.js";
import type { ApiLog, ApiLogHealth, ApiLogValidation } from "./run.js";

/** `wide` has every field of a call on one line, however long. */
export type ApiLogLayout = "summary" | "narrow" | "wide";

type Columns = Record<string, (call: ApiCall) => string | number | boolean | null | undefined>;

const recomputed = (recorded?: number, actual?: number): string | number | undefined =>
  actual === undefined ? recorded : `${recorded}→${actual}`;

const CONTENT_COLUMNS: Columns = {
  txt: (call) => recomputed(call.text_length, call.recomputed_text_length),
  tools: (call) => recomputed(call.tool_call_count, call.recomputed_tool_calls),
};

function resultOf(call: ApiCall): string {
  if (call.outcome === "success") return call.empty ? "empty" : (call.finish_reason ?? "ok");
  return [call.status_code, call.error_class ?? call.outcome].filter(Boolean).join(" ");
}

const MESSAGES_SHOWN = 5;

const NARROW_COLUMNS: Columns = {
  entry: (call) => call.entry,
  UTC: (call) => call.time?.slice(11, 19),
  try: (call) => `${call.attempt_index}${call.final ? "" : "+"}`,
  result: resultOf,
  ms: (call) => call.latency_ms,
  uncached: (call) => call.uncached_input_tokens,
  cached: (call) => call.cache_read_tokens,
  out: (call) => call.output_tokens,
  ...CONTENT_COLUMNS,
};

const WIDE_COLUMNS: Columns = {
  attempt_id: (call) => call.attempt_id,
  attempt_group_id: (call) => call.attempt_group_id,
  index: (call) => call.attempt_index,
  provider: (call) => call.provider_instance,
  model: (call) => call.model,
  outcome: (call) => call.outcome,
  status: (call) => call.status_code,
  error_class: (call) => call.error_class,
  empty: (call) => call.empty,
  settlement: (call) => `${call.settlement_state}${call.final ? " final" : ""}`,
  final_attempt_count: (call) => call.final_attempt_count,
  forensic_incomplete: (call) => call.forensic_incomplete,
  latency: (call) => `${call.latency_ms}ms`,
  in_tok: (call) => call.input_tokens,
  out_tok: (call) => call.output_tokens,
  uncached: (call) => call.uncached_input_tokens,
  ...CONTENT_COLUMNS,
};

const SETTLEMENT_COLUMNS =
  "attempt_group_id final_attempt_id final_attempt_count outcome forensic_incomplete settled_at".split(
    " ",
  ) as (keyof Settlement)[];

function callTable(calls: ApiCall[], columns: [string, Columns[string]][]): string[] {
  return table([columns.map(([name]) => name), ...calls.map((call) => cells(columns.map(([, cell]) => cell(call))))]);
}

function totalLines({ totals, runtime, session_id }: ApiLog, style: Style): string[] {
  const latency = totals.avg_latency_ms === null ? notRecorded(runtime) : `${totals.avg_latency_ms}ms`;
  const { calls, empties, errors, recomputed_nonempty } = totals;
  const tokens = {
    "tokens in": totals.input_tokens ?? null,
    out: totals.output_tokens ?? null,
    cache_read: totals.cache_read_tokens ?? null,
    cache_write: totals.cache_write_tokens,
    cache_write_1h: totals.cache_write_1h_tokens,
    total: totals.total_tokens ?? null,
  };
  return [
    style.bold(`session ${oneLine(session_id)}`),
    ...fieldLines({ calls, empties, errors, recomputed_nonempty, avg_latency: latency }, style, ""),
    ...fieldLines(tokens, style, ""),
  ];
}

function narrowLines(log: ApiLog, style: Style): string[] {
  const { calls } = log;
  const columns = Object.entries(NARROW_COLUMNS).filter(([, cell]) => calls.some((call) => cell(call) != null));
  const reasons = new Set(calls.flatMap((call) => call.cache_miss_reason ?? []));
  const messages = [...new Set(calls.flatMap((call) => call.error_message ?? []))].slice(-MESSAGES_SHOWN);
  const mayBeFalse = log.settlements && log.totals.empties > 0 && log.totals.recomputed_nonempty === undefined;
  const notes = [
    log.calls_truncated && `these are the last ${calls.length} of ${log.matching_calls} matching calls`,
    calls.some((call) => !call.final) && "+ marks an attempt that did not end its call",
    reasons.size > 0 && `the provider's reasons for missing the cache: ${[...reasons].join(", ")}`,
    mayBeFalse && "old logs record false empties: --recompute reads the stored bodies",
  ];
  const entries = [...new Set(log.empty_response_entries)];
  return [
    "",
    ...(calls.length > 0 ? callTable(calls, columns) : ["(no calls match)"]),
    ...messages.flatMap((message) => wrap(message, style.width, "error: ")),
    ...(entries.length > 0
      ? wrap(`empty responses with no call logged, after entry ${entries.join(", ")}`, style.width)
      : []),
    ...notes.flatMap((note) => (note ? wrap(note, style.width, "note: ") : [])).map(style.dim),
  ];
}

function wideLines({ calls, matching_calls, settlements }: ApiLog): string[] {
  const rows = (settlements?.records ?? []).map((one) => cells(SETTLEMENT_COLUMNS.map((name) => one[name])));
  return [
    ...(calls.length > 0 ? callTable(calls, Object.entries(WIDE_COLUMNS)) : ["(no calls match)"]),
    `call_rows=${calls.length}/${matching_calls}`,
    `settlements=${rows.length}/${settlements?.total ?? 0}`,
    ...(rows.length > 0 ? table([SETTLEMENT_COLUMNS, ...rows]) : []),
  ];
}

export function renderApiLog(log: ApiLog, layout: ApiLogLayout, style: Style): string[] {
  const calls = layout === "summary" ? [] : layout === "wide" ? wideLines(log) : narrowLines(log, style);
  return [...totalLines(log, style), ...calls, ...coverageLines(log.coverage, style)];
}

export function renderApiLogHealth(health: ApiLogHealth, style: Style): string[] {
  const figures = {
    attempts: health.attempts,
    recorded_empty: health.recorded_empty,
    retry_storm_groups: health.retry_storm_groups ?? notRecorded(health.runtime),
    unsettled_groups: health.unsettled_groups ?? notRecorded(health.runtime),
  };
  const caveats = [
    health.recorded_empty > 0 && health.recorded_empty_caveat,
    health.errors_by_class.retryable + health.errors_by_class.quota > 0 && health.errors_by_class_quota_caveat,
  ];
  return [
    style.bold(`session ${oneLine(health.session_id)}`),
    ...fieldLines(figures, style, ""),
    `errors_by_class: ${countsText(health.errors_by_class)}`,
    ...caveats.flatMap((caveat) => (caveat ? wrap(caveat, style.width, "note: ") : [])).map(style.dim),
    ...coverageLines(health.coverage, style),
  ];
}

export function renderValidation(result: ApiLogValidation, style: Style): string[] {
  const { file_size, records_ok, problem_count, problems, partial_tail: tail } = result;
  return [
    ...fileHeading(result.session_id, "api log", result.api_log_path, style),
    ...fieldLines({ file_size, records_ok, problems: problem_count }, style, ""),
    ...problems.flatMap(({ offset, line, message }) => wrap(message, style.width, `  line ${line} (byte ${offset}): `)),
    ...(result.problems_truncated ? [`  and ${plural(problem_count - problems.length, "more problem")}`] : []),
    ...(tail ? [`line ${tail.line} (byte ${tail.offset}) is incomplete, as in a log that is being written`] : []),
    result.clean ? style.green("clean: no structural problems") : style.red("not clean: see the problems above"),
  ];
}
