import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { elapsedMs, type Incident, incident, spanOf } from "../../core/incident.js";

/** The longest series of compactions with no work between them. */
export function compactionsFold(): Fold<Incident[]> {
  let series: { first: Position; last: Position; count: number } | undefined;
  let longest = series;
  const end = (): void => {
    series = undefined;
  };
  return {
    on: {
      compaction({ at, trigger }) {
        if (trigger === "manual") return;
        series = { first: series?.first ?? at, last: at, count: (series?.count ?? 0) + 1 };
        if (series.count > (longest?.count ?? 1)) longest = series;
      },
      tool_result: end,
      run_start: end,
    },
    finish() {
      if (!longest) return [];
      const { first, last, count } = longest;
      const loss = {
        responses: [[first.response, last.response - 1] as [number, number]],
        wallMs: elapsedMs(first, last),
      };
      return [incident("compaction", { in_a_row: count }, spanOf(first, last), { loss })];
    },
  };
}
