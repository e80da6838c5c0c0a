import { sumWaste } from "../../../core/cost.js";
import { groupBy } from "../../../util/collections.js";
import type { CauseLine, FleetLine, FleetReport } from "../data.js";
import { sum } from "./parts.js";

/** What came of the causes in some of the sessions. */

/** Undefined if the cause did not come in these rows. */
export function causeIn<Line extends CauseLine>(
  cause: Line,
  rows: ReadonlySet<number>,
  { sessions }: FleetReport,
): Line | undefined {
  const parts = cause.parts.filter(({ row }) => rows.has(row));
  if (parts.length === 0) return undefined;
  if (parts.length === cause.parts.length) return cause;
  const byProject = [...groupBy(parts, ({ row }) => sessions[row]?.project)];
  const dates = parts.flatMap(({ last_seen }) => last_seen ?? []);
  return {
    ...cause,
    times: sum(parts.map(({ times }) => times)),
    times_at_severity: sum(parts.map(({ times_at_severity }) => times_at_severity)),
    sessions: sum(parts.map((part) => part.sessions)),
    waste: sumWaste(parts.map(({ waste }) => waste)),
    workspaces: byProject.sort(([, a], [, b]) => b.length - a.length).flatMap(([project]) => project ?? []),
    last_seen: dates.sort().at(-1) ?? null,
    // The trend was judged over all sessions.
    trend: null,
  };
}

/** The cause of the most troubles in these sessions. */
export function mainCause(
  lines: readonly FleetLine[],
  { causes, sessions }: FleetReport,
): { cause: CauseLine; troubles: number } | undefined {
  const refs = new Set(lines.map(({ ref }) => ref));
  const counted = causes.map((cause) => {
    const parts = cause.parts.filter(({ row }) => refs.has(sessions[row]?.ref ?? ""));
    return { cause, troubles: sum(parts.map(({ troubles }) => troubles)) };
  });
  return counted.filter(({ troubles }) => troubles > 0).sort((a, b) => b.troubles - a.troubles)[0];
}
