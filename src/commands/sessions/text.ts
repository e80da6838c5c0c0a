import { failureLines, fieldLines, unreadableLines } from "../../terminal/fields.js";
import { oneLine, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatBytes, plural } from "../../util/format.js";
import type { SessionRow, Sessions } from "./run.js";

export const NO_SESSIONS = "(no sessions match)";

export const toTheSecond = (time: string | null): string | null => time?.replace(/\.\d+/, "") ?? null;

function entryLines(row: SessionRow, style: Style): string[] {
  const facts = [
    toTheSecond(row.last_activity) ?? "",
    row.outcome === "none" ? "no outcome" : row.outcome,
    plural(row.turn_count, "turn"),
    formatBytes(row.transcript_bytes),
  ];
  const more = {
    in: row.workspace && abbreviateHome(row.workspace, style.home),
    models: row.models.join(",") || undefined,
    parent: row.parent_session_id,
    delegates: row.delegate_count || undefined,
    observers: row.observer_count || undefined,
    corrupt_lines: row.coverage.corrupt_count || undefined,
  };
  return [
    style.bold(oneLine(row.transcript_ref)),
    ...wrap(facts.join(" · "), style.width, "  "),
    ...fieldLines(more, style).map(style.dim),
    ...failureLines(row, style, "  "),
  ];
}

export function renderSessions({ sessions, elided, unreadable }: Sessions, style: Style): string[] {
  const count = plural(sessions.length, "session") + (elided > 0 ? `; ${elided} older left out by --limit` : "");
  const lines = sessions.length > 0 ? [...sessions.flatMap((row) => entryLines(row, style)), "", count] : [NO_SESSIONS];
  return [...lines, ...unreadableLines(unreadable, style)];
}
