import type { Detail, JobStatus, ToolCall } from "../../core/event.js";
import { type Recent, recall, remember } from "../../util/recent.js";

export interface Job {
  jobId: string;
  childId?: string;
  ended: boolean;
  /** The exit code that a log gave before the result that shows it. */
  exitCode?: number;
  /** When a delegate last showed progress, and the longest time between two such signs. */
  progress?: { time: number; quietMs: number };
}

function exitReason(status: JobStatus, exitCode: number | undefined): string {
  if (exitCode === undefined || status === "stopped" || status === "cancelled") return status;
  return exitCode === 0 ? "exit_zero" : "exit_nonzero";
}

/** Background commands and delegates. A job is found by its id, by its call's, or by any other name that it was given. */
export class Jobs {
  readonly #byName: Recent<string, Job>;
  readonly #report: (detail: Detail) => void;

  constructor(byName: Recent<string, Job>, report: (detail: Detail) => void) {
    this.#byName = byName;
    this.#report = report;
  }

  find(name: unknown): Job | undefined {
    return typeof name === "string" || typeof name === "number" ? recall(this.#byName, String(name)) : undefined;
  }

  alias(job: Job | undefined, name: string | undefined): void {
    if (job && name) remember(this.#byName, name, job);
  }

  /** A call whose action is not a command starts a delegate. */
  start(jobId: string, { id: callId, action }: Partial<ToolCall>): Job {
    const job = { jobId, ended: false };
    for (const name of [jobId, callId]) this.alias(job, name);
    const command = action?.type === "shell" ? action.command : undefined;
    this.#report({ kind: "job_start", jobId, type: command === undefined ? "delegate" : "shell", callId, command });
    return job;
  }

  linkChild(job: Job | undefined, childId: string | undefined, callId: string | undefined): void {
    if (!job || !childId) return;
    job.childId = childId;
    this.#report({ kind: "child_link", childId, callId });
  }

  /** Only the first news of a job's end counts. */
  end(job: Job | undefined, stated: JobStatus | undefined, exitCode?: number, reason?: string): void {
    if (!job || job.ended || !stated) return;
    job.ended = true;
    const status = stated === "completed" && exitCode ? "failed" : stated;
    const { jobId, childId } = job;
    this.#report({ kind: "job_end", jobId, status, reason: reason ?? exitReason(status, exitCode), exitCode, childId });
  }
}
