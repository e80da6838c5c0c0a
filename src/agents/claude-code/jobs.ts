import { argumentsOf, type JobStatus, type Outcome, type ToolCall } from "../../core/event.js";
import { asNumber, asString, type JsonObject, own } from "../../core/json.js";
import { tag } from "../kit/content.js";
import type { Job, Jobs } from "../kit/jobs.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { CHILD_PREFIX } from "./store.js";

/** Background commands and subagents. Each returns success at once; its real end comes later, as text. */

export const NOTIFICATION = "<task-notification>";
const END_STATUSES: Record<string, JobStatus> = {
  completed: "completed",
  failed: "failed",
  killed: "stopped",
  stopped: "stopped",
  cancelled: "cancelled",
};
const STOPS_A_JOB = new Set(["KillShell", "KillBash", "TaskStop"]);
const OUTPUT_FILE = /\btasks[/\\](\w+)\.output\b/g;
const WRITES_TO = /Output is being written to: (\S{1,500}\.output)/;
const CHILD_DIED = /^\s*(?:Prompt is too long|API Error\b|You've hit your [\w ]{0,30}limit)/;
const CHILD_LACKED_TOOLS =
  /^[^\n]{0,120}(?:\bI need \w+ (?:tool )?(?:access|permissions?)\b|\bpermissions? (?:to [^.\n]{1,60})?(?:was|were|has been|is) (?:auto-)?denied)/i;
/** A call that the CLI turned down is a tool error, and no failed delegate. */
const NO_CHILD_STARTED = /^(?:<tool_use_error>|Agent type |Cannot |No transcript found|\S+ is temporarily unavailable)/;
const API_FAILURE = / terminated early due to an API error: (.*)/;
const MAX_FAILURE_LENGTH = 1000;

/** A child that died at once, or could not use its tools, is still marked as completed. Only its short answer tells. */
export function showsChildFailed(answer: string): boolean {
  return answer.length < MAX_FAILURE_LENGTH && (CHILD_DIED.test(answer) || CHILD_LACKED_TOOLS.test(answer));
}

/** The class of the provider's error in a child's last words, or `denied` if it could not use its tools. */
function causeOfDeath(words: string): string | undefined {
  if (CHILD_LACKED_TOOLS.test(words)) return "denied";
  const known = classifyProviderError(words.slice(0, MAX_FAILURE_LENGTH)).class;
  return known === "other" || known === "cancelled" ? undefined : known;
}

export function noteProgress(job: Job | undefined, time: number | null): void {
  if (!job || time === null) return;
  const last = job.progress ?? { time, quietMs: 0 };
  job.progress = { time: Math.max(time, last.time), quietMs: Math.max(last.quietMs, time - last.time) };
}

/** The longest time for which a delegate showed no progress, up to `now`. */
export function quietMsOf(job: Job | undefined, now: number | null): number | undefined {
  return job?.progress && Math.max(job.progress.quietMs, (now ?? 0) - job.progress.time);
}

function jobNamedBy(call: ToolCall, jobs: Jobs): Job | undefined {
  const { task_id, bash_id, shell_id } = argumentsOf(call);
  return jobs.find(task_id ?? bash_id ?? shell_id);
}

/** The job that a call polls, or whose output file is the only one that it reads. */
export function jobShownBy(call: ToolCall, jobs: Jobs): Job | undefined {
  const { action } = call;
  if (action.type === "wait") return jobNamedBy(call, jobs);
  const text = action.type === "read" ? action.path : action.type === "shell" ? action.command : "";
  if (!text.includes(".output")) return undefined;
  const [id, other] = new Set([...text.matchAll(OUTPUT_FILE)].map(([, name]) => name));
  return other === undefined ? jobs.find(id ?? text) : undefined;
}

function followDelegate(callId: string, outcome: Outcome, text: string, details: JsonObject, jobs: Jobs): void {
  const job = jobs.find(callId);
  const agentId = asString(details.agentId) ?? /with to: '(\w+)'/.exec(text)?.[1];
  jobs.linkChild(job, agentId && CHILD_PREFIX + agentId, callId);
  for (const name of [agentId, asString(details.taskId)]) jobs.alias(job, name);
  if (outcome === "running") return;
  const childFailed = outcome === "error" && !NO_CHILD_STARTED.test(text);
  if (childFailed) jobs.end(job, "failed", undefined, causeOfDeath(text));
  else jobs.end(job, outcome === "ok" ? "completed" : "cancelled");
}

/** Starts or ends the job that a result tells of. `details` is the record's `toolUseResult`. */
export function followJobs(call: ToolCall, outcome: Outcome, text: string, details: JsonObject, jobs: Jobs): void {
  const taskId = asString(details.backgroundTaskId);
  if (call.action.type === "delegate") followDelegate(call.id, outcome, text, details, jobs);
  else if (call.action.type === "shell" && taskId) {
    jobs.start(taskId, call);
    jobs.alias(jobs.find(taskId), WRITES_TO.exec(text)?.[1]);
  } else if (outcome === "ok" && (call.action.type === "wait" || STOPS_A_JOB.has(call.name))) {
    const status = call.action.type === "wait" ? own(END_STATUSES, tag(text, "status") ?? "") : "stopped";
    jobs.end(jobNamedBy(call, jobs), status, asNumber(tag(text, "exit_code")));
  }
}

/** Ends the job that a `<task-notification>` names. */
export function endNotifiedJob(text: string, jobs: Jobs): void {
  const job = jobs.find(tag(text, "tool-use-id")) ?? jobs.find(tag(text, "task-id"));
  const exitCode = job?.childId ? undefined : /exit code (-?\d+)\)?$/.exec(tag(text, "summary") ?? "")?.[1];
  const status = own(END_STATUSES, tag(text, "status") ?? "");
  const answer = tag(text, "result") ?? "";
  if (status === "completed" && showsChildFailed(answer)) jobs.end(job, "failed", undefined, causeOfDeath(answer));
  else jobs.end(job, status, asNumber(exitCode), causeOfDeath(API_FAILURE.exec(tag(text, "summary") ?? "")?.[1] ?? ""));
}
