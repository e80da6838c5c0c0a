import type { Environment } from "../../core/environment.js";
import type { EventSink, JobStatus, Position } from "../../core/event.js";
import { asArray, asText, asTime } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { measureFiles } from "../../io/files.js";
import type { EventWriter } from "../kit/event-writer.js";
import { DelegateLog } from "./delegate-log.js";
import { optionalText, UNSET_TIME } from "./fields.js";
import type { Delegate, JobRecord, Link, StateFailure } from "./go-schema.js";
import { JobLog } from "./job-log.js";
import { Layout } from "./layout.js";
import { findLinked } from "./store.js";
import { isStrict, newCoverage } from "./strict.js";
import { lostDeliveries } from "./watches.js";

const JOB_STATUSES: readonly JobStatus[] = ["completed", "failed", "cancelled", "stopped", "exhausted"];
const COMMAND_FAILURES = ["command_exited_nonzero", "command_killed"];
const MAX_LOST_IDS = 20;

/** A session's jobs file and its part of the delegates' journal. */
export interface SideFiles {
  layout: Layout;
  jobLog: JobLog;
  delegates: Delegate[];
  diagnostics: string[];
  failures: StateFailure[];
}

let lastJournal: { key: string; journal: DelegateLog } | undefined;

/** Every child of a tree asks for the same journal, so the last one is kept while its file stays as it is. */
function sharedJournal(path: string, strict: boolean): DelegateLog {
  const { stamp } = measureFiles([path]);
  const key = JSON.stringify([path, stamp, strict]);
  if (stamp === undefined || lastJournal?.key !== key)
    lastJournal = { key, journal: new DelegateLog(path, newCoverage(strict)) };
  return lastJournal.journal;
}

export function readSideFiles(session: Session, reading: CoverageLog, env?: Environment): SideFiles {
  const layout = new Layout(session.path);
  const jobLog = new JobLog(layout.jobs, reading);
  // Damage to a tree's journal is reported once, with its root.
  const journal = layout.ownsDelegates
    ? new DelegateLog(layout.delegates, reading)
    : sharedJournal(layout.delegates, isStrict(reading));
  return {
    layout,
    jobLog,
    delegates: journal.ownedBy(session.id),
    diagnostics: journal.diagnostics,
    failures: layout.era(env) === "evener" ? jobLog.legacyFailures() : [],
  };
}

/** The delegates of either era, in the order in which the Go tool lists them. */
export function delegateLinks({ layout, jobLog, delegates }: SideFiles, env: Environment): Link[] {
  const older = jobLog.sortedDelegates().map((delegate) => {
    return { ...delegate, outcome: delegate.lastJob?.status, note: delegate.disposed ? "disposed" : undefined };
  });
  const newer = delegates.map((delegate) => {
    return { ...delegate, outcome: delegate.latest_outcome?.status, note: delegate.not_resumable_reason };
  });
  return [...older, ...newer].map((delegate) => {
    const session = findLinked(layout, delegate.transcript_ref || delegate.child_session_id, env);
    return {
      session_id: delegate.child_session_id,
      transcript_ref: delegate.transcript_ref || session?.ref,
      agent_type: optionalText(delegate.agent_type),
      status: delegate.phase,
      edge: "delegate",
      last_outcome: delegate.outcome === delegate.phase ? undefined : delegate.outcome,
      note: delegate.note,
      session,
    };
  });
}

export function observerIds(layout: Layout): string[] {
  return asArray(layout.meta.fields.observed_by).map(asText).sort();
}

export function children(parent: Session, env: Environment): Session[] {
  const linked = delegateLinks(readSideFiles(parent, new CoverageLog()), env).flatMap((link) => link.session ?? []);
  const byPath = new Map(linked.map((child) => [child.path, { ...child, parentId: parent.id }]));
  byPath.delete(parent.path);
  return [...byPath.values()];
}

function emitJob(
  job: JobRecord,
  { callId, ...more }: { callId?: string; childId?: string; apart?: boolean },
  at: Position,
  emit: EventSink,
): void {
  const when = (time?: string | null): Position => ({ ...at, time: time === UNSET_TIME ? null : asTime(time) });
  const { job_id: jobId, command, reason = "", exit_code: exitCode } = job;
  const status = COMMAND_FAILURES.includes(job.status) ? "failed" : JOB_STATUSES.find((known) => known === job.status);
  const type = job.type === "delegate" ? "delegate" : "shell";
  emit({ kind: "job_start", at: when(job.started_at), jobId, type, callId, command });
  const outputBytes = job.output_bytes ?? undefined;
  if (status) emit({ kind: "job_end", at: when(job.ended_at), jobId, status, reason, exitCode, outputBytes, ...more });
}

/** A delegate's latest run, as the job that it was in the serf era. */
function latestRun({ delegate_id, phase, run_started_at, latest_outcome }: Delegate): JobRecord {
  const outcome = phase === "running" || phase === "settling" ? undefined : latest_outcome;
  const job = { job_id: delegate_id, type: "delegate", output_bytes: null, started_at: run_started_at };
  return { ...job, status: "running", ...outcome };
}

/** The events of the side files, which follow the conversation. */
export function emitBackground(
  { jobLog, delegates, failures }: SideFiles,
  callOfJob: ReadonlyMap<string, string>,
  { at, emit }: EventWriter,
): void {
  for (const { child_session_id: childId } of [...jobLog.sortedDelegates(), ...delegates])
    emit({ kind: "child_link", at, childId });
  for (const job of jobLog.jobs.values())
    emitJob(
      job,
      { callId: callOfJob.get(job.job_id), childId: jobLog.delegates.get(job.delegate_id ?? "")?.child_session_id },
      at,
      emit,
    );
  for (const delegate of delegates.filter(({ run_started_at }) => run_started_at !== UNSET_TIME))
    emitJob(latestRun(delegate), { childId: delegate.child_session_id, apart: true }, at, emit);
  for (const watch of jobLog.watches()) {
    const lost = lostDeliveries(watch).map((delivery) => delivery.delivery_id);
    emit({
      kind: "watch",
      at,
      watchId: watch.watch_id,
      target: watch.target,
      filter: watch.condition,
      times: jobLog.timesOfWatch(watch.watch_id),
      delivered: watch.delivered,
      runawayDrops: watch.runaway_drops,
      lost: lost.length,
      lostIds: lost.slice(0, MAX_LOST_IDS),
      stillPending: watch.still_pending,
    });
  }
  for (const { code } of failures) emit({ kind: "state_fault", at, fault: "legacy_state", subject: code });
}
