import type { Counts } from "../core/coverage.js";
import { argumentsOf, type ToolCall } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { sameJson } from "../core/json.js";
import { forget, newRecent, recall, remember } from "../util/recent.js";
import { addTo, countsOf, newTally, type Tally } from "../util/tally.js";
import { errorClassOf } from "./error-class.js";

const MAX_OPEN_CALLS = 500;
const MAX_TOOLS_WITH_ERRORS = 2000;

interface IdenticalRun {
  /** "" if there was no call. */
  tool: string;
  length: number;
  all_errors: boolean;
  /** The transcript entries of its first and last call. */
  first_entry: number;
  last_entry: number;
}

/** The last two figures need the topic `result_tool`, and `zero_output_terminal` needs `job_output`. */
export interface Health {
  tool_calls: Counts;
  /** By tool, then by class. */
  tool_errors: Record<string, Counts>;
  longest_identical_run: IdenticalRun;
  truncation_warnings: number;
  steering: Counts;
  jobs: { by_terminal_reason: Counts; zero_output_terminal: number };
  stale_notifications: number;
  user_corrections: number;
}

interface Run {
  first: ToolCall;
  lastEntry: number;
  length: number;
  errors: number;
}

function sameCall(a: ToolCall, b: ToolCall): boolean {
  if (a.name !== b.name) return false;
  return a.rawInput !== undefined ? a.rawInput === b.rawInput : sameJson(a.input, b.input);
}

/** The first of the longest runs of neighbouring calls with one name and the same arguments. */
function identicalRunFold(): Fold<IdenticalRun> {
  const runOfCall = newRecent<string, Run>(MAX_OPEN_CALLS);
  let current: Run | undefined;
  let longest: Run | undefined;
  return {
    on: {
      tool_call(call) {
        if (!current || !sameCall(current.first, call)) current = { first: call, lastEntry: 0, length: 0, errors: 0 };
        current.lastEntry = call.at.entry;
        if (++current.length > (longest?.length ?? 0)) longest = current;
        remember(runOfCall, call.id, current);
      },
      tool_result({ callId, isError }) {
        const run = recall(runOfCall, callId);
        forget(runOfCall, callId);
        if (run && isError) run.errors++;
      },
    },
    finish: () => ({
      tool: longest?.first.name ?? "",
      length: longest?.length ?? 0,
      all_errors: longest !== undefined && longest.errors >= longest.length,
      first_entry: longest?.first.at.entry ?? 0,
      last_entry: longest?.lastEntry ?? 0,
    }),
  };
}

/** The figures of `transcript --health`. Calls that a code cell made are left out. */
export function healthFold(): Fold<Health> {
  const runs = identicalRunFold();
  const [calls, steering, jobReasons] = [newTally(), newTally(), newTally()];
  const errors = new Map<string, Tally>();
  let truncations = 0;
  let silentJobs = 0;
  /** What has arrived since the agent last declared its work done. */
  let sinceDone: { turns: number; notifications: number } | undefined;

  function countError(tool: string, text: string): void {
    const name = errors.has(tool) || errors.size < MAX_TOOLS_WITH_ERRORS ? tool : "(other)";
    const classes = errors.get(name) ?? newTally();
    errors.set(name, classes);
    addTo(classes, errorClassOf(text));
  }

  return {
    on: {
      tool_call(call) {
        if (call.nested) return;
        addTo(calls, call.name);
        runs.on.tool_call?.(call);
        if (call.action.type === "answer" && argumentsOf(call).end_turn === true)
          sinceDone = { turns: 0, notifications: 0 };
      },
      tool_result(result) {
        if (result.call?.nested) return;
        runs.on.tool_result?.(result);
        if (result.isError) countError(result.name, result.text);
        if (result.truncated) truncations++;
      },
      user_input() {
        if (sinceDone) sinceDone.turns++;
      },
      notice({ steering: kind }) {
        if (kind === undefined) return;
        addTo(steering, kind);
        if (sinceDone) sinceDone.turns++;
        if (sinceDone && kind === "notification") sinceDone.notifications++;
      },
      job_end({ reason, outputBytes, apart }) {
        if (apart) return;
        if (reason !== "") addTo(jobReasons, reason);
        if (outputBytes === 0) silentJobs++;
      },
    },
    finish: () => ({
      tool_calls: countsOf(calls),
      tool_errors: Object.fromEntries([...errors].map(([tool, classes]) => [tool, countsOf(classes)])),
      longest_identical_run: runs.finish(),
      truncation_warnings: truncations,
      steering: countsOf(steering),
      jobs: { by_terminal_reason: countsOf(jobReasons), zero_output_terminal: silentJobs },
      stale_notifications: sinceDone?.notifications ?? 0,
      user_corrections: sinceDone?.turns ?? 0,
    }),
  };
}
