import type { FoldSettings } from "../core/detector.js";
import { causeOf, DoctorError, FileError } from "../core/errors.js";
import type { Facts } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { ALL_FOLDS, finishFolds } from "./fold-facts.js";
import type { Listener } from "./fold-set.js";
import { packFacts } from "./packed-facts.js";
import { type Bookmark, bookmarkAt, type HookOptions, readOn } from "./read-on.js";

/** One session to read. Without a listener, any thread can. */
export interface ReadTask extends HookOptions {
  session: Session;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
  listener?: Listener;
}

/** Facts are packed at once, since a quote that was cut from a long text keeps all of that text in memory. */
export type ReadResult = { packed: string } | { error: string };

export function readFacts(
  session: Session,
  settings: FoldSettings,
  bookmark?: Bookmark,
  options?: Omit<ReadTask, "session">,
): Facts {
  const { states, coverage } = readOn(session, ALL_FOLDS, settings, bookmark, options);
  return finishFolds(states, coverage);
}

export function runTask({ session, bookmarkPath, ...options }: ReadTask, settings: FoldSettings): ReadResult {
  try {
    return {
      packed: packFacts(readFacts(session, settings, bookmarkPath ? bookmarkAt(bookmarkPath) : undefined, options)),
    };
  } catch (error) {
    if (error instanceof FileError) return { error: error.reason };
    return { error: error instanceof DoctorError ? error.message : `internal error: ${causeOf(error)}` };
  }
}
