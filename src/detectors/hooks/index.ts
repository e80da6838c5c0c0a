import type { EventOf, Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { commandSubject, shortName } from "../../figures/subject.js";
import { groupIn } from "../kit/strongest.js";

interface Series {
  first: Position;
  last: EventOf<"hook">;
  count: number;
  inRun: number;
  mostInRun: number;
}

/** Where a log has no command for a hook, it gives only the event, perhaps with the tool. */
const isUnnamed = ({ name, event }: EventOf<"hook">): boolean => name === "hook" || name.split(":")[0] === event;

/** Hooks that blocked something or broke. */
export function hooksFold(): Fold<Incident[]> {
  const byHook = new Map<string, Series>();
  return {
    on: {
      hook(hook) {
        if (hook.outcome === "ok") return;
        const fresh = { first: hook.at, last: hook, count: 0, inRun: 0, mostInRun: 0 };
        const series = groupIn(byHook, `${hook.outcome} ${hook.event} ${hook.name}`, () => fresh);
        series.last = hook;
        series.count++;
        series.mostInRun = Math.max(series.mostInRun, ++series.inRun);
      },
      user_input() {
        for (const series of byHook.values()) series.inRun = 0;
      },
    },
    finish: () =>
      [...byHook.values()].map(({ first, last, count, mostInRun }) => {
        const fields = {
          outcome: last.outcome,
          event: shortName(last.event),
          subject: isUnnamed(last) ? null : commandSubject(last.name),
          count,
          most_in_a_turn: mostInRun,
          exit_code: last.exitCode ?? null,
        };
        return incident("hook", fields, spanOf(first, last.at));
      }),
  };
}
