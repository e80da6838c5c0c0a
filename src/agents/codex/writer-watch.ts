import { asNumber, asString, type JsonObject } from "../../core/json.js";
import { contentText } from "../kit/content.js";

const MAX_OPEN_CALLS = 1000;

/** Watches one file for what a single process never writes. */
export class WriterWatch {
  #lastOrdinal = -1;
  #openCalls = new Set<unknown>();
  /** Calls that were still open when the next prompt came. Their process should be gone. */
  #overtakenCalls = new Set<unknown>();
  #openTurn: string | undefined;
  #overtakenTurn: string | undefined;

  seesSecondWriter(record: JsonObject, payload: JsonObject): boolean {
    const ordinal = asNumber(record.ordinal);
    const repeated = ordinal !== undefined && ordinal <= this.#lastOrdinal;
    this.#lastOrdinal = ordinal ?? this.#lastOrdinal;
    return this.#continuesOvertakenWork(payload) || repeated;
  }

  #continuesOvertakenWork(payload: JsonObject): boolean {
    switch (payload.type) {
      case "function_call":
      case "custom_tool_call":
        if (this.#openCalls.size < MAX_OPEN_CALLS) this.#openCalls.add(payload.call_id);
        return false;
      case "function_call_output":
      case "custom_tool_call_output":
        this.#openCalls.delete(payload.call_id);
        // A resume may itself close a dead process's call, as aborted.
        return (
          this.#overtakenCalls.delete(payload.call_id) && !/\baborted\b/.test(contentText(payload.output).slice(0, 80))
        );
      case "user_message":
        if (this.#openCalls.size > 0) [this.#overtakenCalls, this.#openCalls] = [this.#openCalls, new Set()];
        return false;
      case "task_started":
        [this.#overtakenTurn, this.#openTurn] = [this.#openTurn, asString(payload.turn_id)];
        return false;
      case "task_complete":
      case "turn_aborted":
        if (payload.turn_id === this.#openTurn) this.#openTurn = undefined;
        return (
          payload.type === "task_complete" &&
          this.#overtakenTurn !== undefined &&
          payload.turn_id === this.#overtakenTurn
        );
      default:
        return false;
    }
  }
}
