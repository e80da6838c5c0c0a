import type { ToolCall, ToolResult } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { elapsedMs, type Incident, incident, spanOf } from "../../core/incident.js";
import { errorClassOf } from "../../figures/error-class.js";
import { callSubject, shortName } from "../../figures/subject.js";
import { digest } from "../../util/digest.js";
import { callKey, hasFailed, sameResult } from "../kit/sameness.js";
import { Strongest } from "../kit/strongest.js";

/** How far back a call is looked for. */
const WINDOW = 12;
const KEPT_LOOPS = 30;
const SLEEPS = /\bsleep \d/;

/** A call with its result, and the streak of repeats that it ends. */
interface Try {
  call: ToolCall;
  result: ToolResult;
  /** The file or the command line. */
  target: string | undefined;
  /** Made when first compared: most calls differ from all the recent ones in their target alone. */
  key?: string;
  failed: boolean;
  /** Counts the session's results. */
  number: number;
  streak?: Streak;
}

interface Streak {
  first: Try;
  second: Try;
  last: Try;
  repeats: number;
  /** What was done between one try and the next, other than looking. */
  between: Try[];
  waiting: boolean;
  endedWork: boolean;
}

function keyOf(attempt: Try): string {
  attempt.key ??= callKey(attempt.call);
  return attempt.key;
}

function targetOf({ action }: ToolCall): string | undefined {
  if (action.type === "edit") return action.changes[0]?.path;
  return action.type === "shell" ? action.command : action.type === "read" ? action.path : undefined;
}

function sameCall(a: Try, b: Try): boolean {
  return a.target === b.target && a.call.name === b.call.name && keyOf(a) === keyOf(b);
}

function mayHaveChangedThings({ call, failed }: Try): boolean {
  return !failed && call.action.type !== "read" && call.action.type !== "search";
}

function sameTries(a: readonly Try[], b: readonly Try[]): boolean {
  return (
    a.length === b.length &&
    a.every((one, index) => b[index] && sameCall(one, b[index]) && sameResult(one.result, b[index].result))
  );
}

/** A copy that does not keep earlier streaks alive. */
function detached(attempt: Try): Try {
  return { ...attempt, streak: undefined };
}

function waits({ call: { action }, result }: Try): boolean {
  if (result.outcome === "timeout") return false;
  return action.type === "wait" || (action.type === "shell" && SLEEPS.test(action.command));
}

/** A cycle gives one streak for each of its calls. The strongest speaks for those that run alongside it. */
function mergeCycles(streaks: Streak[]): Incident[] {
  const leaders: { streak: Streak; calls: number }[] = [];
  for (const streak of streaks.toSorted(
    (a, b) => Number(b.last.failed) - Number(a.last.failed) || b.repeats - a.repeats,
  )) {
    const leader = leaders.find(({ streak: { first, last, repeats } }) => {
      return first.number < streak.last.number && streak.first.number < last.number && repeats >= streak.repeats - 1;
    });
    if (!leader) leaders.push({ streak, calls: 1 });
    else {
      leader.calls++;
      leader.streak.endedWork ||= streak.endedWork;
    }
  }
  return leaders.map(({ streak: { first, second, last, repeats, waiting, endedWork }, calls }) => {
    const fields = {
      repeats,
      failing: last.failed,
      calls,
      tool: shortName(last.call.name),
      subject: callSubject(last.call),
      error_class: last.failed ? errorClassOf(last.result.text) : "none",
      waiting,
      ended_work: endedWork,
    };
    return incident("loop", fields, spanOf(first.call.at, last.result.at), {
      identity: digest(keyOf(last).slice(0, 4000)),
      loss: {
        responses: [[second.call.at.response, last.call.at.response]],
        wallMs: elapsedMs(first.result.at, last.result.at),
      },
    });
  });
}

/** Calls, and short cycles of calls, that repeat with the same result within one run. */
export function loopsFold(): Fold<Incident[]> {
  const streaks = new Strongest<Streak>(KEPT_LOOPS, (streak) => streak.repeats + (streak.last.failed ? 2.5 : 0));
  const runningJobs = new Set<string>();
  /** The command that was last left running. */
  let launch: { jobId: string; call: ToolCall } | undefined;
  let recent: Try[] = [];
  let results = 0;
  let cellRanSomething = false;

  function extend(previous: Try, current: Try): void {
    const between = recent.slice(recent.lastIndexOf(previous) + 1).filter(mayHaveChangedThings);
    const waiting = waits(current) || between.some(waits) || (runningJobs.size > 0 && !current.failed);
    if (previous.streak && sameTries(previous.streak.between, between)) {
      current.streak = previous.streak;
      current.streak.last = current;
      current.streak.repeats++;
    } else {
      const first = detached(previous);
      current.streak = {
        first,
        second: current,
        last: current,
        repeats: 2,
        between: between.map(detached),
        waiting,
        endedWork: false,
      };
    }
    if (!streaks.items.includes(current.streak)) streaks.offer(current.streak);
  }

  /** A poll that brings a command's failure stands for that command, whose launch and earlier polls then say nothing. */
  function authorOf(call: ToolCall, failed: boolean): ToolCall {
    if (!launch || !failed || call.action.type !== "wait" || !callKey(call).includes(launch.jobId)) return call;
    const started = launch.call;
    launch = undefined;
    recent = recent.filter((one) => one.call !== started && !(one.result.outcome === "running" && waits(one)));
    return started;
  }

  function endRun(): void {
    const last = recent.at(-1)?.streak;
    if (last) last.endedWork = true;
    recent = [];
  }

  return {
    on: {
      tool_result(result) {
        const { call, outcome } = result;
        if (!call || outcome === "declined" || outcome === "unknown" || call.action.type === "answer") return;
        // What a cell ran has been seen by itself. The cell matters only if it threw, or ran nothing.
        const coveredByNested = call.action.type === "cell" && cellRanSomething && !hasFailed(result);
        cellRanSomething = call.nested;
        if (coveredByNested) return;
        const failed = hasFailed(result);
        const author = authorOf(call, failed);
        const current: Try = {
          call: author,
          result,
          target: targetOf(author),
          key: undefined,
          failed,
          number: results++,
          streak: undefined,
        };
        const mayRepeat = outcome !== "running" && call.action.type !== "ask";
        const previous = mayRepeat ? recent.findLast((earlier) => sameCall(earlier, current)) : undefined;
        if (previous && sameResult(previous.result, result)) extend(previous, current);
        if (recent.push(current) > WINDOW) recent.shift();
      },
      // A job that outlives its request, such as a dev server, is not what later calls wait for.
      user_input() {
        runningJobs.clear();
        recent = [];
      },
      run_end: endRun,
      job_start({ jobId, callId }) {
        runningJobs.add(jobId);
        const call = recent.at(-1)?.call;
        if (call && call.id === callId) launch = { jobId, call };
      },
      job_end: ({ jobId }) => void runningJobs.delete(jobId),
    },
    finish() {
      endRun();
      return mergeCycles(streaks.items);
    },
  };
}
