import { asNumber, asObject, asString, asTime, type JsonObject } from "../../core/json.js";

/** A copy is written in one burst; the session's own first record comes after a longer pause than this. */
const BURST_GAP_MS = 250;

function timeOfUuid(id: string | undefined): number | undefined {
  return id && /^[0-9a-f]{8}-[0-9a-f]{4}-7/.test(id)
    ? Number.parseInt(id.slice(0, 13).replace("-", ""), 16)
    : undefined;
}

/** Tells the copy of a parent's history, at the start of a fork's or a subagent's log, from its own records. */
export class Inheritance {
  #meta: JsonObject | undefined;
  #copying = false;
  #copyHasTurnIds = false;
  #previousTime: number | null = null;

  isInherited(record: JsonObject, payload: JsonObject, time: number | null): boolean {
    const pause = time !== null && this.#previousTime !== null ? time - this.#previousTime : 0;
    this.#previousTime = time;
    if (record.type === "session_meta") {
      this.#meta ??= payload;
      this.#copying = payload.id !== this.#meta.id;
      return this.#copying;
    }
    const firstOwn = asNumber(this.#meta?.subagent_history_start_ordinal);
    const ordinal = asNumber(record.ordinal);
    if (firstOwn !== undefined && ordinal !== undefined) return ordinal < firstOwn;
    if (this.#copying) this.#copying = this.#copyGoesOn(payload, time, pause);
    return this.#copying;
  }

  /** Older forks do not mark the end of the copy. A turn's id holds its time, which says whose turn it was. */
  #copyGoesOn(payload: JsonObject, time: number | null, pause: number): boolean {
    const meta = asObject(this.#meta);
    const forkedAt = timeOfUuid(asString(meta.id)) ?? asTime(meta.timestamp) ?? 0;
    const turnStartedAt = payload.type === "task_started" ? timeOfUuid(asString(payload.turn_id)) : undefined;
    if (turnStartedAt !== undefined) {
      this.#copyHasTurnIds = true;
      return turnStartedAt < forkedAt;
    }
    return this.#copyHasTurnIds || (time !== null && time < forkedAt) || pause < BURST_GAP_MS;
  }
}
