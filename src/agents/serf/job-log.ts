import type { WatchTimes } from "../../core/event.js";
import { asCount, asNumber, asObject, asString, asText, type JsonObject } from "../../core/json.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { readRecords } from "../../io/records.js";
import { byText } from "../../util/collections.js";
import { addTo } from "../../util/tally.js";
import { optionalNumber, optionalText, UNSET_TIME } from "./fields.js";
import type { Delegate, JobRecord, StateFailure, Watch } from "./go-schema.js";
import { WatchLedger } from "./watches.js";

const SKIM = { omit: ["watch_send.frame", "watch_send.message"] };
const KNOWN_KINDS = /^(?:job|watch|delegate)_/;
const STOPPED = new Set(["stopped", "cancelled"]);

/** A delegate of the serf era, which lives in its parent's jobs file. */
export type JobDelegate = Pick<
  Delegate,
  "child_session_id" | "transcript_ref" | "agent_type" | "phase" | "resumable" | "not_resumable_reason"
> & { disposed?: boolean; lastJob?: JobRecord };

/** The state that the events of a jobs file lead to. */
export class JobLog {
  readonly jobs = new Map<string, JobRecord>();
  readonly delegates = new Map<string, JobDelegate>();
  readonly #watches = new WatchLedger();
  /** By job, once it has finished. */
  readonly #terminalGenerations = new Map<string, string>();

  constructor(path: string, reading: CoverageLog) {
    const events: JsonObject[] = [];
    reading.sideFile(() =>
      readRecords(path, reading, { newlineCommits: true, skim: SKIM }, (event) => events.push(event)),
    );
    for (const event of events.sort((a, b) => asCount(a.seq) - asCount(b.seq))) {
      const kind = asText(event.kind);
      if (!KNOWN_KINDS.test(kind)) addTo(reading.unknownKinds, `jobs: ${kind || "(no kind)"}`);
      else if (kind.startsWith("watch_")) this.#watches.apply(kind, event);
      else if (kind.startsWith("delegate_")) this.#applyToDelegate(kind, event);
      else if (kind === "job_started") this.#start(event);
      else this.#applyToJob(kind, event);
    }
  }

  timesOfWatch(id: string): WatchTimes {
    return this.#watches.times.get(id) ?? {};
  }

  watches(): Watch[] {
    return this.#watches.list(this.jobs);
  }

  /** What evener refuses to resume. In a store of the serf era, the same records are normal. */
  legacyFailures(): StateFailure[] {
    const isDelegate = (id = ""): boolean => this.jobs.get(id.replace(/^job:/, ""))?.type === "delegate";
    const jobs = [...this.jobs.keys()].filter((id) => isDelegate(id)).sort();
    if (jobs.length === 0) return [];
    const watches = this.watches().flatMap((watch) => (isDelegate(watch.target) ? [watch.watch_id] : []));
    const failures = [{ code: "legacy_delegate_state", detail: `jobs of type delegate: ${jobs.join(", ")}` }];
    if (watches.length === 0) return failures;
    return [...failures, { code: "legacy_delegate_watch_state", detail: `watches on them: ${watches.join(", ")}` }];
  }

  sortedDelegates(): JobDelegate[] {
    return [...this.delegates.values()].sort(byText((delegate) => delegate.child_session_id));
  }

  #start(event: JsonObject): void {
    const id = asText(event.job_id);
    if (id === "" || this.#terminalGenerations.has(id)) return;
    const job: JobRecord = {
      job_id: id,
      type: optionalText(event.type),
      status: "running",
      output_bytes: 0,
      started_at: asString(event.started_at) ?? UNSET_TIME,
      command: optionalText(event.command),
      task: optionalText(event.task),
      description: optionalText(event.description),
      owner_session_id: optionalText(event.owner_session_id),
      visible_to_session_id: optionalText(event.visible_to_session_id),
      parent_job_id: optionalText(event.parent_job_id),
      delegate_id: optionalText(event.delegate_id),
      transcript_ref: optionalText(event.transcript_ref),
      output_path: optionalText(event.output_path),
      terminal_notification_state: "not_armed",
    };
    this.jobs.set(id, job);
    const delegate = this.delegates.get(job.delegate_id ?? "");
    if (delegate) Object.assign(delegate, { phase: "running", lastJob: job });
  }

  #applyToJob(kind: string, event: JsonObject): void {
    const job = this.jobs.get(asText(event.job_id));
    if (!job) return;
    const generation = this.#terminalGenerations.get(job.job_id);
    if (kind === "job_session_assigned") this.#assignSession(job, event);
    else if (kind === "job_finished" && generation === undefined) this.#finish(job, event);
    else if (kind.startsWith("job_notification_") && generation === asText(event.terminal_generation)) {
      const [from, to] = [job.terminal_notification_state, kind.slice("job_notification_".length)];
      const advances = to === "pending" ? from === "not_armed" : from !== "delivered";
      if (advances) job.terminal_notification_state = to;
    }
  }

  #assignSession(job: JobRecord, event: JsonObject): void {
    for (const holder of [job, this.delegates.get(job.delegate_id ?? "")]) {
      if (!holder) continue;
      holder.transcript_ref = optionalText(event.transcript_ref) ?? holder.transcript_ref;
      if (typeof event.resumable !== "boolean") continue;
      holder.resumable = event.resumable;
      holder.not_resumable_reason = optionalText(event.not_resumable_reason);
    }
  }

  #finish(job: JobRecord, event: JsonObject): void {
    this.#terminalGenerations.set(job.job_id, asText(event.terminal_generation));
    job.status = asText(event.status);
    job.reason = optionalText(event.reason);
    job.exit_code = asNumber(event.exit_code);
    job.output_bytes = asCount(event.output_bytes);
    job.ended_at = asString(event.ended_at);
    job.exhaustion_budget = optionalText(event.exhaustion_budget);
    job.exhaustion_limit = optionalNumber(event.exhaustion_limit);
    job.resumable = typeof event.resumable === "boolean" ? event.resumable : undefined;
    const delegate = this.delegates.get(job.delegate_id ?? "");
    if (delegate?.lastJob !== job) return;
    delegate.phase = STOPPED.has(job.status) ? "stopped" : delegate.resumable ? "idle" : "not_resumable";
  }

  #applyToDelegate(kind: string, event: JsonObject): void {
    const id = asText(event.delegate_id);
    const delegate = this.delegates.get(id);
    const created = asObject(event.delegate);
    if (kind === "delegate_created") {
      this.delegates.set(id, {
        child_session_id: asText(created.child_session_id),
        transcript_ref: asText(created.transcript_ref),
        agent_type: asText(created.agent_type),
        phase: "idle",
        resumable: created.resumable === true,
      });
    } else if (kind === "delegate_stop_gate_closed" && delegate?.phase === "running") delegate.phase = "stopped";
    else if (kind === "delegate_disposed") {
      if (delegate) delegate.disposed = true;
      for (const job of this.jobs.values()) if (job.delegate_id === id) job.disposed = true;
    }
  }
}
