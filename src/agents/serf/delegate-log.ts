import { asArray, asCount, asObject, asString, asText, isObject, type JsonObject } from "../../core/json.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { RecordReader } from "../../io/records.js";
import { byText } from "../../util/collections.js";
import { optionalText, UNSET_TIME } from "./fields.js";
import type { Delegate } from "./go-schema.js";
import { isStrict } from "./strict.js";

const PREFIX = "delegate_";
const STOPPED_PACKET = { kind: "terminal_error", message: "stopped by parent" };

const restingPhase = (delegate: Delegate): string => (delegate.resumable ? "idle" : "closed");

function created(id: string, descriptor: JsonObject): Delegate {
  return {
    delegate_id: id,
    owner_session_id: asText(descriptor.owner_session_id),
    visible_session_id: optionalText(descriptor.visible_session_id),
    parent_delegate_id: optionalText(descriptor.parent_delegate_id),
    child_session_id: asText(descriptor.child_session_id),
    transcript_ref: asText(descriptor.transcript_ref),
    task: asText(descriptor.task),
    description: optionalText(descriptor.description),
    agent_type: asText(descriptor.agent_type),
    requested_model: optionalText(descriptor.requested_model),
    resolved_profile_id: optionalText(descriptor.resolved_profile_id),
    resolved_model: optionalText(descriptor.resolved_model),
    reasoning_effort: optionalText(asObject(descriptor.config).reasoning_effort),
    phase: descriptor.resumable === true ? "idle" : "closed",
    resumable: descriptor.resumable === true,
    run_started_at: UNSET_TIME,
    latest_activity_at: UNSET_TIME,
  };
}

/** The state that the evener era's journal of a whole tree leads to. */
export class DelegateLog {
  readonly diagnostics: string[] = [];
  readonly #delegates = new Map<string, Delegate>();
  readonly #preparedPackets = new Map<string, unknown>();
  /** The delegates that each open stop request covers, by its `seq`. */
  readonly #stops = new Map<number, Delegate[]>();
  #seq = 0;

  constructor(path: string, reading: CoverageLog) {
    reading.sideFile(() => {
      const reader = new RecordReader(path, reading, { newlineCommits: true });
      try {
        this.#read(reader, isStrict(reading));
      } finally {
        reader.close();
      }
    });
  }

  ownedBy(sessionId: string): Delegate[] {
    const owned = [...this.#delegates.values()].filter((delegate) => delegate.owner_session_id === sessionId);
    return owned.sort(byText((delegate) => delegate.delegate_id));
  }

  #read(reader: RecordReader, strict: boolean): void {
    for (let batch = reader.next(); batch; batch = reader.next()) {
      const isHeader = reader.line.number === 1;
      if (isHeader && batch.version !== 1) reader.reject("not the header of a version 1 journal");
      else if (!isHeader && !Array.isArray(batch.events)) reader.reject("not a batch of events");
      for (const event of asArray(batch.events).map(asObject)) {
        if (strict && event.seq !== ++this.#seq) reader.reject(`event ${this.#seq} is missing`);
        this.#apply(asText(event.kind).slice(PREFIX.length), event);
      }
    }
    if (reader.line.offset < reader.line.bytesRead)
      this.diagnostics.push("delegate_journal_torn_tail: ignored unterminated trailing batch");
  }

  #apply(kind: string, event: JsonObject): void {
    const id = asText(event.delegate_id);
    const detail = asObject(event[kind]);
    const delegate = this.#delegates.get(id);
    if (kind === "created") this.#delegates.set(id, created(id, asObject(detail.descriptor)));
    else if (kind === "subtree_stop_requested") this.#stop(optionalText(detail.target_delegate_id) ?? id, event);
    else if (kind === "subtree_stop_completed") {
      for (const member of this.#stops.get(asCount(detail.request_seq)) ?? []) member.phase = restingPhase(member);
    } else if (delegate) this.#advance(delegate, kind, detail);
  }

  #advance(delegate: Delegate, kind: string, detail: JsonObject): void {
    if (kind === "run_started") {
      delegate.phase = "running";
      delegate.run_started_at = asString(detail.started_at) ?? UNSET_TIME;
      delegate.latest_activity_at = delegate.run_started_at;
    } else if (kind === "terminal_prepared") {
      if (delegate.phase !== "stopping") delegate.phase = "settling";
      this.#preparedPackets.set(delegate.delegate_id, detail.packet);
    } else if (kind === "run_finished") this.#finish(delegate, detail);
    else if (kind === "resumability_closed") {
      delegate.resumable = false;
      delegate.not_resumable_reason = optionalText(detail.reason);
      if (delegate.phase === "idle") delegate.phase = "closed";
    }
  }

  #finish(delegate: Delegate, detail: JsonObject): void {
    const outcome = asObject(detail.outcome);
    const stopping = delegate.phase === "stopping";
    const packet = isObject(detail.packet) ? detail.packet : this.#preparedPackets.get(delegate.delegate_id);
    this.#preparedPackets.delete(delegate.delegate_id);
    delegate.latest_outcome = {
      ...outcome,
      status: stopping ? "stopped" : asText(outcome.status),
      reason: stopping ? "stopped_by_parent" : optionalText(outcome.reason),
      ended_at: asString(outcome.ended_at),
    };
    delegate.latest_packet = stopping ? STOPPED_PACKET : (packet ?? delegate.latest_packet);
    delegate.latest_activity_at = asString(outcome.ended_at) ?? delegate.latest_activity_at;
    delegate.phase = restingPhase(delegate);
  }

  #stop(targetId: string, event: JsonObject): void {
    const ids = new Set([targetId]);
    const members: Delegate[] = [];
    // A parent is created before its children, so one pass finds all descendants.
    for (const delegate of this.#delegates.values()) {
      if (!ids.has(delegate.delegate_id) && !ids.has(delegate.parent_delegate_id ?? "")) continue;
      ids.add(delegate.delegate_id);
      members.push(delegate);
      delegate.phase = "stopping";
    }
    this.#stops.set(asCount(event.seq), members);
  }
}
