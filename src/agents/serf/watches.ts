import type { WatchTimes } from "../../core/event.js";
import { asCount, asObject, asText, asTime, type JsonObject } from "../../core/json.js";
import { byText, getOrAdd } from "../../util/collections.js";
import { optionalList, optionalNumber, optionalText } from "./fields.js";
import type { Delivery, JobRecord, Watch } from "./go-schema.js";

const SEND_PREFIX = "watch_send_";
const TERMINALS = new Set(["delivered", "dropped", "evicted"]);
const REQUIRED_FIELDS = ["generation", "owner_session_id", "visible_session_id", "target", "config_hash"];
/** Drops that are no loss, and the fuse's, which are counted on their own. */
const EXPECTED_DROPS = new Set(["watch cleared", "watch replaced", "job manager closed", "runaway"]);

type Registration = Pick<
  Watch,
  | "generation"
  | "owner_session_id"
  | "visible_session_id"
  | "target"
  | "send_to"
  | "condition"
  | "active"
  | "end_reason"
>;

interface Sends {
  pendingLines: number;
  /** By delivery id, in the order in which they were last written. */
  terminals: Map<string, Delivery>;
  /** By key: the highest update that waits, and the highest that has settled. */
  frames: Map<string, { pending?: number; settled?: number }>;
}

function deliveryOf(terminal: string, send: JsonObject): Delivery {
  return {
    delivery_id: asText(send.delivery_id),
    terminal,
    trigger_identity: optionalText(send.trigger_identity),
    trigger_reason: optionalText(send.trigger_reason),
    coalesced_count: optionalNumber(send.coalesced_count),
    diagnostic_reason: optionalText(send.diagnostic_reason),
    self_influence_depth: optionalNumber(send.self_influence_depth),
    end_notice: send.end_notice === true || undefined,
    provenance: send.provenance ?? undefined,
  };
}

function sendFigures(sends: Sends | undefined): Omit<Watch, "watch_id" | keyof Registration> {
  const all = [...(sends?.terminals.values() ?? [])];
  const fired = all.filter((delivery) => !delivery.end_notice);
  const count = (terminal: string): number => fired.filter((delivery) => delivery.terminal === terminal).length;
  const frames = [...(sends?.frames.values() ?? [])];
  const pendingLines = sends?.pendingLines ?? 0;
  return {
    pending_lines: pendingLines,
    distinct_deliveries: fired.length,
    delivered: count("delivered"),
    dropped: count("dropped"),
    evicted: count("evicted"),
    end_notices: all.length - fired.length || undefined,
    still_pending: frames.filter(({ pending = -1, settled = -1 }) => pending > settled).length,
    coalesced: pendingLines > all.length,
    max_self_influence_depth: all.reduce((max, delivery) => Math.max(max, delivery.self_influence_depth ?? 0), 0),
    runaway_drops: fired.filter((d) => d.terminal === "dropped" && d.diagnostic_reason === "runaway").length,
    deliveries: optionalList(all),
  };
}

/** Deliveries that should have arrived and did not. */
export function lostDeliveries(watch: Watch): Delivery[] {
  return (watch.deliveries ?? []).filter(
    ({ terminal, diagnostic_reason = "" }) => terminal !== "delivered" && !EXPECTED_DROPS.has(diagnostic_reason),
  );
}

/** Folds the `watch_*` events of a jobs file, which must come in `seq` order. */
export class WatchLedger {
  readonly #registered = new Map<string, Registration>();
  readonly #sends = new Map<string, Sends>();
  /** By the watch's id. The Go tool's schema has no place for them. */
  readonly times = new Map<string, WatchTimes>();

  apply(kind: string, event: JsonObject): void {
    const id = asText(event.watch_id);
    const watch = asObject(event.watch);
    const known = this.#registered.get(id);
    this.#noteTime(kind, event);
    if (kind.startsWith(SEND_PREFIX)) this.#send(kind.slice(SEND_PREFIX.length), asObject(event.watch_send));
    else if (kind === "watch_registered" && id !== "" && REQUIRED_FIELDS.every((field) => asText(watch[field]))) {
      this.#registered.set(id, {
        generation: asText(watch.generation),
        owner_session_id: asText(watch.owner_session_id),
        visible_session_id: asText(watch.visible_session_id),
        target: asText(watch.target),
        send_to: optionalText(watch.send_to),
        condition: optionalText(watch.condition),
        active: true,
      });
    } else if (kind === "watch_cleared" && known && known.generation === watch.generation) {
      known.active = false;
      known.end_reason = optionalText(watch.end_reason);
    }
  }

  list(jobs: ReadonlyMap<string, JobRecord>): Watch[] {
    const settled = [...this.#sends].filter(([, sends]) => sends.terminals.size > 0).map(([id]) => id);
    const watches = [...new Set([...this.#registered.keys(), ...settled])].map((id): Watch => {
      const registration = this.#registered.get(id) ?? { active: false };
      const job = jobs.get(registration.target ?? "");
      const missing = (!job && registration.target?.startsWith("job_")) || undefined;
      const figures = sendFigures(this.#sends.get(id));
      return { watch_id: id, ...registration, target_job: job, target_job_missing: missing, ...figures };
    });
    return watches.sort(byText((watch) => watch.watch_id));
  }

  #noteTime(kind: string, event: JsonObject): void {
    const id = asText(event.watch_id) || asText(asObject(asObject(event.watch_send).key).watch_id);
    const time = asTime(event.ts) ?? undefined;
    const times = getOrAdd(this.times, id, (): WatchTimes => ({}));
    if (kind === "watch_registered") Object.assign(times, { set: time, cleared: undefined });
    else if (kind === "watch_cleared") times.cleared = time;
    else if (kind === `${SEND_PREFIX}dropped`) times.firstDropped ??= time;
    else if (kind === `${SEND_PREFIX}delivered`)
      Object.assign(times, { firstSent: times.firstSent ?? time, lastSent: time });
  }

  #send(state: string, send: JsonObject): void {
    const key = asObject(send.key);
    const id = asText(key.watch_id);
    if (id === "" || (state !== "pending" && !TERMINALS.has(state))) return;
    const sends: Sends = this.#sends.get(id) ?? { pendingLines: 0, terminals: new Map(), frames: new Map() };
    this.#sends.set(id, sends);
    const fields = Object.entries(key).filter(([, value]) => optionalText(value));
    const keyText = JSON.stringify(fields.sort(byText(([name]) => name)));
    const frame = sends.frames.get(keyText) ?? {};
    sends.frames.set(keyText, frame);
    const side = state === "pending" ? "pending" : "settled";
    frame[side] = Math.max(frame[side] ?? 0, asCount(send.update_seq));
    if (state === "pending") sends.pendingLines++;
    else {
      const identity = optionalText(send.delivery_id) ?? `${keyText}#${asCount(send.update_seq)}`;
      sends.terminals.delete(identity);
      sends.terminals.set(identity, deliveryOf(state, send));
    }
  }
}
