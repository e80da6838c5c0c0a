import type { EventOf, Position, ToolResult } from "../core/event.js";
import type { Result } from "../core/work.js";
import { summaryOf } from "./check-output.js";
import { tellCheck } from "./checks.js";
import { isCheckKind } from "./purpose.js";
import type { Awaited, Work } from "./state.js";

/** Checks, commits and pushes whose result comes later: from a background job, a log file or the user's own shell. */

const MOST_AWAITED = 50;

/** What `Awaited.call` holds for a command that the user ran. */
export const USER_SHELL = "user shell";

export function expectResult({ state }: Work, awaited: Awaited): void {
  state.awaited = [...state.awaited.slice(1 - MOST_AWAITED), awaited];
}

function settle(work: Work, awaited: Awaited, result: Result | undefined, at: Position, output = ""): void {
  const { deed } = awaited;
  if (result === undefined || result === "unknown" || result === deed.result) return;
  awaited.deed = { ...deed, at, result };
  if ("act" in awaited.deed) work.tell(awaited.deed);
  else tellCheck(work, { ...awaited.deed, output });
}

const shownIn = ({ gate, isOnlyCheck }: Awaited, output: string): Result | undefined =>
  summaryOf(gate, output, isOnlyCheck && isCheckKind(gate));

/** A job may be logged before its call has a result, so the id is kept until the call is awaited. */
export function onJobStart({ state }: Work, { jobId, callId = jobId }: EventOf<"job_start">): void {
  state.latestJob = { jobId, callId };
  for (const awaited of state.awaited) if (awaited.call === callId) awaited.jobId = jobId;
}

export function onJobEnd(work: Work, { at, jobId, status }: EventOf<"job_end">): void {
  for (const awaited of work.state.awaited.filter((one) => one.jobId === jobId))
    settle(
      work,
      awaited,
      status === "completed" ? awaited.ifZero : status === "failed" ? awaited.ifNotZero : undefined,
      at,
    );
}

/** `named` are the keys of the files that the call names, and `words` its command or path. */
export function onOutput(work: Work, { at, ofJob, text }: ToolResult, named: readonly string[], words: string): void {
  for (const awaited of work.state.awaited) {
    const { jobId, logs, deed } = awaited;
    // A job's id may be a small number, which any command could hold.
    const isOfJob = jobId !== undefined && (jobId === ofJob || words.includes(`${jobId}.output`));
    const isOpen = deed.result === "unknown";
    if (isOpen && (isOfJob || logs.some((key) => named.includes(key))))
      settle(work, awaited, shownIn(awaited, text), at, text);
  }
}

export function onUserOutput(work: Work, { at, text, exitCode }: EventOf<"user_shell_output">): void {
  const { state } = work;
  const own = state.awaited.filter(({ call }) => call === USER_SHELL);
  state.awaited = state.awaited.filter((awaited) => !own.includes(awaited));
  for (const awaited of own) {
    const byStatus = exitCode === undefined ? "unknown" : exitCode === 0 ? awaited.ifZero : awaited.ifNotZero;
    settle(work, awaited, byStatus === "unknown" ? shownIn(awaited, text) : byStatus, at, text);
  }
}
