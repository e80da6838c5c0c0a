import type { EventOf, Position } from "../../core/event.js";
import { commandCases } from "../../figures/call-id.js";
import { commandSubject, stepSubject } from "../../work/names.js";
import type { Step } from "../../work/shell/step.js";
import { stepsOf } from "../../work/shell/steps.js";

const ENDLESS = /\b(?:dev|serve|server|start|watch|preview|up|tunnel|uvicorn|storybook|vite|ngrok)\b/;
const SIGNAL_STATUS = 128;

interface Job {
  subject: string;
  cases: string[];
  /** Where the agent left the job running and fell silent, and where the user next spoke. */
  leftAt?: Position;
  askedAt?: Position;
}

/** The background commands of this turn and the last, by id. */
export type OpenJobs = Map<string, Job>;

const runsUntilStopped = (step: Step): boolean =>
  ENDLESS.test(stepSubject(step)) ||
  step.args.some(
    (arg) => /^(?:--follow|--watch|runserver|http\.server)$/.test(arg) || (arg === "-f" && step.program === "tail"),
  );

export function onJobStart(jobs: OpenJobs, { jobId, command }: EventOf<"job_start">): void {
  if (command && !stepsOf(command).some(runsUntilStopped))
    jobs.set(jobId, { subject: commandSubject(command), cases: commandCases(command) });
}

export function onTurnEnd(jobs: OpenJobs, at: Position): void {
  for (const [id, job] of jobs) {
    if (job.askedAt) jobs.delete(id);
    else job.leftAt = at;
  }
}

export function onPrompt(jobs: OpenJobs, at: Position): void {
  for (const job of jobs.values()) if (job.leftAt) job.askedAt ??= at;
}

/** The wait for a job that was killed as soon as the user came to ask. */
export function onJobEnd(
  jobs: OpenJobs,
  { jobId, status, exitCode = 0 }: EventOf<"job_end">,
): { subject: string; cases: string[]; from: Position; to: Position } | undefined {
  const { subject = "", cases = [], leftAt: from, askedAt: to } = jobs.get(jobId) ?? {};
  jobs.delete(jobId);
  return from && to && (status === "stopped" || exitCode > SIGNAL_STATUS) ? { subject, cases, from, to } : undefined;
}
