import type { FoldSettings } from "../core/detector.js";
import { causeOf, FileError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import { packFacts } from "./packed-facts.js";
import { type Bookmark, readFacts } from "./read-facts.js";
import { readSealed, writeSealed } from "./sealed-file.js";

/** One session to read, on any thread. */
export interface Job {
  session: Session;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
}

/** A session's facts, or why there are none. */
export type Outcome = { packed: string } | { error: string };

const bookmarkAt = (path: string): Bookmark => ({
  load: () => readSealed(path),
  save: (bytes) => writeSealed(path, bytes),
});

export function runJob({ session, bookmarkPath }: Job, settings: FoldSettings): Outcome {
  try {
    return { packed: packFacts(readFacts(session, settings, bookmarkPath ? bookmarkAt(bookmarkPath) : undefined)) };
  } catch (error) {
    return { error: error instanceof FileError ? error.reason : `internal error: ${causeOf(error)}` };
  }
}
