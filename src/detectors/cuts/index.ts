import type { Position, ToolCall } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { callSubject } from "../../figures/subject.js";
import { callKey } from "../kit/sameness.js";

/** How many results after a cut may still be a response to it. */
const PATIENCE = 6;
const MAX_CALLS_IN_CELL = 50;
const FILE_NAME = /[\w-]{2,80}\.[A-Za-z]\w{0,8}\b/g;

interface Cut {
  at: Position;
  call: ToolCall;
  /** Of the call, or of those that a code cell made. */
  keys: string[];
  subjects: string[];
  /** The files that the call named, and the one in which the whole output was saved. */
  files: string[];
  age: number;
}

function cutOf(at: Position, call: ToolCall, work: ToolCall[], text: string): Cut {
  const keys = work.map(callKey);
  const savedCopy = /saved to:? (\S+)/.exec(text.slice(0, 600))?.[1] ?? "";
  const files = `${savedCopy} ${keys.join(" ").slice(0, 2000)}`.match(FILE_NAME) ?? [];
  return { at, call, keys, subjects: work.map(callSubject), files, age: 0 };
}

function narrows(cut: Cut, call: ToolCall): boolean {
  const key = callKey(call);
  if (call.action.type === "edit" || cut.keys.includes(key)) return false;
  if (call.action.type === "search") return true;
  return cut.subjects.includes(callSubject(call)) || cut.files.some((file) => key.includes(file));
}

/** Results that were cut before the model saw them, and whether it went back for the rest. */
export function cutsFold(): Fold<Incident[]> {
  let waiting: Cut[] = [];
  let nested: ToolCall[] = [];
  let count = 0;
  let ignored = 0;
  let first: Cut | undefined;
  let last: Cut | undefined;

  function giveUpOn(cuts: Cut[]): void {
    ignored += cuts.length;
    first ??= cuts[0];
    last = cuts.at(-1) ?? last;
    waiting = waiting.filter((cut) => !cuts.includes(cut));
  }

  return {
    on: {
      tool_result({ at, call, text, truncated }) {
        if (call?.nested && nested.length < MAX_CALLS_IN_CELL) nested.push(call);
        if (!call || call.nested) return;
        const ranInCell = nested.length > 0 ? nested : undefined;
        if (ranInCell) nested = [];
        if (!truncated && waiting.length === 0) return;
        const work = ranInCell ?? [call];
        if (!truncated) waiting = waiting.filter((cut) => !work.some((one) => narrows(cut, one)));
        giveUpOn(waiting.filter((cut) => ++cut.age > PATIENCE));
        if (!truncated) return;
        waiting.push(cutOf(at, call, work, text));
        count++;
      },
      run_end({ outcome }) {
        if (outcome === "completed") giveUpOn(waiting);
        waiting = [];
      },
    },
    finish: () =>
      first && last
        ? [incident("cut", { count, ignored, subject: first.subjects[0] ?? "" }, spanOf(first.call.at, last.at))]
        : [],
  };
}
