import { asString } from "../../core/json.js";
import { isPointedAt, type Pointer, type Span } from "../../core/place.js";
import { type Occurrence, sessionOf, spanOfOccurrence } from "../../diagnosis/occurrence.js";
import type { Diff, Round } from "./data.js";
import type { Deeds } from "./deeds.js";
import { commandOf } from "./excerpt.js";
import type { Moment } from "./moments.js";
import type { Timeline } from "./timeline.js";

/** Ties the places of findings and claims to the moments of a timeline. */

/** Where an occurrence happened, each place with its session. Empty if it is about a whole session, or about settings. */
export function placesOf(one: Occurrence): Span[] {
  const member = sessionOf(one);
  if (!member) return [];
  // A part may lie before the first entry, as a server that fails to start does.
  const parts = one.incident?.parts ?? [];
  const spans = parts.length > 0 ? parts : [spanOfOccurrence(one)].filter(({ lastEntry }) => lastEntry > 0);
  return spans.map((span) => ({ ref: member.session.ref, ...span }));
}

/** The entries whose moments a timeline must keep for this place. */
export const entriesOf = ({ firstEntry, lastEntry, evidence = [] }: Span): number[] => [
  firstEntry,
  lastEntry,
  ...evidence.map(({ entry }) => entry),
];

export function momentAt({ around }: Timeline, pointer: Pointer): Moment | undefined {
  // A call and its result are one moment.
  const wanted: Pointer = pointer.kind === "tool_result" ? { ...pointer, kind: "tool_call" } : pointer;
  const fits = ({ kind, event }: Moment): boolean => (event ? isPointedAt(event, wanted) : kind === wanted.kind);
  return around.get(pointer.entry)?.find(fits);
}

/** The moment of a place's evidence. A place that has none is shown by what was drawn last in it. */
export function momentFor(timeline: Timeline, span: Span): Moment | undefined {
  const pointer = span.evidence?.at(-1);
  const moments = [span.firstEntry, span.lastEntry].flatMap((entry) => timeline.around.get(entry) ?? []);
  const drawn = moments.filter(({ kind }) => kind !== "note" && kind !== "silence");
  return (
    (pointer && momentAt(timeline, pointer)) ??
    drawn.findLast(({ kind }) => kind === "error") ??
    drawn.at(-1) ??
    moments.at(-1)
  );
}

/** From the start of a span's first entry to the end of its last. */
export function timesOf({ around }: Timeline, span: Span, shown: Moment): [from: number, to: number] {
  const [first, last] = [around.get(span.firstEntry)?.[0], around.get(span.lastEntry)?.at(-1)];
  return [Math.min(shown.start, first?.end ?? Infinity), Math.max(shown.end, last?.start ?? 0)];
}

export function commandAt({ event }: Moment, { incident }: Occurrence): string | undefined {
  const { command, subject } = incident?.fields ?? {};
  return event?.kind === "tool_call" ? commandOf(event, asString(command ?? subject)) : undefined;
}

/** The lines that the call of a place changed, if a reviewer would open them. */
export const diffsAt = ({ evidence }: Span, { diffs }: Deeds): Diff[] | undefined =>
  diffs.get(evidence?.at(-1)?.callId ?? "");

/** The turn that the prompt of a place answers, if the place starts where that turn ends. */
export function roundAt({ evidence = [], firstEntry }: Span, timeline: Timeline, deeds: Deeds): Round | undefined {
  const files = evidence.at(-1)?.kind === "user_input" ? deeds.filesOfTurn.get(firstEntry) : undefined;
  const words = evidence.find(({ kind }) => kind === "assistant_text");
  return files && { said: words && momentAt(timeline, words)?.text, files };
}
