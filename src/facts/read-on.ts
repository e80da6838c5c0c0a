import { deserialize, serialize } from "node:v8";
import { agentNamed } from "../agents/registry.js";
import type { Checkpoint } from "../core/agent.js";
import type { Coverage } from "../core/coverage.js";
import type { FoldSettings } from "../core/detector.js";
import type { HookNews } from "../core/hook.js";
import type { Session } from "../core/session.js";
import { holdsCredential } from "../privacy/secrets.js";
import { trimWork } from "../work/index.js";
import { inBatches } from "./batches.js";
import type { FoldSet, FoldStates, Listener } from "./fold-set.js";
import { readSealed, writeSealed } from "./sealed-file.js";

/** Where a session's place is kept between runs: the reader's checkpoint, and the state of every fold there. */
export interface Bookmark {
  load(): Uint8Array | undefined;
  save(bytes: Uint8Array): void;
  /** The reader keeps only so many ids of each kind. That loads faster, but may count a copied record again. */
  maxIds?: number;
  /** The bookmark is not saved again until the log has grown by this much. */
  slackBytes?: number;
  /** The reading only decides whether to look closer, so the log is not searched for an edit that kept its length. */
  trusting?: boolean;
}

export const bookmarkAt = (path: string): Bookmark => ({
  load: () => readSealed(path),
  save(bytes) {
    // V8 writes some strings with two bytes for each character.
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
    if (!holdsCredential(text.replaceAll("\0", ""))) writeSealed(path, bytes);
  },
});

/** What a hook adds to a reading: a time limit, and the event that it was called for. */
export interface HookOptions {
  /** Milliseconds since the epoch. A reading that would take longer fails, and the next one goes on from there. */
  deadline?: number;
  /** The folds see this event after the log's own. The bookmark does not hold it, since the log soon will. */
  news?: HookNews;
}

export type ReadOnOptions = HookOptions & { listener?: Listener };

const LARGE_BOOKMARK_BYTES = 1e5;
/** Reading a byte of a log costs about as much as saving this many of a bookmark. */
const READING_COST = 8;

/** The last is the size of the log when the bookmark was saved. */
type Saved = [Checkpoint, FoldStates, number];

/** Feeds a session to the folds. With a bookmark, a log that has only grown costs only its new bytes. */
export function readOn(
  session: Session,
  folds: FoldSet,
  settings: FoldSettings,
  bookmark?: Bookmark,
  { deadline, news, listener }: ReadOnOptions = {},
): { states: FoldStates; coverage: Coverage } {
  const agent = agentNamed(session.runtime);
  const batches = inBatches((events) => folds.feed(states, events, listener));
  const loaded = bookmark?.load();
  const saved: Saved | undefined = loaded && deserialize(loaded);
  const reopened = saved && agent.reopen?.(session, batches.sink, saved[0], bookmark?.trusting);
  const states = reopened ? saved[1] : folds.start(settings);
  const reader = reopened ?? agent.open(session, batches.sink);

  // Where little has been logged since, to read that again costs less than a new bookmark.
  const size = loaded?.length ?? 0;
  const slack = Math.max(bookmark?.slackBytes ?? 0, size > LARGE_BOOKMARK_BYTES ? size / READING_COST : 0);
  const isFreshEnough = reopened && slack > 0 && session.bytes - saved[2] < slack;

  let place: Uint8Array | undefined;
  const keep = (checkpoint: Checkpoint): void => {
    batches.flush();
    folds.seal(states);
    if (bookmark?.maxIds) {
      agent.trim?.(checkpoint, bookmark.maxIds);
      trimWork(states.work);
    }
    place = serialize([checkpoint, states, Date.now() > (deadline ?? Infinity) ? 0 : session.bytes] satisfies Saved);
  };
  try {
    reader.advance(bookmark && !isFreshEnough ? keep : undefined, deadline);
  } finally {
    if (place) bookmark?.save(place);
  }
  if (news) reader.join?.(news);
  const coverage = reader.finish();
  batches.flush();
  return { states, coverage };
}
