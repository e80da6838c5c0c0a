import { argumentsOf, type ToolCall } from "../core/event.js";
import { asNumber } from "../core/json.js";
import { purposeOf } from "./purpose.js";
import { stepsOf } from "./shell/steps.js";

/** Tells a wait at a permission prompt from a slow call, for logs that do not record the prompt. */

const WAITS_BY_DESIGN = /\b(?:sleep|watch|wait|until|while|ssh|clone)\b|\s-f\b|--follow/;
const QUICK_PROGRAMS = new Set(["git", "gh", "mkdir", "mv", "cp", "rm", "sed", "cd", "echo"]);

interface Wait {
  ms: number;
  /** How long the tool itself ran, where the log says. */
  durationMs: number | undefined;
  /** The results of calls that ran together may all be logged late. */
  ranAlone: boolean;
}

/** Whether a call cannot itself have taken so long: it is a quick one, or had a shorter limit. */
function isQuickerThan(call: ToolCall, ms: number, leastMs: number): boolean {
  const { action } = call;
  if (action.type !== "shell") return action.type === "edit" || action.type === "read";
  const { timeout, timeout_ms = timeout } = argumentsOf(call);
  if (ms > (asNumber(timeout_ms) ?? ms) + leastMs) return true;
  if (WAITS_BY_DESIGN.test(action.command)) return false;
  return stepsOf(action.command).every((step) => QUICK_PROGRAMS.has(step.program) || purposeOf(step) === "looks");
}

/** Whether a call spent at least `leastMs` of this wait on a prompt. */
export function awaitedApproval(call: ToolCall, { ms, durationMs, ranAlone }: Wait, leastMs: number): boolean {
  if (durationMs === undefined) return isQuickerThan(call, ms, leastMs);
  const canBeAsked = call.action.type !== "wait" && (ranAlone || call.escalates === true);
  return ms - durationMs >= leastMs && (canBeAsked || isQuickerThan(call, ms, leastMs));
}
