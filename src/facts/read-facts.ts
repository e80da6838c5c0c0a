import { causeOf, FileError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import { readSession } from "../sessions/read.js";
import { type FactOptions, foldFacts } from "./fold-facts.js";
import { packFacts } from "./packed-facts.js";

export interface Failure {
  error: string;
}

/** A session's facts, or why there are none. */
export type Reading = { packed: string } | Failure;

export function readFacts(session: Session, options: FactOptions): Reading {
  try {
    return { packed: packFacts(foldFacts((sink) => readSession(session, sink), options)) };
  } catch (error) {
    return { error: error instanceof FileError ? error.reason : `internal error: ${causeOf(error)}` };
  }
}
