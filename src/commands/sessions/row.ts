import type { SessionDescription } from "../../agents/registry.js";
import type { Finding } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { measureFiles } from "../../io/files.js";
import type { SessionHeader, UnreadableSession } from "../../sessions/inspect.js";

export interface SessionRow extends SessionHeader, SessionDescription {
  transcript_ref: string;
  bucket: string;
  transcript_bytes: number;
  /** The agent's own title; or else, where quotes are asked for, the start of the first prompt. */
  title?: string | null;
  worst_finding?: Pick<Finding, "severity" | "category" | "title"> | null;
}

export interface Sessions {
  sessions: SessionRow[];
  /** How many more `limit` left out. */
  elided: number;
  unreadable: UnreadableSession[];
  /** Set if the workspace has no session: a folder that is gone, and that it may have been. */
  moved_from?: string;
}

/** The size and time of the main log alone. */
export const measureLog = (session: Session): Pick<Session, "bytes" | "modifiedAt"> =>
  session.stream ? session : measureFiles([session.path]);

export function rowOf(session: Session, summary: SessionDescription): SessionRow {
  const { id, runtime, ref, bucket } = session;
  const { bytes } = measureLog(session);
  return { session_id: id, runtime, transcript_ref: ref, bucket, transcript_bytes: bytes, ...summary };
}
