import type { Position, ToolCall } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { callSubject } from "../../figures/subject.js";
import { groupIn } from "../kit/strongest.js";

interface Series {
  call: ToolCall;
  last: Position;
  count: number;
}

const mentions = (code: string, subject: string): boolean =>
  ` ${code.slice(0, 2000).replace(/[^\w.:/-]+/g, " ")} `.includes(` ${subject} `);

/** Whether a later call does the refused work, be it as one step of a longer command or out of a refused code cell. */
function redoes(later: ToolCall, laterSubject: string, refused: ToolCall, subject: string): boolean {
  if (laterSubject === subject) return true;
  if (later.action.type !== "shell") return false;
  if (refused.action.type === "cell") return typeof refused.input === "string" && mentions(refused.input, laterSubject);
  return refused.action.type === "shell" && subject.includes(" ") && mentions(later.action.command, subject);
}

/** Calls that policy refused and that never went through later, as they do when the user then approves. */
export function denialsFold(): Fold<Incident[]> {
  const bySubject = new Map<string, Series>();
  return {
    on: {
      tool_result({ at, call, outcome }) {
        if (!call) return;
        if (outcome === "denied") {
          const series = groupIn(bySubject, callSubject(call), () => ({ call, last: at, count: 0 }));
          series.last = at;
          series.count++;
        } else if (bySubject.size > 0 && (outcome === "ok" || outcome === "declined") && call.action.type !== "cell") {
          const done = callSubject(call);
          for (const [subject, series] of bySubject)
            if (redoes(call, done, series.call, subject)) bySubject.delete(subject);
        }
      },
    },
    finish() {
      const [earliest] = bySubject;
      if (!earliest) return [];
      const all = [...bySubject.values()];
      const last = all.reduce(
        (latest, series) => (series.last.entry > latest.entry ? series.last : latest),
        earliest[1].last,
      );
      const count = all.reduce((sum, series) => sum + series.count, 0);
      return [incident("denial", { count, subject: earliest[0] }, spanOf(earliest[1].call.at, last))];
    },
  };
}
