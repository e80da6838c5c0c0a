import type { Event, Position } from "./event.js";

/** One event of a log, so that it can be found again. */
export interface Pointer {
  /** With a call's id, `approval` is a call that waited for one. `silence` is the time before the event at that place. */
  kind: Event["kind"] | "silence";
  /** Of a result too, these are the place of the call. */
  entry: number;
  offset: number;
  time: number | null;
  callId?: string;
}

/** A place in a log: some entries, with the offset and the time at which they start. */
export interface Span {
  firstEntry: number;
  lastEntry: number;
  offset: number;
  time: number | null;
  /** The session whose log this is in, where that is not the one at hand. */
  ref?: string;
  /** The events that show what happened there. A finding quotes them, and the report opens at the last. */
  evidence?: Pointer[];
  /** The event that shows what ended the trouble, if the log has one. */
  ending?: Pointer;
}

export const WHOLE_SESSION: Span = { firstEntry: 0, lastEntry: 0, offset: 0, time: null };

export function pointerAt(kind: Pointer["kind"], { entry, offset, time }: Position, callId?: string): Pointer {
  return { kind, entry, offset, time, callId };
}

export function pointTo(event: Event): Pointer {
  if (event.kind === "tool_result") return pointerAt(event.kind, event.call?.at ?? event.at, event.callId);
  return pointerAt(event.kind, event.at, event.kind === "tool_call" ? event.id : undefined);
}

export function isPointedAt(event: Event, { kind, offset, time, callId }: Pointer): boolean {
  if (event.kind === "tool_call") return kind !== "tool_result" && event.id === callId;
  if (event.kind === "tool_result") return kind === "tool_result" && event.callId === callId;
  return event.kind === kind && callId === undefined && event.at.offset === offset && event.at.time === time;
}

export function spanOf(first: Position, last: Position = first, ...evidence: Pointer[]): Span {
  const { entry: firstEntry, offset, time } = first;
  return { firstEntry, lastEntry: last.entry, offset, time, evidence: evidence.length > 0 ? evidence : undefined };
}

/** The place of one event, with that event as its evidence. That of a result starts at its call. */
export function spanAt(event: Event): Span {
  return spanOf(event.kind === "tool_result" ? (event.call ?? event).at : event.at, event.at, pointTo(event));
}

/** From the start of the first part to the end of the last, with the evidence of the part that shows it best. */
export function spanOver(parts: readonly Span[], best = parts.at(-1)): Span {
  return { ...(parts[0] ?? WHOLE_SESSION), lastEntry: parts.at(-1)?.lastEntry ?? 0, evidence: best?.evidence };
}

export function elapsedMs(first: Position, last: Position): number {
  return first.time === null || last.time === null ? 0 : Math.max(0, last.time - first.time);
}
