import { own } from "../../core/json.js";
import { promptTokens } from "../../core/tokens.js";
import type { RunTrace, TraceResult } from "../../figures/trace.js";
import { coverageLines } from "../../terminal/coverage.js";
import { oneLine, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { formatCount, formatDuration, formatTokens, plural } from "../../util/format.js";

const phrase = (parts: readonly (string | false | 0 | null)[]): string => parts.filter(Boolean).join(", ");

function requestsOf({ requests: { count, failed, retries, latency_ms, tokens } }: RunTrace): string {
  if (count === 0) return "none recorded";
  return phrase([
    formatCount(count),
    failed && `${failed} failed`,
    retries && plural(retries, "retry", "retries"),
    tokens && `${formatTokens(promptTokens(tokens))} tokens in and ${formatTokens(tokens.output)} out`,
    latency_ms === null ? "latency not recorded" : formatDuration(latency_ms),
  ]);
}

function toolsOf({ tools: { calls, errors, unanswered, time_ms } }: RunTrace): string {
  const counts = Object.entries(calls).map(
    ([name, count]) => `${name} ${count}${own(errors, name) ? ` (${own(errors, name)} failed)` : ""}`,
  );
  return phrase([
    ...counts,
    unanswered && `${unanswered} without a result`,
    time_ms !== null && formatDuration(time_ms),
  ]);
}

function runLines(run: RunTrace, style: Style): string[] {
  const row = (label: string, text: string): string[] => (text ? wrap(text, style.width, `  ${label.padEnd(11)}`) : []);
  const paint = run.outcome === "completed" ? style.green : run.outcome === "failed" ? style.red : style.yellow;
  const errors = run.errors.map(
    ({ seq, source, name, outcome, code }) => `seq ${seq}: ${source} ${name}, ${outcome}${code ? ` (${code})` : ""}`,
  );
  if (run.error_count > errors.length) errors.unshift(`${formatCount(run.error_count - errors.length)} earlier, then:`);
  const duration = run.duration_ms !== null && formatDuration(run.duration_ms);
  return [
    "",
    `Run ${oneLine(run.run_id)}: ${paint(run.outcome === "open" ? "no end recorded" : run.outcome)}`,
    ...row("time", phrase([run.started_at ?? "not recorded", duration, `seq ${run.first_seq}-${run.last_seq}`])),
    ...row("requests", requestsOf(run)),
    ...row("tools", toolsOf(run)),
    ...row("approvals", phrase(Object.entries(run.approvals).map(([state, count]) => `${count} ${state}`))),
    ...row("compacted", run.compactions > 0 ? plural(run.compactions, "time") : ""),
    ...errors.flatMap((error, index) => row(index === 0 ? "errors" : "", error)),
  ];
}

export function renderTrace({ ref, runs, run_count, coverage }: TraceResult, style: Style): string[] {
  const hidden = run_count - runs.length;
  return [
    `${style.bold(oneLine(ref))}: ${plural(run_count, "run")}`,
    ...runs.flatMap((run) => runLines(run, style)),
    ...(hidden > 0
      ? ["", `${plural(hidden, "other run")} not shown${runs.length === 1 ? "; see --all-runs" : ""}.`]
      : []),
    ...coverageLines(coverage, style),
  ];
}
