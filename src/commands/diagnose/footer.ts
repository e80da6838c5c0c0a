import type { Topic } from "../../core/coverage.js";
import type { Unreadable } from "../../core/session.js";
import { droppedNotes, missingSubagentNotes } from "../../terminal/coverage.js";
import { wrap } from "../../terminal/layout.js";
import { describeScope, movedLines, notReadLines } from "../../terminal/scope.js";
import { createStyle, type Style } from "../../terminal/style.js";
import { abbreviateHome, formatBytes, formatCount, plural } from "../../util/format.js";
import type { Diagnosis } from "./run.js";

/** The gaps in a log that can hide a problem. */
const BLIND_SPOTS: Partial<Record<Topic, string>> = {
  tool_calls: "tool calls",
  prompts: "prompts",
  tokens: "token use",
  provider_errors: "provider errors",
  retries: "retries",
  hook_failures: "failed hooks",
};

export function footer(diagnosis: Diagnosis, style: Style, unreadableShown?: number): string[] {
  const { totals, baseline, dropped, filtered_out } = diagnosis;
  const unreadable = allUnreadable(diagnosis);
  const agents = totals.runtimes.map(({ title, sessions }) => `${formatCount(sessions)} ${title}`).join(", ");
  const size = `${plural(totals.records, "record")}, ${formatBytes(totals.bytes)}`;
  const unknown = totals.unknown_records > 0 ? `; ${formatCount(totals.unknown_records)} of unknown kind` : "";
  const blindSpots = totals.runtimes.flatMap(({ title, sessions, not_recorded }) => {
    const topics = Object.entries(not_recorded).flatMap(([topic, count]) => {
      const name = BLIND_SPOTS[topic as Topic];
      return name ? `${name}${count < sessions ? ` (${plural(count, "session")})` : ""}` : [];
    });
    return topics.length > 0 ? `${title} did not record ${topics.join(", ")}.` : [];
  });
  const scope = diagnosis.examples ? "the bundled examples" : describeScope(diagnosis.scope, totals.sessions, style);
  const read = totals.sessions > 0 ? `Read ${agents} (${size}${unknown}): ${scope}.` : `Scope: ${scope}.`;
  const notes = [
    ...(baseline.hidden > 0 ? [`The baseline hides ${plural(baseline.hidden, "known finding")}.`] : []),
    ...(baseline.written ? [`Wrote the baseline ${abbreviateHome(baseline.written, style.home)}.`] : []),
    ...(filtered_out ? [`The filter hides ${plural(filtered_out, "finding")}.`] : []),
  ];
  const gaps = [...missingSubagentNotes(totals.missing_subagents), ...blindSpots, ...droppedNotes(dropped)];
  return [
    ...notes.flatMap((note) => wrap(note, style.width)),
    ...movedLines(diagnosis.moved_from, style),
    ...notReadLines(unreadable, style, unreadableShown),
    ...wrap([read, ...gaps].join(" "), style.width).map(style.dim),
  ];
}

/** What was read and what was not, as one line without colour. */
export function closingNotes(diagnosis: Diagnosis): string {
  return footer(diagnosis, createStyle({ color: false, width: Infinity, home: "" }))
    .join(" ")
    .replace(/\s+/g, " ");
}

/** Logs, folders and runbooks, and then the files beside a log. */
export const allUnreadable = ({ unreadable, unreadable_side_files = [] }: Diagnosis): Unreadable[] => [
  ...unreadable,
  ...unreadable_side_files,
];
