import type { Event } from "../../core/event.js";
import type { Span } from "../../core/incident.js";
import { type Occurrence, sessionOf, spanOfOccurrence } from "../../diagnosis/occurrence.js";
import type { Moment } from "./moments.js";
import type { Timeline } from "./timeline.js";

/** Finds, among the moments at the ends of a finding's span, the one that shows what happened. */

/** A span in the log of the session with this ref. */
export interface Pointer {
  ref: string;
  span: Span;
}

interface Candidates {
  /** Those in the very record that the span names. An entry may hold several calls. */
  named: Moment[];
  atStart: Moment[];
  atEnd: Moment[];
}

type Chooser = (candidates: Candidates) => Moment | undefined;

const from =
  (...kinds: Event["kind"][]) =>
  ({ event }: Moment): boolean =>
    event !== undefined && kinds.includes(event.kind);
const isError = ({ kind }: Moment): boolean => kind === "error";
const isDrawn = ({ kind }: Moment): boolean => kind !== "note" && kind !== "silence";
const length = ({ start, end }: Moment): number => end - start;

const byDefault: Chooser = ({ named, atStart, atEnd }) =>
  named.find(isError) ??
  named.find(from("tool_call")) ??
  named.find(isDrawn) ??
  atEnd.find(isError) ??
  named.at(-1) ??
  atStart.find(isDrawn) ??
  atEnd.at(-1);

const failedRequest: Chooser = ({ atStart, atEnd }) =>
  [...atEnd, ...atStart].filter(from("model_attempt", "empty_response")).find(isError);
const hook: Chooser = ({ named }) => named.filter(from("hook")).find(isError) ?? named.find(from("hook"));

/** For the categories that are not best shown by the failure or the call with which they start. */
const CHOOSERS = new Map<string, Chooser>(
  Object.entries({
    fix_not_working: ({ atEnd }) => atEnd.find(from("user_input")),
    unverified_work: ({ atEnd }) => atEnd.findLast(from("user_input", "assistant_text")),
    unsupported_claim: ({ named }) => named.find(from("assistant_text")),
    gate_bypassed: ({ atEnd }) => atEnd.findLast(from("tool_call")),
    stall: ({ atStart, atEnd }) => [...atEnd, ...atStart].sort((a, b) => length(b) - length(a))[0],
    interrupted: ({ atEnd }) => atEnd.findLast(isDrawn),
    cache_miss: ({ named }) => named.find(from("model_attempt")),
    empty_response: ({ named }) => named.find(from("empty_response", "model_attempt")),
    provider_error: failedRequest,
    output_cutoff: failedRequest,
    // The call that was refused has the reason.
    hook_blocked: (candidates) => candidates.named.filter(from("tool_call")).find(isError) ?? hook(candidates),
    hook_failed: hook,
  } satisfies Record<string, Chooser>),
);

const FIRST_ENTRY: Span = { firstEntry: 1, lastEntry: 1, offset: 0, time: null };

/** Where an occurrence happened. Empty if it is about a whole session, or about settings. */
export function pointersOf(one: Occurrence): Pointer[] {
  const member = sessionOf(one);
  if (!member) return [];
  // A part may lie before the first entry, as a server that fails to start does.
  const parts = one.incident?.parts ?? [];
  const spans = parts.length > 0 ? parts : [spanOfOccurrence(one)].filter(({ lastEntry }) => lastEntry > 0);
  // A parent that was stopped never logged which children it had started.
  if (spans.length === 0 && one.check.category === "runaway_delegation")
    return member.children.flatMap(({ session, helper }) => (helper ? [] : { ref: session.ref, span: FIRST_ENTRY }));
  return spans.map((span) => ({ ref: member.session.ref, span }));
}

function candidatesFor({ around }: Timeline, { firstEntry, lastEntry, offset }: Span): Candidates {
  const [atStart = [], atEnd = []] = [around.get(firstEntry), around.get(lastEntry)];
  const named = [...new Set([...atStart, ...atEnd])].filter(
    ({ at, endAt }) => at.offset === offset || endAt.offset === offset,
  );
  return { named, atStart, atEnd };
}

export function momentFor(timeline: Timeline, span: Span, category = ""): Moment | undefined {
  const candidates = candidatesFor(timeline, span);
  return CHOOSERS.get(category)?.(candidates) ?? byDefault(candidates);
}

/** From the start of a span's first entry to the end of its last. */
export function timesOf(timeline: Timeline, span: Span, shown: Moment): [from: number, to: number] {
  const { atStart, atEnd } = candidatesFor(timeline, span);
  return [Math.min(shown.start, atStart[0]?.end ?? Infinity), Math.max(shown.end, atEnd.at(-1)?.start ?? 0)];
}
