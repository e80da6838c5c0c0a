import type { Counts, Coverage } from "../core/coverage.js";
import { formatCount, plural } from "../util/format.js";
import { sumOf } from "../util/tally.js";
import { wrap } from "./layout.js";
import { notRead } from "./scope.js";
import type { Style } from "./style.js";

/** A sentence on what the bounds on memory left out, if they left out anything. */
export function droppedNotes(dropped: Counts = {}): string[] {
  const counts = Object.entries(dropped).map(([name, count]) => `${formatCount(count)} ${name.replaceAll("_", " ")}`);
  return counts.length > 0 ? [`Dropped to bound memory: ${counts.join(", ")}.`] : [];
}

/** A sentence on the subagents whose logs are gone, if there are any. */
export const missingSubagentNotes = (count: number): string[] =>
  count > 0 ? [`No log was found for ${plural(count, "subagent")}, whose work is in no figure.`] : [];

/** What a reading missed, for the foot of a result. Nothing if it missed nothing. */
export function coverageLines(coverage: Coverage, style: Style): string[] {
  const notes = coverage.corrupt_lines.map(
    ({ path, line, offset, cause }) => `line ${line} (byte ${formatCount(offset)}) was not read, ${cause}: ${path}`,
  );
  const unlisted = coverage.corrupt_count - coverage.corrupt_lines.length;
  if (unlisted > 0) notes.push(`${plural(unlisted, "more line")} could not be read`);
  for (const one of coverage.unreadable)
    notes.push(one.outrun_by ? notRead(one, style.home) : `${one.path} was not read: ${one.error}`);
  const unknown = sumOf(coverage.unknown_kinds);
  if (unknown > 0) {
    notes.push(
      `${plural(unknown, "record")} of unknown kind: ${Object.keys(coverage.unknown_kinds).slice(0, 8).join(", ")}`,
    );
  }
  if (coverage.not_recorded.includes("prompts"))
    notes.push("it holds no prompt, as a run's output and a sanitized export do not");
  if (coverage.not_recorded.includes("tool_calls")) notes.push("it holds no tool calls but those that were refused");
  notes.push(...droppedNotes(coverage.dropped));
  if (coverage.torn_tail) notes.push("the last line is incomplete, as in a log that is still being written");
  return notes.flatMap((note) => wrap(note, style.width, "note: ")).map(style.dim);
}
