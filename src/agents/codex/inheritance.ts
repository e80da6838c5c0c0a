import { asNumber, asString, asTime, type JsonObject } from "../../core/json.js";

/** A copy is written in one burst; the session's own first record comes after a longer pause than this. */
const BURST_GAP_MS = 250;

function timeOfUuid(id: string | undefined): number | undefined {
  return id && /^[0-9a-f]{8}-[0-9a-f]{4}-7/.test(id)
    ? Number.parseInt(id.slice(0, 13).replace("-", ""), 16)
    : undefined;
}

/** Tells the copy of a parent's history, at the start of a fork's or a subagent's log, from its own records. */
export interface Inheritance {
  /** From the log's first `session_meta`. */
  own: { id: string | undefined; forkedAt: number; firstOrdinal: number | undefined } | undefined;
  copying: boolean;
  copyHasTurnIds: boolean;
  previousTime: number | null;
}

export function newInheritance(): Inheritance {
  return { own: undefined, copying: false, copyHasTurnIds: false, previousTime: null };
}

export function isInherited(state: Inheritance, record: JsonObject, payload: JsonObject, time: number | null): boolean {
  const pause = time !== null && state.previousTime !== null ? time - state.previousTime : 0;
  state.previousTime = time;
  if (record.type === "session_meta") {
    const id = asString(payload.id);
    const forkedAt = timeOfUuid(id) ?? asTime(payload.timestamp) ?? 0;
    state.own ??= { id, forkedAt, firstOrdinal: asNumber(payload.subagent_history_start_ordinal) };
    state.copying = id !== state.own.id;
    return state.copying;
  }
  const firstOwn = state.own?.firstOrdinal;
  const ordinal = asNumber(record.ordinal);
  if (firstOwn !== undefined && ordinal !== undefined) return ordinal < firstOwn;
  state.copying &&= copyGoesOn(state, payload, time, pause);
  return state.copying;
}

/** Older forks do not mark the end of the copy. A turn's id holds its time, which says whose turn it was. */
function copyGoesOn(state: Inheritance, payload: JsonObject, time: number | null, pause: number): boolean {
  const forkedAt = state.own?.forkedAt ?? 0;
  const turnStartedAt = payload.type === "task_started" ? timeOfUuid(asString(payload.turn_id)) : undefined;
  if (turnStartedAt !== undefined) {
    state.copyHasTurnIds = true;
    return turnStartedAt < forkedAt;
  }
  return state.copyHasTurnIds || (time !== null && time < forkedAt) || pause < BURST_GAP_MS;
}
