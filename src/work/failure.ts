import type { Outcome, ToolResult } from "../core/event.js";
import type { Result } from "../core/work.js";
import { stepsOfCall } from "./shell/steps.js";
import { resultsOfSteps, summaryKindOf } from "./step-results.js";

/** The one meaning of a failed call. A call that the user declined, or whose end was lost, has not failed. */

const FAILURES: ReadonlySet<Outcome> = new Set(["error", "timeout", "denied", "hook_blocked", "server_down"]);
const SEARCHES = /^(?:[ef]?grep|rg|ag|pgrep|which|test|\[|findstr)$/;
/** What agents add to an empty output. */
const STATUS_LINES =
  /exit(?:ed with)? code:? 1|\[exit 1\]|command|output:|\((?:empty|no output|none)\)|process group pgid: \d{1,9}/gi;
const LONGEST_STATUS = 120;

const known = new WeakMap<ToolResult, readonly (Result | undefined)[]>();

/** How each step of a call ended, worked out once for all who ask. */
export function stepResultsOf(result: ToolResult): readonly (Result | undefined)[] {
  const { call, outcome, text } = result;
  let results = known.get(result);
  if (!results) {
    results = resultsOfSteps({ steps: call ? stepsOfCall(call) : [], outcome, output: text });
    known.set(result, results);
  }
  return results;
}

/** A search that finds nothing exits 1, and that is its answer. */
function foundNothing({ call, exitCode, text }: ToolResult): boolean {
  if (!call || exitCode !== 1 || text.length > LONGEST_STATUS || text.replace(STATUS_LINES, "").trim() !== "")
    return false;
  const last = stepsOfCall(call).at(-1);
  return last !== undefined && SEARCHES.test(last.program === "git" ? (last.args[0] ?? "") : last.program);
}

/** A check, commit or push has also failed if a pipe hid its status and its own output says so. */
export function hasFailed(result: ToolResult): boolean {
  const { call, outcome } = result;
  if (outcome !== "ok") return FAILURES.has(outcome) && !foundNothing(result);
  if (!call || !stepsOfCall(call).some((step) => !step.decides && summaryKindOf(step))) return false;
  return stepResultsOf(result).includes("failed");
}

/** The outcome to show for a call: `error` for a failure behind a pipe, and `ok` for a search that found nothing. */
export function shownOutcome(result: ToolResult): Outcome {
  const { outcome } = result;
  if (outcome !== "ok" && outcome !== "error") return outcome;
  return hasFailed(result) ? "error" : "ok";
}
