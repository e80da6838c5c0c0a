import type { Inspection } from "../agents/kit/inspection.js";
import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { Session, Unreadable } from "../core/session.js";
import { selectSession } from "./select.js";

/** What every result about one session starts with. */
export interface Subject {
  session_id: string;
  runtime: string;
}

/** A session that is left out of a sweep, and why. */
export interface UnreadableSession {
  session_id: string;
  transcript_ref: string;
  error: string;
}

/** What could not be listed has no id, so its path stands for it. */
export function unlistedSession({ path, error }: Unreadable): UnreadableSession {
  return { session_id: "", transcript_ref: path, error };
}

export async function inspectionOf(runtime: string): Promise<Inspection | undefined> {
  return agentNamed(runtime).inspection?.();
}

/** The session that a selector names, with the records that its runtime keeps beyond events, if any. */
export async function inspectSession(
  selector: string,
  env: Environment,
): Promise<{ session: Session; subject: Subject; inspection: Inspection | undefined }> {
  const session = selectSession(selector, env);
  const subject = { session_id: session.id, runtime: session.runtime };
  return { session, subject, inspection: await inspectionOf(session.runtime) };
}
