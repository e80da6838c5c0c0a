import { asString, asTime, type JsonObject } from "../../core/json.js";

/** What shows that a log starts with a copy of another's records. A fork may have any of three signs, or none. */
export interface CopiedHistory {
  /** When the first prompt was queued, if the log has that record before any response. An older response is a copy. */
  queuedAt?: number | null;
  /** The session id and time of the last response. Some versions leave the original's id on the copies. */
  last?: { sessionId: string | undefined; time: number | null };
  /** The time of the last response that is known to be a copy. */
  until?: number;
}

export function noteCopies(state: CopiedHistory, record: JsonObject): void {
  if (record.type === "queue-operation" && !state.last) state.queuedAt ??= asTime(record.timestamp);
  if (record.type !== "assistant") return;
  const [sessionId, time] = [asString(record.sessionId), asTime(record.timestamp)];
  if (state.last && state.last.sessionId !== sessionId) state.until = state.last.time ?? state.until;
  if (time !== null && (record.forkedFrom !== undefined || time < (state.queuedAt ?? 0))) state.until = time;
  state.last = { sessionId, time };
}
