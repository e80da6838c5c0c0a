import type { FoldSettings } from "../core/detector.js";
import { causeOf, DoctorError, FileError } from "../core/errors.js";
import type { Basics } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { asciiJson } from "./ascii-json.js";
import type { Listener } from "./fold-set.js";
import { packBasics, packFacts } from "./packed-facts.js";
import type { HookOptions } from "./read-on.js";

/** One session to read. Without a listener, any thread can. */
export interface ReadTask extends HookOptions {
  session: Session;
  basicsOnly?: boolean;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
  /** That file exists, so the log has probably only grown a little. */
  hasBookmark?: boolean;
  listener?: Listener;
}

/**
 * Facts are packed at once, since a quote that was cut from a long text keeps all of that text in memory.
 * `isWhole`: every file of the session could be read.
 */
export type ReadResult = { packed: string; isWhole: boolean } | { error: string };

function resultOf<Known extends Basics>(known: Known, pack: (known: Known) => string): ReadResult {
  return { packed: asciiJson(pack(known)), isWhole: known.coverage.unreadable.length === 0 };
}

export async function runTask(task: ReadTask, settings: FoldSettings): Promise<ReadResult> {
  const { session, basicsOnly, bookmarkPath, ...options } = task;
  try {
    if (basicsOnly) return resultOf((await import("./read-basics.js")).readBasics(session), packBasics);
    const { readFacts } = await import("./read-facts.js");
    const { bookmarkAt } = await import("./read-on.js");
    return resultOf(
      readFacts(session, settings, bookmarkPath ? bookmarkAt(bookmarkPath) : undefined, options),
      packFacts,
    );
  } catch (error) {
    if (error instanceof FileError) return { error: error.reason };
    return { error: error instanceof DoctorError ? error.message : `internal error: ${causeOf(error)}` };
  }
}
