import { basename } from "node:path";
import { asNumber, asObject, asString } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { peekRecord } from "../../io/records.js";
import { filesOfThread } from "./store.js";

/** A part of a history: a log, up to the record at which a fork or a revert left it. */
export interface Segment {
  path: string;
  endOrdinal: number;
  endOffset: number;
}

/** The logs that make up a session's present history, oldest first, and whether one before them is gone. */
export function segmentsOf(session: Session): { segments: Segment[]; baseIsMissing: boolean } {
  const segments: Segment[] = [];
  let segment: Segment = { path: session.files.at(-1) ?? session.path, endOrdinal: Infinity, endOffset: Infinity };
  for (;;) {
    segments.unshift(segment);
    const base = asObject(asObject(peekRecord(segment.path).payload).history_base);
    const id = asString(base.thread_id);
    if (id === undefined) return { segments, baseIsMissing: false };
    // The id is the last part of the file's name, whether that is a thread's first log or a later one.
    const candidates = [...session.files, ...filesOfThread(session.path, id)];
    const path = candidates.find((file) => basename(file).includes(`${id}.jsonl`));
    if (path === undefined || segments.some((known) => known.path === path)) return { segments, baseIsMissing: true };
    const endOrdinal = asNumber(base.end_ordinal_exclusive);
    const endOffset = endOrdinal === undefined ? asNumber(base.end_byte_offset) : undefined;
    segment = { path, endOrdinal: endOrdinal ?? Infinity, endOffset: endOffset ?? Infinity };
  }
}
