import type { Outcome } from "../core/event.js";
import type { Result } from "../core/work.js";
import type { Summarised } from "./checks/output.js";
import { type FinishedLine, type Share, sharesOf, shownResult } from "./hidden-status.js";
import { isCheckKind, purposeOf } from "./purpose.js";
import type { Step } from "./shell/step.js";

/** A line has one exit status and one output. This works out from them how each of its steps ended. */

const NEVER_RAN: ReadonlySet<Outcome> = new Set(["declined", "skipped", "hook_blocked"]);
const NOT_ENDED: ReadonlySet<Outcome> = new Set(["running", "unknown", "timeout"]);

export function summaryKindOf(step: Step): Summarised | undefined {
  const purpose = purposeOf(step);
  return isCheckKind(purpose) || purpose === "commit" || purpose === "push" ? purpose : undefined;
}

/** Whether a line's failure could be this step's. `cd`, `echo` and `git add` hardly ever fail. */
export function mayBeToBlame(step: Step): boolean {
  const purpose = purposeOf(step);
  return (
    step.decides &&
    purpose !== "prepares" &&
    purpose !== "makes_folder" &&
    !(step.program === "git" && purpose === "looks")
  );
}

/** The result of each step, or undefined for one that never ran. */
export function resultsOfSteps(line: FinishedLine): (Result | undefined)[] {
  const { steps, outcome } = line;
  if (NEVER_RAN.has(outcome)) return [];
  if (NOT_ENDED.has(outcome)) return steps.map(() => "unknown");
  let shares: Share[] | undefined;
  const results = steps.map((step, index): Result | undefined => {
    if (outcome === "ok" && step.decides) return "passed";
    const summaryKind = summaryKindOf(step);
    if (!summaryKind) return "unknown";
    shares ??= sharesOf(line);
    return shownResult(summaryKind, index, line, shares[index] as Share) ?? "unknown";
  });
  if (outcome === "ok" && !results.includes("unknown")) return results;
  followChains(steps, results);
  const suspects = steps.flatMap((step, index) => (results[index] === "unknown" && mayBeToBlame(step) ? index : []));
  const isExplained = steps.some((step, index) => step.decides && results[index] === "failed");
  if (outcome !== "ok" && !isExplained && suspects.length === 1) results[suspects[0] as number] = "failed";
  return results;
}

/** In `a && b`, a result of `b` shows that `a` passed, and a failure of `a` that `b` never ran. */
function followChains(steps: readonly Step[], results: (Result | undefined)[]): void {
  const leadsOn = (index: number): boolean => steps[index]?.joiner === "&&";
  for (let at = steps.length - 2; at >= 0; at--)
    if (leadsOn(at) && results[at] === "unknown" && results[at + 1] !== "unknown") results[at] = "passed";
  for (let at = 0, stopped = false; at < steps.length; at++) {
    if (stopped && results[at] === "unknown") results[at] = undefined;
    const isPiped = steps[at]?.joiner === "|";
    stopped = (leadsOn(at) && (results[at] === "failed" || stopped)) || (isPiped && stopped);
  }
}
