import { deserialize, serialize } from "node:v8";
import { agentNamed } from "../agents/registry.js";
import type { Checkpoint, Reader } from "../core/agent.js";
import type { FoldSettings } from "../core/detector.js";
import type { Facts } from "../core/facts.js";
import type { HookNews } from "../core/hook.js";
import type { Session } from "../core/session.js";
import { type FoldStates, finishFolds, sealFolds, sinkInto, startFolds } from "./fold-facts.js";

/** Where a session's place is kept between runs: the reader's checkpoint, and the state of every fold there. */
export interface Bookmark {
  load(): Uint8Array | undefined;
  save(bytes: Uint8Array): void;
}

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
}

function readingOn(session: Session, saved: Uint8Array): Reading | undefined {
  const [checkpoint, states]: [Checkpoint, FoldStates] = deserialize(saved);
  const reader = agentNamed(session.runtime).reopen?.(session, sinkInto(states), checkpoint);
  return reader && { reader, states };
}

function readingAfresh(session: Session, settings: FoldSettings): Reading {
  const states = startFolds(settings);
  return { reader: agentNamed(session.runtime).open(session, sinkInto(states)), states };
}

/** A session's facts. With a bookmark, a log that has only grown costs only its new bytes. */
export function readFacts(
  session: Session,
  settings: FoldSettings,
  bookmark?: Bookmark,
  { deadline, news }: Haste = {},
): Facts {
  const saved = bookmark?.load();
  const { reader, states } = (saved && readingOn(session, saved)) ?? readingAfresh(session, settings);
  let place: Uint8Array | undefined;
  const keep = (checkpoint: Checkpoint): void => {
    sealFolds(states);
    place = serialize([checkpoint, states]);
  };
  try {
    reader.advance(bookmark && keep, deadline);
  } finally {
    if (place) bookmark?.save(place);
  }
  if (news) reader.join?.(news);
  return finishFolds(states, reader.finish());
}
