import { agentNamed } from "../agents/registry.js";
import type { ReadOptions } from "../core/agent.js";
import type { Coverage } from "../core/coverage.js";
import type { Environment } from "../core/environment.js";
import type { Event, EventSink } from "../core/event.js";
import type { Session } from "../core/session.js";
import { shellLine } from "../util/shell-quote.js";
import { lastingRef } from "./lasting-ref.js";

/** Streams a session's own events, whatever its runtime. */
export function readSession(session: Session, sink: EventSink, options?: ReadOptions): Coverage {
  const reader = agentNamed(session.runtime).open(session, sink, options);
  reader.advance();
  return reader.finish();
}

/** Thrown from a sink, since a reader has no other way to stop early. */
const ENOUGH = Symbol("enough");

/** Reads the conversation until `isEnough` says so, and tells whether it did. */
export function readUntil(session: Session, isEnough: (event: Event) => boolean, startAt?: number): boolean {
  const sink: EventSink = (event) => {
    if (isEnough(event)) throw ENOUGH;
  };
  try {
    readSession(session, sink, { startAt, conversationOnly: true });
    return false;
  } catch (error) {
    if (error === ENOUGH) return true;
    throw error;
  }
}

/** A command of ours that finds the same sessions when it is pasted. */
export function doctorCommand(words: readonly string[], env: Environment): string {
  return shellLine(["agent-doctor", ...words.map(lastingRef), ...(env.stateDir ? ["--state-dir", env.stateDir] : [])]);
}
