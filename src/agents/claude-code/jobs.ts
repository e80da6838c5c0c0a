import { argumentsOf, type JobStatus, type Outcome, type ToolCall } from "../../core/event.js";
import { asString, type JsonObject, own } from "../../core/json.js";
import { newRecent, type Recent, recall, remember } from "../../util/recent.js";
import type { EventWriter } from "../kit/event-writer.js";
import { exitReason } from "../kit/jobs.js";
import { tag } from "./prompts.js";
import { CHILD_PREFIX } from "./store.js";

const MAX_OPEN_JOBS = 1000;
const END_STATUSES: Record<string, JobStatus> = {
  completed: "completed",
  failed: "failed",
  killed: "stopped",
  stopped: "stopped",
  cancelled: "cancelled",
};

interface Job {
  jobId: string;
  childId?: string;
  ended: boolean;
  /** When a delegate last showed progress, and the longest time between two such signs. */
  progress?: { time: number; quietMs: number };
}

const CHILD_DIED = /^\s*(?:Prompt is too long|API Error\b|You've hit your [\w ]{0,30}limit)/;
const CHILD_LACKED_TOOLS =
  /^[^\n]{0,120}(?:\bI need \w+ (?:tool )?(?:access|permissions?)\b|\bpermissions? (?:to [^.\n]{1,60})?(?:was|were|has been|is) (?:auto-)?denied)/i;
const MAX_FAILURE_LENGTH = 1000;

/** A child that died at once, or could not use its tools, is still marked as completed. Only its short answer tells. */
export function showsChildFailed(answer: string): boolean {
  return answer.length < MAX_FAILURE_LENGTH && (CHILD_DIED.test(answer) || CHILD_LACKED_TOOLS.test(answer));
}

/** Each job, under both its task id and the id of the call that started it. */
export type JobsState = Recent<string, Job>;

export const newJobsState = (): JobsState => newRecent(MAX_OPEN_JOBS);

/** Background commands and subagents. Each returns success at once; its real end comes later, as text. */
export class Jobs {
  readonly #out: EventWriter;
  readonly #jobs: JobsState;

  constructor(jobs: JobsState, out: EventWriter) {
    this.#jobs = jobs;
    this.#out = out;
  }

  onCall(call: ToolCall): void {
    if (call.action.type !== "delegate") return;
    remember(this.#jobs, call.id, { jobId: call.id, ended: false });
    this.#out.emit({ kind: "job_start", at: call.at, jobId: call.id, type: "delegate", callId: call.id });
  }

  onProgress(callId: string, time: number | null): void {
    const job = recall(this.#jobs, callId);
    if (!job || time === null) return;
    const last = job.progress ?? { time, quietMs: 0 };
    job.progress = { time: Math.max(time, last.time), quietMs: Math.max(last.quietMs, time - last.time) };
  }

  /** The longest time for which a delegate showed no progress, up to now. */
  quietMs(callId: string): number | undefined {
    const progress = recall(this.#jobs, callId)?.progress;
    return progress && Math.max(progress.quietMs, (this.#out.state.time ?? 0) - progress.time);
  }

  /** `details` is the record's `toolUseResult`. */
  onResult(call: ToolCall, outcome: Outcome, text: string, details: JsonObject): void {
    const taskId = asString(details.backgroundTaskId);
    if (call.action.type === "delegate") this.#onDelegateResult(call, outcome, text, details);
    else if (call.action.type === "shell" && taskId) {
      const job = { jobId: taskId, ended: false };
      for (const key of [taskId, call.id]) remember(this.#jobs, key, job);
      const { command } = call.action;
      this.#out.emit({ kind: "job_start", at: this.#out.at, jobId: taskId, type: "shell", callId: call.id, command });
    } else if (outcome === "ok" && /^(?:BashOutput|TaskOutput|KillShell|KillBash|TaskStop)$/.test(call.name)) {
      const input = argumentsOf(call);
      const job = recall(this.#jobs, asString(input.task_id ?? input.bash_id ?? input.shell_id) ?? "");
      this.#end(job, call.action.type === "wait" ? tag(text, "status") : "killed", tag(text, "exit_code"));
    }
  }

  onNotification(text: string): void {
    const job = recall(this.#jobs, tag(text, "tool-use-id") ?? "") ?? recall(this.#jobs, tag(text, "task-id") ?? "");
    const exitCode = job?.childId ? undefined : /exit code (-?\d+)\)?$/.exec(tag(text, "summary") ?? "")?.[1];
    const status = tag(text, "status");
    this.#end(job, status === "completed" && showsChildFailed(tag(text, "result") ?? "") ? "failed" : status, exitCode);
  }

  #onDelegateResult(call: ToolCall, outcome: Outcome, text: string, details: JsonObject): void {
    const job = recall(this.#jobs, call.id);
    const agentId = asString(details.agentId) ?? /with to: '(\w+)'/.exec(text)?.[1];
    if (job && agentId) {
      job.childId = CHILD_PREFIX + agentId;
      remember(this.#jobs, agentId, job);
      this.#out.emit({ kind: "child_link", at: this.#out.at, childId: job.childId, callId: call.id });
    }
    const workflowId = asString(details.taskId);
    if (job && workflowId) remember(this.#jobs, workflowId, job);
    if (outcome === "running") return;
    // A call with bad arguments never started a child: it is a tool error, and no failed delegate.
    const childFailed = outcome === "error" && !text.startsWith("<tool_use_error>") && !text.startsWith("Agent type ");
    this.#end(job, outcome === "ok" ? "completed" : childFailed ? "failed" : "cancelled");
  }

  #end(job: Job | undefined, word: string | undefined, exitText?: string): void {
    const stated = own(END_STATUSES, word ?? "");
    if (!job || job.ended || !stated) return;
    job.ended = true;
    const exitCode = exitText && /^-?\d+$/.test(exitText) ? Number(exitText) : undefined;
    const status = stated === "completed" && exitCode ? "failed" : stated;
    const { jobId, childId } = job;
    this.#out.emit({
      kind: "job_end",
      at: this.#out.at,
      jobId,
      status,
      reason: exitReason(status, exitCode),
      exitCode,
      childId,
    });
  }
}
