import type { Counts, Coverage } from "../core/coverage.js";
import { DoctorError } from "../core/errors.js";
import type { Event, EventOf, ModelAttempt, Tokens, ToolResult } from "../core/event.js";
import type { Session } from "../core/session.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { readSession } from "../sessions/read.js";
import { isoTime } from "../util/format.js";
import { Latest } from "../util/latest.js";
import { addTo, countsOf, newTally } from "../util/tally.js";

const ERRORS_LISTED = 10;
const NOT_ERRORS = new Set<ToolResult["outcome"]>(["ok", "running", "declined", "skipped"]);

interface TraceError {
  seq: number;
  source: "model" | "tool" | "hook" | "mcp" | "job" | "log";
  name: string;
  outcome: string;
  /** An exit code or an HTTP status. */
  code?: number;
}

export interface RunTrace {
  run_id: string;
  /** `open`: the log has no end for it. */
  outcome: EventOf<"run_end">["outcome"] | "open";
  started_at: string | null;
  duration_ms: number | null;
  first_seq: number;
  last_seq: number;
  requests: { count: number; failed: number; retries: number; latency_ms: number | null; tokens: Tokens | null };
  /** `calls` includes those that a code cell made. `time_ms` adds up the model's own calls, which may overlap. */
  tools: { calls: Counts; errors: Counts; unanswered: number; time_ms: number | null };
  approvals: Counts;
  compactions: number;
  error_count: number;
  /** The last of them. */
  errors: TraceError[];
}

function errorIn(event: Event): Omit<TraceError, "seq"> | undefined {
  if (event.kind === "tool_result" && !NOT_ERRORS.has(event.outcome))
    return { source: "tool", name: event.name, outcome: event.outcome, code: event.exitCode };
  if (event.kind === "model_attempt" && event.error)
    return { source: "model", name: event.model ?? "request", outcome: event.error.class, code: event.error.status };
  if (event.kind === "empty_response") return { source: "model", name: "request", outcome: "empty" };
  if (event.kind === "hook" && event.outcome !== "ok")
    return { source: "hook", name: event.event, outcome: event.outcome, code: event.exitCode };
  if (event.kind === "mcp_server" && event.state === "failed")
    return { source: "mcp", name: event.server, outcome: "failed" };
  if (event.kind === "job_end" && event.status === "failed")
    return { source: "job", name: event.jobId, outcome: event.status, code: event.exitCode };
  return event.kind === "state_fault" ? { source: "log", name: "state", outcome: event.fault } : undefined;
}

/** Sums up the events of one run, in memory that does not grow with it. */
class RunTracer {
  readonly #first: Event["at"];
  #lastSeq: number;
  #lastTime: number | null;
  #end: EventOf<"run_end"> | undefined;
  readonly #requests: RunTrace["requests"] = { count: 0, failed: 0, retries: 0, latency_ms: null, tokens: null };
  readonly #calls = newTally();
  readonly #toolErrors = newTally();
  readonly #approvals = newTally();
  readonly #errors = new Latest<TraceError>(ERRORS_LISTED);
  #unanswered = 0;
  #toolTime: number | null = null;
  #compactions = 0;

  constructor(first: Event["at"]) {
    this.#first = first;
    this.#lastSeq = first.seq;
    this.#lastTime = first.time;
  }

  add(event: Event): void {
    this.#lastSeq = Math.max(this.#lastSeq, event.at.seq);
    const error = errorIn(event);
    if (error) this.#errors.add({ seq: event.at.seq, ...error });
    // The mark that a run was abandoned is written whenever the session is next opened.
    const isLater = this.#end !== undefined || (event.kind === "run_end" && event.outcome === "abandoned");
    if (!isLater && event.at.time !== null) this.#lastTime = Math.max(this.#lastTime ?? 0, event.at.time);
    if (event.kind === "run_end") this.#end = event;
    else if (event.kind === "model_attempt") this.#request(event);
    else if (event.kind === "tool_result") this.#result(event, error !== undefined);
    else if (event.kind === "approval") addTo(this.#approvals, event.state);
    else if (event.kind === "compaction") this.#compactions++;
    else if (event.kind === "tool_call") {
      addTo(this.#calls, event.name);
      this.#unanswered++;
    }
  }

  finish(): RunTrace {
    const { runId, time, seq } = this.#first;
    const elapsed = time === null || this.#lastTime === null ? null : this.#lastTime - time;
    return {
      run_id: runId ?? "",
      outcome: this.#end?.outcome ?? "open",
      started_at: isoTime(time),
      duration_ms: this.#end?.durationMs ?? elapsed,
      first_seq: seq,
      last_seq: this.#lastSeq,
      requests: this.#requests,
      tools: {
        calls: countsOf(this.#calls),
        errors: countsOf(this.#toolErrors),
        unanswered: Math.max(0, this.#unanswered),
        time_ms: this.#toolTime,
      },
      approvals: countsOf(this.#approvals),
      compactions: this.#compactions,
      error_count: this.#errors.total,
      errors: this.#errors.last(),
    };
  }

  #request({ error, index, latencyMs, usage }: ModelAttempt): void {
    const requests = this.#requests;
    requests.count++;
    if (error) requests.failed++;
    if (index > 1) requests.retries++;
    if (latencyMs !== undefined) requests.latency_ms = (requests.latency_ms ?? 0) + latencyMs;
    if (usage) requests.tokens = addTokens(requests.tokens ?? noTokens(), usage);
  }

  #result({ name, call, at, durationMs = 0 }: ToolResult, failed: boolean): void {
    if (failed) addTo(this.#toolErrors, name);
    if (!call) return;
    this.#unanswered--;
    if (!call.nested && at.time !== null && call.at.time !== null)
      this.#toolTime = (this.#toolTime ?? 0) + Math.max(durationMs, at.time - call.at.time);
  }
}

const MAX_RUNS = 2000;

export interface TraceOptions {
  runId?: string;
  allRuns?: boolean;
}

export interface TraceResult {
  ref: string;
  runtime: string;
  runs: RunTrace[];
  /** All the runs in the log, shown or not. */
  run_count: number;
  coverage: Coverage;
}

export function traceSession(session: Session, { runId, allRuns }: TraceOptions): TraceResult {
  const tracers = new Map<string, RunTracer>();
  let runCount = 0;
  const coverage = readSession(session, (event) => {
    const id = event.at.runId;
    if (id === null) return;
    if (event.kind === "run_start" && !tracers.has(id)) {
      runCount++;
      if (runId === undefined || id === runId) tracers.set(id, new RunTracer(event.at));
      if (tracers.size > MAX_RUNS) tracers.delete(tracers.keys().next().value ?? "");
    }
    tracers.get(id)?.add(event);
  });
  if (runId !== undefined && tracers.size === 0)
    throw new DoctorError(`${session.ref} has no run "${runId}". --all-runs lists them.`);
  const runs = [...tracers.values()].slice(allRuns ? 0 : -1).map((tracer) => tracer.finish());
  return { ref: session.ref, runtime: session.runtime, runs, run_count: runCount, coverage };
}
