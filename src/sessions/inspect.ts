import type { Inspection } from "../agents/registry.js";
import { inspectionOf } from "../agents/registry.js";
import type { ReadOptions } from "../core/agent.js";
import type { Coverage } from "../core/coverage.js";
import type { Environment } from "../core/environment.js";
import type { EventSink } from "../core/event.js";
import type { Session, Unreadable } from "../core/session.js";
import { readSession } from "./read.js";
import { selectSession } from "./select.js";
import { whyUnread } from "./unread.js";

/** What every result about one session starts with. */
export interface SessionHeader {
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
export function unlistedSession(one: Unreadable): UnreadableSession {
  return { session_id: "", transcript_ref: one.path, error: whyUnread(one) };
}

export interface InspectedSession {
  session: Session;
  subject: SessionHeader;
  /** The records that its agent keeps beyond events, if there are any. */
  inspection: Inspection | undefined;
  read(sink: EventSink, options?: ReadOptions): Coverage;
}

export async function inspectSession(selector: string, env: Environment): Promise<InspectedSession> {
  const session = selectSession(selector, env);
  const inspection = await inspectionOf(session.runtime);
  return {
    session,
    subject: { session_id: session.id, runtime: session.runtime },
    inspection,
    read: (sink, options) => inspection?.read(session, env, sink, options) ?? readSession(session, sink, options),
  };
}
