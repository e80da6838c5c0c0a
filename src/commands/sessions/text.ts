import { failureLines, fieldLines, unreadableLines } from "../../terminal/fields.js";
import { paintSeverity } from "../../terminal/finding.js";
import { clip, oneLine, wrap } from "../../terminal/layout.js";
import { movedLines } from "../../terminal/scope.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatBytes, plural } from "../../util/format.js";
import type { SessionRow, Sessions } from "./row.js";

export const NO_SESSIONS = "(no sessions match)";

export const toTheSecond = (time: string | null): string | null => time?.replace(/\.\d+/, "") ?? null;

function entryLines(row: SessionRow, style: Style): string[] {
  const { title, worst_finding: worst, workspace } = row;
  const place = [toTheSecond(row.last_activity), workspace && abbreviateHome(workspace, style.home)];
  const facts = [
    row.outcome === "none" ? "no outcome" : row.outcome,
    plural(row.turn_count, "response"),
    formatBytes(row.transcript_bytes),
    row.models.join(","),
  ];
  const more = {
    parent: row.parent_session_id,
    delegates: row.delegate_count || undefined,
    observers: row.observer_count || undefined,
    corrupt_lines: row.coverage.corrupt_count || undefined,
  };
  return [
    style.bold(oneLine(row.transcript_ref)),
    ...(title ? [`  ${clip(oneLine(title), style.width - 2)}`] : []),
    ...(worst ? wrap(worst.title, style.width, `  ${paintSeverity(worst.severity, style)}  `) : []),
    ...[place, facts].flatMap((line) => wrap(line.filter(Boolean).join(" · "), style.width, "  ")).map(style.dim),
    ...fieldLines(more, style).map(style.dim),
    ...failureLines(row, style, "  "),
  ];
}

export function renderSessions({ sessions, elided, unreadable, moved_from }: Sessions, style: Style): string[] {
  const count = plural(sessions.length, "session") + (elided > 0 ? `; ${elided} older left out (--limit)` : "");
  const lines = sessions.length > 0 ? [...sessions.flatMap((row) => entryLines(row, style)), "", count] : [NO_SESSIONS];
  return [...lines, ...movedLines(moved_from, style), ...unreadableLines(unreadable, style)];
}
