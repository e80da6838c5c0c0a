import type { Mutations } from "../../agents/registry.js";
import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";

/** `present` is null for an agent that keeps no such store. */
export type MutationReport = SessionHeader &
  ((Mutations & { mutations_path: string }) | { present: null; coverage: Coverage });

export async function mutations(env: Environment, options: { selector: string }): Promise<MutationReport> {
  const { session, subject, inspection } = await inspectSession(options.selector, env);
  if (!inspection) return { ...subject, present: null, coverage: new CoverageLog().finish(undefined, ["mutations"]) };
  return {
    ...subject,
    mutations_path: inspection.paths(session, env).mutations_path,
    ...inspection.mutations(session),
  };
}
