import type { SessionPaths } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";

export interface Location extends SessionHeader, Partial<SessionPaths> {
  transcript_ref: string;
  project_id: string;
  transcript_path: string;
}

/** Where a session's files are. It reads none of its logs, so it works on damaged ones. */
export async function locate(env: Environment, options: { selector: string }): Promise<Location> {
  const { session, subject, inspection } = await inspectSession(options.selector, env);
  return {
    ...subject,
    transcript_ref: session.ref,
    project_id: session.bucket,
    transcript_path: session.path,
    ...inspection?.paths(session, env),
  };
}
