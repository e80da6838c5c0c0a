import { notRecorded, unreadableLines } from "../../terminal/fields.js";
import { oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { TurnIds } from "./run.js";

export function renderTurnIds(result: TurnIds, style: Style): string[] {
  const { state_base, sessions, not_recorded_by: others } = result;
  const unscanned = others.length > 0 ? [`turn ids are ${notRecorded(others.join(", "))}`] : [];
  if (state_base === null) return unscanned;
  const carriers = sessions.length > 0 ? plural(sessions.length, "session has", "sessions have") : "no session has";
  return [
    `scanned ${plural(result.sessions_scanned, "session")} under ${oneLine(state_base)}`,
    `${carriers} a turn id that is reserved for entry indexes`,
    ...sessions.flatMap(({ transcript_ref, transcript_path, reserved_turns }) => [
      `  · ${oneLine(transcript_ref)}`,
      style.dim(`    ${oneLine(transcript_path)}`),
      ...reserved_turns.map(({ turn_id, entry_index, kind }) =>
        oneLine(`    ${turn_id}  entry ${entry_index}  ${kind}`),
      ),
    ]),
    ...unreadableLines(result.unreadable, style),
    ...unscanned.map(style.dim),
  ];
}
