import type { FoldSettings } from "../core/detector.js";
import { causeOf, DoctorError, FileError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import { packFacts } from "./packed-facts.js";
import { readFacts } from "./read-facts.js";
import { bookmarkAt, type Haste } from "./read-on.js";

/** One session to read, on any thread. */
export interface Job extends Haste {
  session: Session;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
}

/** A session's facts, or why there are none. */
export type Outcome = { packed: string } | { error: string };

export function runJob({ session, bookmarkPath, ...haste }: Job, settings: FoldSettings): Outcome {
  try {
    return {
      packed: packFacts(readFacts(session, settings, bookmarkPath ? bookmarkAt(bookmarkPath) : undefined, haste)),
    };
  } catch (error) {
    if (error instanceof FileError) return { error: error.reason };
    return { error: error instanceof DoctorError ? error.message : `internal error: ${causeOf(error)}` };
  }
}
