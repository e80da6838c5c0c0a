import { argumentsOf } from "../core/event.js";
import type { Health } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { redactedData } from "../privacy/gate.js";
import { getOrAdd } from "../util/collections.js";
import { addTo, countsOf, newTally, type Tally } from "../util/tally.js";
import { fabricationIn } from "../work/fabrication.js";
import { errorClassOf } from "./error-class.js";
import { addCall, addResult, type IdenticalRuns, longestRun, sealRuns } from "./identical-runs.js";

interface State {
  runs: IdenticalRuns;
  calls: Tally;
  errorsByTool: Map<string, Tally>;
  steering: Tally;
  jobReasons: Tally;
  truncations: number;
  silentJobs: number;
  fabrications: number;
  /** What has arrived since the agent last declared its work done. */
  sinceDone?: { turns: number; notifications: number };
}

/** Calls that a code cell made are left out. */
export const healthFold: Fold<State, Health> = {
  start: () => ({
    runs: { ofOpenCall: new Map() },
    calls: newTally(),
    errorsByTool: new Map(),
    steering: newTally(),
    jobReasons: newTally(),
    truncations: 0,
    silentJobs: 0,
    fabrications: 0,
  }),
  on: {
    tool_call(state, call) {
      if (call.nested) return;
      addTo(state.calls, call.name);
      addCall(state.runs, call);
      if (call.action.type === "answer" && argumentsOf(call).end_turn === true)
        state.sinceDone = { turns: 0, notifications: 0 };
    },
    tool_result(state, result) {
      if (result.call?.nested) return;
      addResult(state.runs, result);
      if (result.isError) addTo(getOrAdd(state.errorsByTool, result.name, newTally), errorClassOf(result.text));
      if (result.truncated) state.truncations++;
    },
    assistant_text(state, words) {
      if (fabricationIn(words)) state.fabrications++;
    },
    user_input({ steering, sinceDone }, { steering: kind }) {
      if (kind !== undefined) addTo(steering, kind);
      if (sinceDone) sinceDone.turns++;
    },
    notice({ steering, sinceDone }, { steering: kind }) {
      if (kind === undefined) return;
      addTo(steering, kind);
      if (sinceDone) sinceDone.turns++;
      if (sinceDone && kind === "notification") sinceDone.notifications++;
    },
    job_end(state, { reason, outputBytes, apart }) {
      if (apart) return;
      if (reason !== "") addTo(state.jobReasons, reason);
      if (outputBytes === 0) state.silentJobs++;
    },
  },
  seal: ({ runs }) => sealRuns(runs),
  finish: (state) =>
    redactedData({
      tool_calls: countsOf(state.calls),
      tool_errors: Object.fromEntries([...state.errorsByTool].map(([tool, classes]) => [tool, countsOf(classes)])),
      longest_identical_run: longestRun(state.runs),
      truncation_warnings: state.truncations,
      steering: countsOf(state.steering),
      jobs: { by_terminal_reason: countsOf(state.jobReasons), zero_output_terminal: state.silentJobs },
      stale_notifications: state.sinceDone?.notifications ?? 0,
      user_corrections: state.sinceDone?.turns ?? 0,
      assistant_fabrications: state.fabrications,
    }),
};
