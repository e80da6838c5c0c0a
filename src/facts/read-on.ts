import { deserialize, serialize } from "node:v8";
import { agentNamed } from "../agents/registry.js";
import type { Checkpoint, Reader } from "../core/agent.js";
import type { Coverage } from "../core/coverage.js";
import type { FoldSettings } from "../core/detector.js";
import type { HookNews } from "../core/hook.js";
import type { Session } from "../core/session.js";
import { holdsCredential } from "../privacy/secrets.js";
import { shrinkAll } from "../util/recent.js";
import { type Batches, inBatches, oneByOne } from "./batches.js";
import type { FoldSet, FoldStates } from "./fold-set.js";
import { readSealed, writeSealed } from "./sealed-file.js";

/** Where a session's place is kept between runs: the reader's checkpoint, and the state of every fold there. */
export interface Bookmark {
  load(): Uint8Array | undefined;
  save(bytes: Uint8Array): void;
  /** The reader keeps only so many ids of each kind. That loads faster, but may count a copied record again. */
  maxIds?: number;
  /** It is not saved again until the log has grown by this much. */
  slackBytes?: number;
  /** It only decides whether to look closer, so the log is not searched for an edit that kept its length. */
  trusting?: boolean;
}

export const bookmarkAt = (path: string): Bookmark => ({
  load: () => readSealed(path),
  save(bytes) {
    // V8 writes some strings with two bytes for each character.
    if (!holdsCredential(Buffer.from(bytes).toString("latin1").replaceAll("\0", ""))) writeSealed(path, bytes);
  },
});

/** What only a hook asks of a reading. */
export interface Haste {
  /** Milliseconds since the epoch. A reading that would take longer fails, and the next one goes on from there. */
  deadline?: number;
  /** It counts in this reading, and stays out of the bookmark. */
  news?: HookNews;
}

interface Reading {
  reader: Reader;
  states: FoldStates;
  batches: Batches;
  /** So little has been logged since that reading it again costs less than a new bookmark. */
  keepsBookmark?: boolean;
}

const LARGE_BOOKMARK_BYTES = 1e5;
/** Reading a byte of a log costs about as much as saving this many of a bookmark. */
const READING_COST = 8;

type Feeder = (states: FoldStates) => Batches;

function readingOn(session: Session, feeder: Feeder, bookmark: Bookmark | undefined): Reading | undefined {
  const saved = bookmark?.load();
  if (!saved) return undefined;
  const [checkpoint, states, bytesRead]: [Checkpoint, FoldStates, number] = deserialize(saved);
  const batches = feeder(states);
  const reader = agentNamed(session.runtime).reopen?.(session, batches.sink, checkpoint, bookmark?.trusting);
  const slack = Math.max(
    bookmark?.slackBytes ?? 0,
    saved.length > LARGE_BOOKMARK_BYTES ? saved.length / READING_COST : 0,
  );
  const keepsBookmark = slack > 0 && session.bytes - bytesRead < slack;
  return reader && { reader, states, batches, keepsBookmark };
}

function readingAfresh(session: Session, feeder: Feeder, states: FoldStates): Reading {
  const batches = feeder(states);
  return { reader: agentNamed(session.runtime).open(session, batches.sink), states, batches };
}

/** Feeds a session to the folds. With a bookmark, a log that has only grown costs only its new bytes. */
export function readOn(
  session: Session,
  folds: FoldSet,
  settings: FoldSettings,
  bookmark?: Bookmark,
  { deadline, news }: Haste = {},
): { states: FoldStates; coverage: Coverage } {
  function read(batching: typeof inBatches): { states: FoldStates; coverage: Coverage } {
    const feeder: Feeder = (states) => batching((events) => folds.feed(states, events));
    const { reader, states, batches, keepsBookmark } =
      readingOn(session, feeder, bookmark) ?? readingAfresh(session, feeder, folds.start(settings));
    let place: Uint8Array | undefined;
    const keep = (checkpoint: Checkpoint): void => {
      batches.flush();
      folds.seal(states);
      if (bookmark?.maxIds) shrinkAll(checkpoint, bookmark.maxIds);
      place = serialize([checkpoint, states, Date.now() > (deadline ?? Infinity) ? 0 : session.bytes]);
    };
    try {
      reader.advance(bookmark && !keepsBookmark ? keep : undefined, deadline);
    } finally {
      if (place) bookmark?.save(place);
    }
    if (news) reader.join?.(news);
    const coverage = reader.finish();
    batches.flush();
    return { states, coverage };
  }
  try {
    return read(inBatches);
  } catch (error) {
    // Some line ran a fold out of stack, and only the reader can tell which.
    if (error instanceof RangeError) return read(oneByOne);
    throw error;
  }
}
