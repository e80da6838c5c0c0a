import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { TraceOptions, TraceResult } from "../../figures/trace.js";
import { traceSession } from "../../figures/trace.js";
import { chosenSession, type SessionChoice } from "../../sessions/current-session.js";

/** The last run of a session, one that is named, or all. */
export async function trace(env: Environment, options: TraceOptions & SessionChoice): Promise<TraceResult> {
  if (options.allRuns && options.runId !== undefined) throw new UsageError("give only one of --run-id and --all-runs");
  return traceSession(chosenSession(options, env), options);
}
