import type { DiagnosedSession } from "../../core/facts.js";
import type { Unreadable } from "../../core/session.js";
import { totalsOf } from "../../diagnosis/summary.js";
import { droppedNotes, missingSubagentNotes } from "../../terminal/coverage.js";
import { notRead } from "../../terminal/scope.js";
import { formatBytes, formatTokens, plural } from "../../util/format.js";
import { mergedCounts } from "../../util/tally.js";
import type { Report } from "./data.js";

const UNREADABLE_SHOWN = 10;
/** The topics that the page shows something of. */
const SHOWN_TOPICS = ["tokens", "cache", "timestamps", "provider_errors", "retries", "hook_failures"] as const;

export function coverageOf(
  members: readonly DiagnosedSession[],
  unreadable: readonly Unreadable[],
  home: string,
  warnings: readonly string[] = [],
): Pick<Report, "coverage" | "partial"> {
  const { records, bytes, sessions, unknown_records, corrupt_lines, missing_subagents, runtimes } = totalsOf(members);
  const failures = [...unreadable, ...members.flatMap(({ facts }) => facts.coverage.unreadable)];
  const gaps = runtimes.flatMap(({ title, not_recorded }) => {
    const topics = SHOWN_TOPICS.filter((topic) => not_recorded[topic]).map((topic) => topic.replace("_", " "));
    return topics.length > 0 ? `Not recorded by ${title}, or by some of its versions: ${topics.join(", ")}.` : [];
  });
  const unrecorded = members.reduce((sum, { facts }) => sum + facts.profile.cacheUnrecordedTokens, 0);
  const coverage = [
    `Read ${plural(records, "record")} (${formatBytes(bytes)}) in ${plural(sessions, "log")}.`,
    ...(unknown_records > 0 ? [`Not understood: ${plural(unknown_records, "record")}.`] : []),
    ...(corrupt_lines > 0 ? [`Skipped ${plural(corrupt_lines, "corrupt line")}.`] : []),
    ...missingSubagentNotes(missing_subagents),
    ...droppedNotes(mergedCounts(members.map(({ facts }) => facts.coverage.dropped ?? {}))),
    ...gaps,
    ...(unrecorded > 0
      ? [`${formatTokens(unrecorded)} prompt tokens have no cache counts, and are priced as uncached.`]
      : []),
    ...warnings.map((warning) => `Warning: ${home.length > 1 ? warning.replace(home, "~") : warning}`),
    ...failures.slice(0, UNREADABLE_SHOWN).map((one) => notRead(one, home)),
    ...(failures.length > UNREADABLE_SHOWN ? [`In all, ${plural(failures.length, "file")} could not be read.`] : []),
  ];
  return { coverage, partial: failures.length + corrupt_lines > 0 };
}
