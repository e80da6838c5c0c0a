import { asNumber, asObject, type JsonObject } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";
import { optionalNumber } from "./fields.js";

/** Entries that are for people alone, and never reach the model. `COMMUNICATE` repeats the arguments of a call. */

const MARKS = ["TURN_COMPLETION", "TURN_REOPEN", "COMMUNICATE", "NOTICE"];

export const isMark = (kind: string): boolean => MARKS.includes(kind);

export function applyMark(out: EventWriter, turn: JsonObject): void {
  const notice = asObject(turn.notice);
  if (turn.kind === "TURN_COMPLETION") {
    const { status, duration_ms } = asObject(turn.completion);
    out.endRun(status === "completed" || status === "failed" ? status : "cancelled", asNumber(duration_ms));
  } else if (notice.kind === "turn_limit") {
    const { max_turns, max_tool_rounds_per_input } = asObject(notice.turn_limit);
    out.limitReached("turns", optionalNumber(max_tool_rounds_per_input) ?? optionalNumber(max_turns));
  }
}
