import type { FoldSettings } from "../core/detector.js";
import { causeOf, DoctorError, FileError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import type { Listener } from "./fold-set.js";
import { type Packed, packAsJson, packFacts } from "./packed-facts.js";
import type { HookOptions } from "./read-on.js";

/** One session to read. Without a listener, any thread can. */
export interface ReadTask extends HookOptions {
  session: Session;
  spendOnly?: boolean;
  /** The file of its bookmark, if it is worth one. */
  bookmarkPath?: string;
  /** That file exists, so the log has probably only grown a little. */
  hasBookmark?: boolean;
  listener?: Listener;
}

/** Facts are packed at once, since a quote that was cut from a long text keeps all of that text in memory. */
export type ReadResult = Packed | { error: string };

export async function runTask(task: ReadTask, settings: FoldSettings): Promise<ReadResult> {
  const { session, spendOnly, bookmarkPath, hasBookmark, ...options } = task;
  try {
    if (spendOnly) return packAsJson((await import("./read-spend-facts.js")).readSpendFacts(session));
    const { readFacts } = await import("./read-facts.js");
    const { bookmarkAt } = await import("./read-on.js");
    const bookmark = bookmarkPath ? bookmarkAt(bookmarkPath) : undefined;
    return packFacts(readFacts(session, settings, bookmark, options), hasBookmark);
  } catch (error) {
    if (error instanceof FileError) return { error: error.reason };
    return { error: error instanceof DoctorError ? error.message : `internal error: ${causeOf(error)}` };
  }
}
