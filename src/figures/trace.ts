import type { Counts, Coverage } from "../core/coverage.js";
import { DoctorError } from "../core/errors.js";
import type { Event, ModelAttempt, Tokens, ToolResult } from "../core/event.js";
import { elapsedMs } from "../core/place.js";
import type { Session } from "../core/session.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { readSession } from "../sessions/read.js";
import { isoTime } from "../util/format.js";
import { Latest } from "../util/latest.js";
import { addTo, countsOf, newTally } from "../util/tally.js";
import { hasFailed, shownOutcome } from "../work/failure.js";
import { type EndedTurn, inTurns } from "../work/in-turns.js";

const ERRORS_LISTED = 10;

interface TraceError {
  seq: number;
  source: "model" | "tool" | "hook" | "mcp" | "job" | "log";
  name: string;
  outcome: string;
  /** An exit code or an HTTP status. */
  code?: number;
}

export interface RunTrace {
  /** From 1. */
  turn: number;
  run_id: string;
  /** `open`: the log has no end for it. */
  outcome: EndedTurn["outcome"];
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
  if (event.kind === "tool_result" && hasFailed(event))
    return { source: "tool", name: event.name, outcome: shownOutcome(event), code: event.exitCode };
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
  #lastSeq = 0;
  readonly #requests: RunTrace["requests"] = { count: 0, failed: 0, retries: 0, latency_ms: null, tokens: null };
  readonly #calls = newTally();
  readonly #toolErrors = newTally();
  readonly #approvals = newTally();
  readonly #errors = new Latest<TraceError>(ERRORS_LISTED);
  #toolTime: number | null = null;
  #compactions = 0;

  add(event: Event): void {
    this.#lastSeq = Math.max(this.#lastSeq, event.at.seq);
    const error = errorIn(event);
    if (error) this.#errors.add({ seq: event.at.seq, ...error });
    if (event.kind === "model_attempt") this.#request(event);
    else if (event.kind === "tool_result") this.#result(event, error !== undefined);
    else if (event.kind === "approval") addTo(this.#approvals, event.state);
    else if (event.kind === "compaction") this.#compactions++;
    else if (event.kind === "tool_call") addTo(this.#calls, event.name);
  }

  finish({ number, runId, start, end, outcome, durationMs, unanswered }: EndedTurn): RunTrace {
    const { time, seq } = start;
    const elapsed = time === null || end.time === null ? null : elapsedMs(start, end);
    return {
      turn: number,
      run_id: runId ?? "",
      outcome,
      started_at: isoTime(time),
      duration_ms: durationMs ?? elapsed,
      first_seq: seq,
      last_seq: Math.max(seq, this.#lastSeq),
      requests: this.#requests,
      tools: {
        calls: countsOf(this.#calls),
        errors: countsOf(this.#toolErrors),
        unanswered: unanswered.length,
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
    if (call && !call.nested && at.time !== null && call.at.time !== null)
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
  const turns = new Latest<{ tracer: RunTracer; turn: EndedTurn }>(allRuns || runId !== undefined ? MAX_RUNS : 1);
  let tracer: RunTracer | undefined;
  let count = 0;
  const { sink, finish } = inTurns({
    start() {
      tracer = new RunTracer();
    },
    // What is logged between turns, such as a Stop hook, belongs to the turn before.
    event: (event) => tracer?.add(event),
    end(turn) {
      count++;
      if (tracer && (runId === undefined || turn.runId === runId)) turns.add({ tracer, turn });
    },
  });
  const coverage = readSession(session, sink);
  finish();
  if (runId !== undefined && turns.total === 0)
    throw new DoctorError(`${session.ref} has no run "${runId}". --all-runs lists them.`);
  const runs = turns.last().map((one) => one.tracer.finish(one.turn));
  return { ref: session.ref, runtime: session.runtime, runs, run_count: count, coverage };
}
