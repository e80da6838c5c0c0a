import type { Detector } from "../../core/detector.js";
import type { Position, ToolCall, ToolResult } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { type Pointer, pointerAt, spanOf } from "../../core/place.js";
import { callCases, callId } from "../../figures/call-id.js";
import { digest } from "../../util/digest.js";
import { callSubject } from "../../work/names.js";
import { callKey } from "../kit/sameness.js";

const CUT = incidentKind("cut", {
  count: [1, "results that the agent cut short"],
  ignored: [1, "those of them that no later call followed up, by any means"],
  subject: ["cat", "the first call whose cut was ignored"],
});

/** How many results after a cut may still be a response to it. */
const RESULTS_TO_FOLLOW_UP = 12;
/** Any of these goes back for a part of something. */
const FILTERS = /^(?:[ef]?grep|rg|sed|awk|head|tail|jq|nl|cat|Get-Content|Select-String)$/;
const FILE_NAME = /[\w-]{2,80}\.[A-Za-z]\w{0,8}\b/g;

/** A call, with digests in place of its text. */
interface CallDigest {
  type: ToolCall["action"]["type"];
  callId: string;
  key: string;
  id: string;
  cases: string[];
  subject: string;
  files: string[];
}

interface Cut {
  calledAt: Position;
  call: Pointer;
  at: Position;
  /** The call, or those that a code cell made. */
  work: CallDigest[];
  /** The files that the call named, and the one in which the whole output was saved. */
  files: string[];
  age: number;
}

interface State {
  waiting: Cut[];
  /** The calls of the code cell that is running. */
  nested: (ToolCall | CallDigest)[];
  count: number;
  ignored: number;
  cases: Set<string>;
  first?: Cut;
  last?: Cut;
}

const filesIn = (text: string): string[] => (text.slice(0, 2000).match(FILE_NAME) ?? []).map(digest);

function digestOf(call: ToolCall | CallDigest): CallDigest {
  if (!("action" in call)) return call;
  const key = callKey(call);
  return {
    type: call.action.type,
    callId: call.id,
    key: digest(key),
    id: callId(call),
    cases: callCases(call),
    subject: callSubject(call),
    files: filesIn(key),
  };
}

function followsUp(cut: Cut, { type, key, subject, files }: CallDigest): boolean {
  if (type === "edit" || cut.work.some((one) => one.key === key)) return false;
  if (type === "search" || type === "read" || type === "delegate" || type === "wait" || FILTERS.test(subject))
    return true;
  return cut.work.some((one) => one.subject === subject) || files.some((file) => cut.files.includes(file));
}

function giveUpOn(state: State, cuts: Cut[]): void {
  state.ignored += cuts.length;
  for (const one of cuts.flatMap(({ work }) => work.flatMap(({ cases }) => cases))) state.cases.add(one);
  state.first ??= cuts[0];
  state.last = cuts.at(-1) ?? state.last;
  state.waiting = state.waiting.filter((cut) => !cuts.includes(cut));
}

function onResult(state: State, { at, call, text, truncated }: ToolResult): void {
  if (call?.nested) state.nested.push(call);
  if (!call || call.nested) return;
  const ranInCell = state.nested.length > 0 ? state.nested.splice(0) : undefined;
  if (!truncated && state.waiting.length === 0) return;
  const work = (ranInCell ?? [call]).map(digestOf);
  if (!truncated) state.waiting = state.waiting.filter((cut) => !work.some((one) => followsUp(cut, one)));
  giveUpOn(
    state,
    state.waiting.filter((cut) => ++cut.age > RESULTS_TO_FOLLOW_UP),
  );
  if (!truncated) return;
  const savedCopy = /saved to:? (\S+)/.exec(text.slice(0, 600))?.[1] ?? "";
  const files = [...filesIn(savedCopy), ...work.flatMap((one) => one.files)];
  state.waiting.push({
    calledAt: call.at,
    call: pointerAt("tool_call", call.at, work[0]?.callId),
    at,
    work,
    files,
    age: 0,
  });
  state.count++;
}

/** Results that were cut before the model saw them, and whether it went back for the rest. */
export const truncationWaste: Detector<State> = {
  name: "truncation-waste",
  incidents: [CUT],
  categories: { truncation: { part: "tools" } },
  fold: {
    start: () => ({ waiting: [], nested: [], count: 0, ignored: 0, cases: new Set() }),
    on: {
      tool_result: onResult,
      run_end(state, { outcome }) {
        if (outcome === "completed") giveUpOn(state, state.waiting);
        state.waiting = [];
      },
    },
    seal(state) {
      state.nested = state.nested.map(digestOf);
    },
    finish({ count, ignored, cases, first, last }) {
      if (!first || !last) return [];
      const { id = "", subject = "" } = first.work[0] ?? {};
      const more = { subjectId: id, cases: [...cases] };
      return [CUT.create({ count, ignored, subject }, spanOf(first.calledAt, last.at, first.call), more)];
    },
  },
};
