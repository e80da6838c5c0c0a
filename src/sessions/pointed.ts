import { caught, FileError } from "../core/errors.js";
import type { Event } from "../core/event.js";
import type { Scanned } from "../core/facts.js";
import { isPointedAt, type Pointer } from "../core/place.js";
import type { Session } from "../core/session.js";
import { shortLine } from "../privacy/gate.js";
import { readUntil } from "./read.js";

/** How far the result of a call, and the user's reply to some words, are looked for. */
const ENTRIES_AFTER = { result: 1000, reply: 40 };

/**
 * Reads the event that a pointer names again. After words of the agent's comes the user's reply, if that came soon.
 * Empty if the log no longer holds the event.
 */
export function eventsAt(session: Session, pointer: Pointer): Event[] {
  const events: Event[] = [];
  // A reader that starts in mid-log counts entries afresh.
  let startEntry: number | undefined;
  const isEnough = (event: Event): boolean => {
    if (event.at.offset === pointer.offset && event.at.time === pointer.time) startEntry ??= event.at.entry;
    const passed = event.at.entry - (startEntry ?? Infinity);
    const hasWords = events[0]?.kind === "assistant_text";
    if (isPointedAt(event, pointer) || (hasWords && event.kind === "user_input")) events.push(event);
    // One record may hold several texts, so the words are whole only once the reply has come.
    if (events.length > 0 && events.at(-1)?.kind !== "assistant_text") return true;
    return passed > ENTRIES_AFTER[hasWords ? "reply" : "result"];
  };
  caught(FileError, () => readUntil(session, isEnough, pointer.offset));
  return events;
}

/** The start of a session's first prompt. */
export function firstWordsOf({ session, facts: { profile } }: Scanned, length: number): string | undefined {
  const events = profile.firstPrompt ? eventsAt(session, profile.firstPrompt) : [];
  const prompt = events.find((event) => event.kind === "user_input");
  return prompt && shortLine(prompt.text, length);
}
