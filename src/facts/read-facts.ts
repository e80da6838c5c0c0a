import type { FoldSettings } from "../core/detector.js";
import { causeOf, DoctorError, FileError } from "../core/errors.js";
import type { Facts } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { ALL_FOLDS, finishFolds } from "./fold-facts.js";
import { type Bookmark, bookmarkAt, type HookOptions, readOn } from "./read-on.js";

/** One session to read, on any thread. */
export interface ReadTask extends HookOptions {
  session: Session;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
}

export function readFacts(session: Session, settings: FoldSettings, bookmark?: Bookmark, hook?: HookOptions): Facts {
  const { states, coverage } = readOn(session, ALL_FOLDS, settings, bookmark, hook);
  return finishFolds(states, coverage);
}

/** A session's facts, or why there are none. */
export function runTask({ session, bookmarkPath, ...hook }: ReadTask, settings: FoldSettings): Facts | string {
  try {
    return readFacts(session, settings, bookmarkPath ? bookmarkAt(bookmarkPath) : undefined, hook);
  } catch (error) {
    if (error instanceof FileError) return error.reason;
    return error instanceof DoctorError ? error.message : `internal error: ${causeOf(error)}`;
  }
}
