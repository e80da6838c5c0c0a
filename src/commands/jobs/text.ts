import type { Delegate, JobRecord } from "../../agents/registry.js";
import { coverageLines } from "../../terminal/coverage.js";
import { failureLines, fieldLines, fileHeading, notRecorded } from "../../terminal/fields.js";
import { oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import type { Jobs } from "./run.js";

const stateOf = ({ status, reason }: { status: string; reason?: string }): string =>
  reason && reason !== status ? `${status}: ${reason}` : status;

function heading(text: string, failed: boolean, style: Style): string[] {
  return ["", (failed ? style.red : style.bold)(oneLine(text))];
}

function jobLines(job: JobRecord, style: Style): string[] {
  const groups = [
    {
      type: job.type,
      exit: job.exit_code ?? null,
      output_bytes: job.output_bytes ?? undefined,
      notify: job.terminal_notification_state,
      budget: job.exhaustion_budget,
      limit: job.exhaustion_limit,
    },
    { started: job.started_at, ended: job.ended_at ?? null },
    { command: job.command, task: job.task, description: job.description },
    {
      owner: job.owner_session_id,
      visible: job.visible_to_session_id,
      parent_job: job.parent_job_id,
      delegate: job.delegate_id,
      transcript: job.transcript_ref,
      resumable: job.resumable,
      not_resumable: job.not_resumable_reason,
      disposed: job.disposed,
      output: job.output_path,
    },
  ];
  const title = heading(`job ${job.job_id}  (${stateOf(job)})`, job.status === "failed", style);
  return [...title, ...groups.flatMap((group) => fieldLines(group, style))];
}

function delegateLines(delegate: Delegate, style: Style): string[] {
  const outcome = delegate.latest_outcome;
  const groups = [
    { last_run: outcome && stateOf(outcome), ended: outcome?.ended_at },
    { owner: delegate.owner_session_id, child: delegate.child_session_id, transcript: delegate.transcript_ref },
    {
      task: delegate.task,
      agent_type: delegate.agent_type,
      model: delegate.resolved_model,
      resumable: delegate.resumable,
      not_resumable: delegate.not_resumable_reason,
    },
  ];
  const title = heading(`delegate ${delegate.delegate_id}  (${delegate.phase})`, outcome?.status === "failed", style);
  return [...title, ...groups.flatMap((group) => fieldLines(group, style))];
}

export function renderJobs(result: Jobs, style: Style): string[] {
  const entries = [
    ...result.jobs.flatMap((job) => jobLines(job, style)),
    ...(result.delegates ?? []).flatMap((delegate) => delegateLines(delegate, style)),
  ];
  const none = result.filtered ? `no job matches ${oneLine(result.filtered)}` : "no jobs recorded";
  const lacksOutput = entries.length > 0 && result.coverage.not_recorded.includes("job_output");
  return [
    ...fileHeading(result.session_id, "jobs", result.jobs_path, style),
    ...(entries.length > 0 ? entries : [none]),
    ...failureLines(result, style),
    ...(lacksOutput ? [style.dim(`note: output bytes are ${notRecorded(result.runtime)}`)] : []),
    ...coverageLines(result.coverage, style),
  ];
}
