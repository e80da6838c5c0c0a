import type { Sessions } from "../commands/sessions/row.js";
import { NO_SESSIONS, toTheSecond } from "../commands/sessions/text.js";
import { cells, failureLines, unreadableLines } from "../terminal/fields.js";
import { table } from "../terminal/layout.js";
import type { Style } from "../terminal/style.js";

const COLUMNS = "session_id bucket started last_activity models turns bytes subag parent dele obs outcome".split(" ");

/** One line to a session, in the columns that scripts written for serf-doctor expect. */
export function renderSessionTable({ sessions, unreadable }: Sessions, style: Style): string[] {
  const rows = sessions.map((row) => [
    ...cells([row.session_id, row.bucket || null, toTheSecond(row.started_at), toTheSecond(row.last_activity)]),
    ...cells([row.models.join(",") || null, row.turn_count, row.transcript_bytes, row.is_subagent]),
    ...cells([row.parent_session_id, row.delegate_count, row.observer_count, row.outcome]),
  ]);
  const lines = rows.length > 0 ? [...table([COLUMNS, ...rows]), `sessions=${rows.length}`] : [NO_SESSIONS];
  return [...lines, ...sessions.flatMap((row) => failureLines(row, style)), ...unreadableLines(unreadable, style)];
}
