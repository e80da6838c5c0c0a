import type { Detector } from "../../core/detector.js";
import type { Position } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { elapsedMs, spanOf } from "../../core/place.js";

const COMPACTION = incidentKind("compaction", { in_a_row: [3, "automatic compactions with no tool result between"] });

interface Series {
  first: Position;
  last: Position;
  count: number;
}

interface State {
  current?: Series;
  longest?: Series;
}

function endSeries(state: State): void {
  state.current = undefined;
}

/** The longest series of compactions with no work between them. */
export const compactions: Detector<State> = {
  name: "compactions",
  incidents: [COMPACTION],
  categories: { context_overflow: { part: "model" } },
  fold: {
    start: () => ({ current: undefined }),
    on: {
      compaction(state, { at, trigger }) {
        if (trigger === "manual") return;
        state.current = { first: state.current?.first ?? at, last: at, count: (state.current?.count ?? 0) + 1 };
        if (state.current.count > (state.longest?.count ?? 1)) state.longest = state.current;
      },
      tool_result: endSeries,
      turn_start: endSeries,
    },
    finish({ longest }) {
      if (!longest) return [];
      const { first, last, count } = longest;
      return [
        COMPACTION.create({ in_a_row: count }, spanOf(first, last), {
          loss: { responses: [[first.response, last.response - 1]], wallMs: elapsedMs(first, last) },
        }),
      ];
    },
  },
};
