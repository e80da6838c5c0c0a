import type { Detector } from "../../core/detector.js";
import type { ToolCall, ToolResult } from "../../core/event.js";
import { incidentKind, type Span, spanOf, spanOver } from "../../core/incident.js";
import { callSubject } from "../../figures/subject.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { effectsOf } from "../kit/effects.js";
import { quoteFailure } from "../kit/quotes.js";

const DENIAL = incidentKind(
  "denial",
  {
    count: [1, "calls that a rule, the sandbox or a headless run refused, and that never succeeded later"],
    subject: ["git push", "the first of them"],
    most_of_one: [1, "the most refusals of one program or tool"],
    temporary: [false, "the first was refused only because what judges calls was unavailable"],
    ended_work: [true, "after the last refusal the agent did nothing but look, and the user did not answer"],
  },
  { quote: quoteFailure },
);

const LONGEST_SUBJECT_WORDS = 3;
const OUTAGE = /temporarily unavailable/i;

interface Series {
  type: ToolCall["action"]["type"];
  /** For a code cell: digests of whatever in its code could be the subject of a command. */
  phrases: string[];
  /** The first command line, if it is no more than its subject. */
  command?: string;
  isTemporary: boolean;
  parts: Span[];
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
    type: action.type,
    command: action.type === "shell" && action.command === callSubject(call) ? action.command : undefined,
    phrases: action.type === "cell" && typeof input === "string" ? phrasesIn(input) : [],
    isTemporary: OUTAGE.test(refusal),
    parts: [],
  };
}

/** Whether a later call does the refused work, be it as one step of a longer command or out of a refused code cell. */
function redoes({ action }: ToolCall, laterSubject: string, refused: Series, subject: string): boolean {
  if (laterSubject === subject) return true;
  if (action.type !== "shell") return false;
  if (refused.type === "cell") return refused.phrases.includes(digest(laterSubject));
  return refused.type === "shell" && subject.includes(" ") && phrasesIn(action.command).includes(digest(subject));
}

interface State {
  bySubject: Map<string, Series>;
  wentOn: boolean;
}

function onResult(state: State, result: ToolResult): void {
  const { at, call, outcome } = result;
  const { bySubject } = state;
  if (!call) return;
  if (outcome === "denied") {
    getOrAdd(bySubject, callSubject(call), () => seriesOf(call, result.text)).parts.push(spanOf(call.at, at));
    state.wentOn = false;
  } else if (bySubject.size > 0 && (outcome === "ok" || outcome === "declined") && call.action.type !== "cell") {
    const done = callSubject(call);
    for (const [subject, series] of bySubject) if (redoes(call, done, series, subject)) bySubject.delete(subject);
    state.wentOn ||= effectsOf(result).some(({ kind }) => kind !== "git");
  }
}

/** Calls that policy refused and that never went through later, as they do when the user then approves. */
export const denials: Detector<State> = {
  name: "denials",
  incidents: [DENIAL],
  fold: {
    start: () => ({ bySubject: new Map(), wentOn: false }),
    on: {
      tool_result: onResult,
      user_input(state) {
        state.wentOn = true;
      },
    },
    finish({ bySubject, wentOn }) {
      const [earliest] = bySubject;
      if (!earliest) return [];
      const [subject, first] = earliest;
      const all = [...bySubject.values()];
      const parts = all.flatMap((series) => series.parts).sort((a, b) => a.lastEntry - b.lastEntry);
      const most = all.reduce((longest, series) => Math.max(longest, series.parts.length), 0);
      const fields = {
        count: parts.length,
        subject,
        most_of_one: most,
        temporary: first.isTemporary,
        ended_work: !wentOn,
      };
      return [DENIAL.create(fields, spanOver(parts), { parts, shownAt: first.parts[0], command: first.command })];
    },
  },
};
