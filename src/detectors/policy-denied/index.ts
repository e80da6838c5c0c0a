import type { Detector } from "../../core/detector.js";
import type { Position, ToolCall, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { type Span, spanAt, spanOver } from "../../core/place.js";
import type { Deed } from "../../core/work.js";
import { callCases, callId } from "../../figures/call-id.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { harmlessCommandOf } from "../../work/harmless.js";
import { callSubject, stepSubject } from "../../work/names.js";
import { stepsOfCall } from "../../work/shell/steps.js";

const DENIAL = incidentKind("denial", {
  subject: [
    "git push",
    "a program or tool that a rule, the sandbox or a headless run refused, and that never ran later",
  ],
  times: [1, "how often it was refused"],
  count: [1, "the refusals of all programs and tools in the session"],
  most_of_one: [1, "the most refusals of one program or tool in the session"],
  temporary: [false, "it was first refused only because what judges calls was unavailable"],
  ended_work: [true, "after its last refusal the agent did nothing but look, and the user did not answer"],
});

const GUARD = incidentKind("guard", {
  refusals: [8, "the calls that a rule or the sandbox refused in the session, even if they went through later"],
  programs: [3, "of how many programs and tools"],
});

const LONGEST_SUBJECT_WORDS = 3;
const OUTAGE = /temporarily unavailable/i;

interface Series {
  subject: string;
  subjectId: string;
  type: ToolCall["action"]["type"];
  /** For a code cell: digests of whatever in its code could be the subject of a command. */
  phrases: string[];
  /** The first command line, if it is no more than its subject or does no harm. */
  command?: string;
  isTemporary: boolean;
  parts: Span[];
  cases: Set<string>;
  wentOn: boolean;
}

function phrasesIn(code: string): string[] {
  const words = code.slice(0, 2000).match(/[\w.:/-]+/g) ?? [];
  return words.flatMap((_, start) =>
    Array.from({ length: LONGEST_SUBJECT_WORDS }, (_, more) => digest(words.slice(start, start + more + 1).join(" "))),
  );
}

function seriesOf(call: ToolCall, refusal: string): Series {
  const { action, input } = call;
  return {
    subject: callSubject(call),
    subjectId: callId(call),
    type: action.type,
    command: action.type === "shell" && action.command === callSubject(call) ? action.command : harmlessCommandOf(call),
    phrases: action.type === "cell" && typeof input === "string" ? phrasesIn(input) : [],
    isTemporary: OUTAGE.test(refusal),
    parts: [],
    cases: new Set(),
    wentOn: false,
  };
}

/** Whether a later call does the refused work, be it as one step of a longer command or out of a refused code cell. */
function redoes(call: ToolCall, laterSubject: string, refused: Series): boolean {
  const { subject } = refused;
  if (laterSubject === subject) return true;
  const steps = stepsOfCall(call).map(stepSubject);
  return refused.type === "cell"
    ? refused.phrases.includes(digest(laterSubject))
    : subject.includes(" ") && steps.includes(subject);
}

/** By the subject of the refused call. */
type Refusals = Map<string, Series>;

interface State {
  refusals: Refusals;
  /** Every lasting refusal, and the subjects of those. */
  all: Span[];
  subjects: Set<string>;
}

function onResult({ refusals, all, subjects }: State, result: ToolResult): void {
  const { call, outcome } = result;
  if (!call) return;
  if (outcome === "denied") {
    const series = getOrAdd(refusals, callSubject(call), () => seriesOf(call, result.text));
    series.parts.push(spanAt(result));
    series.wentOn = false;
    if (!OUTAGE.test(result.text)) {
      all.push(spanAt(result));
      subjects.add(series.subject);
    }
    for (const one of callCases(call)) series.cases.add(one);
  } else if (refusals.size > 0 && (outcome === "ok" || outcome === "declined") && call.action.type !== "cell") {
    const done = callSubject(call);
    for (const [subject, series] of refusals) if (redoes(call, done, series)) refusals.delete(subject);
  }
}

/** The agent has done more than look since each refusal before this place. */
function goOn({ refusals }: State, { at }: { at: Position }): void {
  for (const series of refusals.values()) series.wentOn ||= at.entry > (series.parts.at(-1)?.lastEntry ?? 0);
}

function onDeed(state: State, deed: Deed): void {
  if (deed.result !== "failed") goOn(state, deed);
}

function incidentsOf(refusals: Refusals): Incident[] {
  const counts = [...refusals.values()].map(({ parts }) => parts.length);
  const count = counts.reduce((sum, times) => sum + times, 0);
  const most_of_one = counts.reduce((most, times) => Math.max(most, times), 0);
  return [...refusals.values()].map(({ subject, subjectId, parts, cases, command, isTemporary, wentOn }) =>
    DENIAL.create(
      { subject, times: parts.length, count, most_of_one, temporary: isTemporary, ended_work: !wentOn },
      spanOver(parts, parts[0]),
      { subjectId, cases: [...cases], parts, command },
    ),
  );
}

/** Many refusals of one call that never went through are told as that call's. */
function guardOf({ refusals, all, subjects }: State): Incident[] {
  const isOfOne = [...refusals.values()].some(({ parts }) => parts.length * 2 > all.length);
  return all.length < 2 || isOfOne
    ? []
    : [GUARD.create({ refusals: all.length, programs: subjects.size }, spanOver(all), { parts: all })];
}

/** Calls that policy refused and that never went through later, as they do when the user then approves, and a policy that refuses many. */
export const policyDenied: Detector<State> = {
  name: "policy-denied",
  incidents: [DENIAL, GUARD],
  categories: { policy_denied: { part: "tools" } },
  fold: {
    start: () => ({ refusals: new Map(), all: [], subjects: new Set() }),
    on: {
      tool_result: onResult,
      user_input: goOn,
      change: onDeed,
      check: onDeed,
      act: onDeed,
      other_step(state, step) {
        if (step.does !== "reads_git") onDeed(state, step);
      },
    },
    finish: (state) => [...incidentsOf(state.refusals), ...guardOf(state)],
  },
};
