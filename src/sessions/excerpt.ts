import { FileError } from "../core/errors.js";
import type { Event } from "../core/event.js";
import type { Excerpt, Span } from "../core/incident.js";
import type { Session } from "../core/session.js";
import { readUntil } from "./read.js";

/** Of a longer span, the middle is left out. */
const EVENTS_KEPT = { first: 50, last: 400 };
/** How far past a span the user's next words are looked for. */
const ENTRIES_AFTER = 40;

/** Reads one span of a log again. The excerpt is empty if the log no longer holds it. */
export function excerptOf(session: Session, span: Span, entriesAfter = ENTRIES_AFTER): Excerpt {
  const excerpt: Excerpt = { events: [] };
  const { events } = excerpt;
  // A reader that starts in mid-log counts entries afresh, so the span's end is found from its start.
  let lastEntry: number | undefined;
  const take = (event: Event): boolean => {
    const { at } = event;
    if (at.offset === span.offset && at.time === span.time) lastEntry = at.entry + span.lastEntry - span.firstEntry;
    if (lastEntry === undefined) return false;
    if (at.entry > lastEntry) {
      if (event.kind === "user_input") excerpt.reply = event.text;
      return event.kind === "user_input" || at.entry > lastEntry + entriesAfter;
    }
    if (events.push(event) > EVENTS_KEPT.first + EVENTS_KEPT.last) events.splice(EVENTS_KEPT.first, 1);
    return false;
  };
  try {
    readUntil(session, take, span.offset);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return excerpt;
}
