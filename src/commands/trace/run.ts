import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { chosenSession, type SessionChoice } from "../../sessions/current-session.js";
import { readSession } from "../../sessions/read.js";
import { type RunTrace, RunTracer } from "./run-trace.js";

const MAX_RUNS = 2000;

export interface TraceOptions extends SessionChoice {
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

/** The last run of a session, one that is named, or all. */
export async function trace(env: Environment, options: TraceOptions = {}): Promise<TraceResult> {
  if (options.allRuns && options.runId !== undefined) throw new UsageError("give only one of --run-id and --all-runs");
  return traceSession(await chosenSession(options, env), options);
}
