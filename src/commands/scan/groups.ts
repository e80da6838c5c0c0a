import { dirname } from "node:path";
import type { Event } from "../../core/event.js";
import type { Session } from "../../core/session.js";
import { readUntil } from "../../sessions/read.js";
import { groupBy } from "../../util/collections.js";
import type { FoundSession } from "./discover.js";

const MAX_OPENING_EVENTS = 200;

interface Opening {
  /** The ids of its parent and of the session that it was forked from. */
  ancestors: string[];
  /** A fork that names no origin still starts with a copy of its first response. */
  firstResponse?: string;
}

function openingOf(session: Session): Opening {
  const opening: Opening = { ancestors: session.parentId ? [session.parentId] : [] };
  let events = 0;
  const isEnough = (event: Event): boolean => {
    if (event.kind === "session_info") opening.ancestors.push(...[event.parentId ?? [], event.forkOf ?? []].flat());
    if (event.kind === "model_attempt" && event.usage) opening.firstResponse = `${event.id} ${event.at.time}`;
    return opening.firstResponse !== undefined || ++events > MAX_OPENING_EVENTS;
  };
  try {
    readUntil(session, isEnough);
  } catch {
    // The full reading will fail too, and say why.
  }
  return opening;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Collected logs may hold several copies of a store, and then a link means the session in its own copy. */
function nearest(candidates: readonly FoundSession[], { path }: Session): FoundSession | undefined {
  const closeness = ({ session }: FoundSession): number => sharedLength(session.path, path);
  return candidates.toSorted((a, b) => closeness(b) - closeness(a))[0];
}

/**
 * Root sessions, each with its descendants, its forks and the other runs in its file. Each group is judged by itself,
 * so the rows are the same however the groups are dealt out to batches or machines.
 */
export function groupsOf(found: readonly FoundSession[]): FoundSession[][] {
  const byId = groupBy(found, ({ session }) => `${session.runtime}:${session.id}`);
  const byPath = groupBy(found, ({ session }) => session.path);

  const leaders = new Map<FoundSession, FoundSession>();
  const leaderOf = (one: FoundSession): FoundSession => {
    let leader = one;
    for (let next = leaders.get(one); next; next = leaders.get(next)) leader = next;
    return leader;
  };
  const unite = (one: FoundSession, other: FoundSession | undefined): void => {
    if (other && leaderOf(one) !== leaderOf(other)) leaders.set(leaderOf(one), leaderOf(other));
  };

  const firstWith = new Map<string, FoundSession>();
  for (const one of found) {
    const { session } = one;
    const { ancestors, firstResponse } = openingOf(session);
    unite(one, byPath.get(session.path)?.[0]);
    for (const id of ancestors) unite(one, nearest(byId.get(`${session.runtime}:${id}`) ?? [], session));
    if (!firstResponse) continue;
    const key = `${dirname(session.path)}\0${firstResponse}`;
    if (firstWith.has(key)) unite(one, firstWith.get(key));
    else firstWith.set(key, one);
  }

  return [...groupBy(found, leaderOf).values()];
}
