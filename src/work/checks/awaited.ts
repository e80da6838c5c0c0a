import { type EventOf, type Position, pathsOf, type ToolResult } from "../../core/event.js";
import type { Act, Result } from "../../core/work.js";
import { pathIn, pathKey, wholePath } from "../paths.js";
import { isCheckKind, purposeOf } from "../purpose.js";
import type { Step } from "../shell/step.js";
import { stepsOfCall } from "../shell/steps.js";
import type { Awaited, BareRun, Line, Work } from "../state.js";
import { mayBeToBlame, summaryKindOf } from "../step-results.js";
import { summaryOf, tailOf } from "./output.js";
import { tellCheck } from "./runs.js";

/** Checks, commits and pushes whose result comes later: from a background job, a log file or the user's own shell. */

const MOST_AWAITED = 50;
/** Some agents show the first part of the output of a command that goes on running. */
const SHOWS_PROGRESS = /pass|fail|✓|\bok\b/i;

/** What `Awaited.call` holds for a command that the user ran. */
export const USER_SHELL = "user shell";

/** The keys of the files to which a step's output goes, be it through `tee`. */
function logsOf(index: number, { steps, folder }: Line): string[] {
  const pipeline = steps.slice(index, steps.findIndex(({ joiner }, at) => at >= index && joiner !== "|") + 1);
  return pipeline.flatMap((step) => {
    const files = step.program === "tee" ? step.args : step.writes;
    return files.map((word) => pathKey(pathIn(step, word, folder)));
  });
}

/** Keeps a deed without a result, if its line is still running or its output goes to a file. */
export function awaitIfOpen({ state }: Work, deed: BareRun | Act, index: number, line: Line): void {
  const { steps, call, outcome } = line;
  const step = steps[index] as Step;
  const summaryKind = summaryKindOf(step);
  if (!summaryKind || deed.result !== "unknown") return;
  const logs = logsOf(index, line);
  if (outcome !== "running" && logs.length === 0) return;
  const awaited: Awaited = {
    call,
    jobId: state.latestJob?.callId === call ? state.latestJob.jobId : undefined,
    logs,
    summaryKind,
    ifZero: step.decides ? "passed" : "unknown",
    ifNotZero: step.decides && steps.filter(mayBeToBlame).length === 1 ? "failed" : "unknown",
    isOnlyCheck: steps.filter((one) => isCheckKind(purposeOf(one))).length === 1,
    wasRead: outcome === "running" && SHOWS_PROGRESS.test(tailOf(line.output)),
    deed: "act" in deed ? { ...deed, targets: [] } : { ...deed, output: "" },
  };
  state.awaited = [...state.awaited.slice(1 - MOST_AWAITED), awaited];
}

function settle(work: Work, awaited: Awaited, result: Result | undefined, at: Position, output = ""): void {
  const { deed } = awaited;
  if (result === undefined || result === "unknown" || result === deed.result) return;
  awaited.deed = { ...deed, at, result };
  if ("act" in awaited.deed) work.tell(awaited.deed);
  else tellCheck(work, { ...awaited.deed, output });
}

const shownIn = ({ summaryKind, isOnlyCheck }: Awaited, output: string): Result | undefined =>
  summaryOf(summaryKind, output, isOnlyCheck && isCheckKind(summaryKind));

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

/** A later call may show the output: a poll of the job, or a look at a file that it went to. */
export function onOutput(work: Work, { at, call, ofJob, text }: ToolResult, folder: string): void {
  const open = work.state.awaited.filter(({ deed }) => deed.result === "unknown");
  const steps = call && open.some(({ logs }) => logs.length > 0) ? stepsOfCall(call) : undefined;
  const paths = steps && [
    ...pathsOf(call?.action).map((path) => wholePath(path, folder)),
    ...steps.flatMap((step) =>
      purposeOf(step) === "looks"
        ? step.args.filter((arg) => /[./]/.test(arg)).map((arg) => pathIn(step, arg, folder))
        : [],
    ),
  ];
  const named = paths?.map(pathKey) ?? [];
  // A look that shows some check's summary may be at this one's output, by a path that we do not know.
  const unread = open.filter(({ wasRead }) => !wasRead);
  const onlyLooks = unread.length > 0 && call && !stepsOfCall(call).some((step) => isCheckKind(purposeOf(step)));
  if (onlyLooks && summaryOf("all", text)) for (const awaited of unread) awaited.wasRead = true;
  for (const awaited of open)
    if ((ofJob !== undefined && awaited.jobId === ofJob) || awaited.logs.some((key) => named.includes(key))) {
      awaited.wasRead = true;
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
