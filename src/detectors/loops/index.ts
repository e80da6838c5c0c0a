import type { Detector } from "../../core/detector.js";
import type { ToolResult } from "../../core/event.js";
import { hasFailed } from "../../work/failure.js";
import { type Examples, examplesIn, keepExample } from "../kit/examples.js";
import { callKey } from "../kit/sameness.js";
import { LOOP, loopsAmong, type Streak } from "./streaks.js";
import { sameCall, sameResult, sameTries, sealTry, type Try, tryOf } from "./tries.js";

/** How far back a call is looked for. */
const WINDOW = 12;
/** A turn with more streaks than this settles those that have ended, without waiting for its own end. */
const MAX_UNSETTLED = 200;
/** Longer loops are all of one sort. */
const LONG_LOOP = 10;

interface Slot {
  attempt: Try;
  number: number;
  /** The streak that this try ends. */
  streak?: Streak;
}

interface State {
  recent: Slot[];
  tries: number;
  unsettled: Streak[];
  loops: Examples;
  runningJobs: Set<string>;
  /** The command that was last left running. */
  launch?: { jobId: string; attempt: Try };
  cellRanSomething: boolean;
}

function settle(state: State, streaks: readonly Streak[]): void {
  for (const loop of loopsAmong(streaks)) {
    const { failing, waiting, repeats } = loop.fields;
    keepExample(state.loops, `${failing} ${waiting} ${Math.min(Number(repeats), LONG_LOOP)}`, loop);
  }
}

function extend(state: State, previous: Slot, current: Slot): void {
  const { attempt, number } = current;
  const between = state.recent
    .slice(state.recent.lastIndexOf(previous) + 1)
    .flatMap((slot) => (slot.attempt.mayHaveChangedThings ? slot.attempt : []));
  if (previous.streak && sameTries(previous.streak.between, between)) {
    current.streak = Object.assign(previous.streak, {
      last: attempt,
      to: number,
      repeats: previous.streak.repeats + 1,
    });
    return;
  }
  current.streak = {
    first: previous.attempt,
    secondResponse: attempt.calledAt.response,
    last: attempt,
    from: previous.number,
    to: number,
    repeats: 2,
    between,
    waiting: attempt.waits || between.some(({ waits }) => waits) || (state.runningJobs.size > 0 && !attempt.failed),
    endedWork: false,
  };
  if (state.unsettled.push(current.streak) <= MAX_UNSETTLED) return;
  const hasEnded = ({ to }: Streak): boolean => to < (state.recent[0]?.number ?? number);
  settle(state, state.unsettled.filter(hasEnded));
  state.unsettled = state.unsettled.filter((streak) => !hasEnded(streak));
}

/** When a poll reports that a background command failed, that counts as a try of the command, not of the poll. */
function asTryOfLaunch(state: State, poll: Try, started: Try): Try {
  state.launch = undefined;
  state.recent = state.recent.filter(({ attempt }) => attempt !== started && !(attempt.stillRunning && attempt.waits));
  const { result, answeredAt } = poll;
  return { ...started, result, answeredAt, failed: true, mayHaveChangedThings: false, stillRunning: false };
}

function onResult(state: State, result: ToolResult): void {
  const { call, outcome } = result;
  if (
    !call ||
    outcome === "declined" ||
    outcome === "skipped" ||
    outcome === "unknown" ||
    call.action.type === "answer"
  )
    return;
  const failed = hasFailed(result);
  // The calls of a cell have been seen one by one. The cell itself matters only if it threw, or ran nothing.
  const coveredByNested = call.action.type === "cell" && state.cellRanSomething && !failed;
  state.cellRanSomething = call.nested;
  if (coveredByNested) return;

  const { launch } = state;
  const own = tryOf(call, result, failed);
  const endsLaunch = launch && failed && call.action.type === "wait" && callKey(call).includes(launch.jobId);
  const attempt = endsLaunch ? asTryOfLaunch(state, own, launch.attempt) : own;
  const current: Slot = { attempt, number: state.tries++, streak: undefined };
  const mayRepeat = outcome !== "running" && call.action.type !== "ask";
  const previous = mayRepeat ? state.recent.findLast((slot) => sameCall(slot.attempt, attempt)) : undefined;
  if (previous && sameResult(previous.attempt, attempt)) extend(state, previous, current);
  if (state.recent.push(current) > WINDOW) state.recent.shift();
}

function startAfresh(state: State): void {
  if (state.unsettled.length > 0) settle(state, state.unsettled.splice(0));
  state.recent = [];
}

function endRun(state: State): void {
  const last = state.recent.at(-1)?.streak;
  if (last) last.endedWork = true;
  startAfresh(state);
}

/** Calls, and short cycles of calls, that repeat with the same result within one run. */
export const loops: Detector<State> = {
  name: "loops",
  incidents: [LOOP],
  categories: {
    error_loop: {
      part: "tools",
      isLoop: true,
      hook: {
        when: "result",
        from: "medium",
        toModel:
          "The same call has now failed several times with the same error. Do not repeat it. Read the error and remove its cause, take another way, or tell the user what blocks you.",
      },
    },
    call_loop: {
      part: "tools",
      isLoop: true,
      hook: {
        when: "result",
        from: "low",
        toModel: "The same call has now given the same result several times. Act on that result, or take another way.",
      },
    },
  },
  fold: {
    start: () => ({
      recent: [],
      tries: 0,
      unsettled: [],
      loops: new Map(),
      runningJobs: new Set(),
      cellRanSomething: false,
    }),
    on: {
      tool_result: onResult,
      // A job that outlives its request, such as a dev server, is not what later calls wait for.
      user_input(state) {
        state.runningJobs.clear();
        startAfresh(state);
      },
      run_end: endRun,
      job_start(state, { jobId, callId }) {
        state.runningJobs.add(jobId);
        const attempt = state.recent.at(-1)?.attempt;
        if (attempt && attempt.callId === callId) state.launch = { jobId, attempt };
      },
      job_end: ({ runningJobs }, { jobId }) => void runningJobs.delete(jobId),
    },
    seal({ recent, unsettled, launch }) {
      for (const { attempt } of launch ? [...recent, launch] : recent) sealTry(attempt);
      for (const { first, last, between } of unsettled) [first, last, ...between].forEach(sealTry);
    },
    finish(state) {
      endRun(state);
      return examplesIn(state.loops);
    },
  },
};
