import { asNumber, asString, type JsonObject } from "../../core/json.js";
import { contentText } from "../kit/content.js";

/** Watches one file for what a single process never writes. */
export interface WriterWatch {
  lastOrdinal: number;
  openCalls: Set<string | undefined>;
  /** Calls that were still open when the next prompt came. Their process should be gone. */
  overtakenCalls: Set<string | undefined>;
  openTurn?: string;
  overtakenTurn?: string;
}

export function newWriterWatch(): WriterWatch {
  return { lastOrdinal: -1, openCalls: new Set(), overtakenCalls: new Set() };
}

export function seesSecondWriter(watch: WriterWatch, record: JsonObject, payload: JsonObject): boolean {
  const ordinal = asNumber(record.ordinal);
  const repeated = ordinal !== undefined && ordinal <= watch.lastOrdinal;
  watch.lastOrdinal = ordinal ?? watch.lastOrdinal;
  return continuesOvertakenWork(watch, payload) || repeated;
}

function continuesOvertakenWork(watch: WriterWatch, payload: JsonObject): boolean {
  switch (payload.type) {
    case "function_call":
    case "custom_tool_call":
      watch.openCalls.add(asString(payload.call_id));
      return false;
    case "function_call_output":
    case "custom_tool_call_output":
      watch.openCalls.delete(asString(payload.call_id));
      // A resume may itself close a dead process's call, as aborted.
      return (
        watch.overtakenCalls.delete(asString(payload.call_id)) &&
        !/\baborted\b/.test(contentText(payload.output).slice(0, 80))
      );
    case "user_message":
      if (watch.openCalls.size > 0) [watch.overtakenCalls, watch.openCalls] = [watch.openCalls, new Set()];
      return false;
    case "task_started":
      [watch.overtakenTurn, watch.openTurn] = [watch.openTurn, asString(payload.turn_id)];
      return false;
    case "task_complete":
    case "turn_aborted":
      if (payload.turn_id === watch.openTurn) watch.openTurn = undefined;
      return (
        payload.type === "task_complete" && watch.overtakenTurn !== undefined && payload.turn_id === watch.overtakenTurn
      );
    default:
      return false;
  }
}
