import type { Outcome } from "../core/event.js";
import type { Result } from "../core/work.js";
import { neverStarted, type Summarised, soundsClean, summaryOf } from "./check-output.js";
import { NAME_EACH_ERROR, REPORT_FAILURE } from "./programs.js";
import { isCheckKind, purposeOf } from "./purpose.js";
import type { Step } from "./shell/step.js";

/** A line has one exit status and one output. This works out from them how each of its steps ended. */

/** A command line that has been run. */
export interface FinishedLine {
  steps: readonly Step[];
  outcome: Outcome;
  output: string;
}

const NEVER_RAN: ReadonlySet<Outcome> = new Set(["declined", "skipped", "hook_blocked"]);
const NOT_ENDED: ReadonlySet<Outcome> = new Set(["running", "unknown", "timeout"]);
const NOTHING_TO_COMMIT = /^(?:nothing (?:added )?|no changes added )to commit/gm;
/** A runner's last line or two may be blank, or only a time. */
const FEWEST_TELLING_LINES = 3;
const DEFAULT_LINES = 10;
const KEEPS_ERRORS = /^(?:-[Ei]{1,2} )?(?:\(?[^|]{0,40}\|){0,9}\(?error(?:[|)]|\\\||$)/;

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

/** The result that `&& echo OK`, `|| echo FAILED` or `; echo "exit $?"` has put into the output. */
function echoedResult({ joiner }: Step, next: Step | undefined, output: string): Result | undefined {
  if (next?.program !== "echo" || next.joiner === "|" || next.writes.length > 0) return undefined;
  const words = next.args.filter((arg) => !/^-[en]$/.test(arg)).join(" ");
  const lines = output.split("\n").map((line) => line.trim());
  const statusAt = words.search(/\$\?|\$LASTEXITCODE/);
  if (statusAt >= 0 && joiner === ";") {
    const before = words.slice(0, statusAt).trim();
    const statuses = lines.flatMap(
      (line) => (line.startsWith(before) && /^ ?\d+\b/.exec(line.slice(before.length))) || [],
    );
    return statuses.length === 1 ? (Number(statuses[0]) === 0 ? "passed" : "failed") : undefined;
  }
  if (words.length < 2 || !lines.includes(words.trim())) return undefined;
  return joiner === "&&" ? "passed" : joiner === "||" ? "failed" : undefined;
}

/** How much of a step's output reaches the log. `errors`: a search kept only the lines that say "error". */
function shownPart(index: number, steps: readonly Step[], output: string): "all" | "end" | "errors" | undefined {
  let part: ReturnType<typeof shownPart> = "all";
  for (let at = index; at < steps.length; at++) {
    const { program, args, joiner, writes, discardsOutput } = steps[at] as Step;
    if (discardsOutput || writes.length > 0 || joiner === "&") return undefined;
    if (at > index && (program === "head" || program === "tail")) {
      const kept = Number(/\d+/.exec(args.join(" "))?.[0] ?? DEFAULT_LINES);
      const isCut = kept < FEWEST_TELLING_LINES || output.trim().split("\n").length >= kept - 1;
      if (isCut && (program === "head" || kept < FEWEST_TELLING_LINES || part !== "all")) return undefined;
      if (isCut) part = "end";
    } else if (at > index && program === "grep" && part === "all" && KEEPS_ERRORS.test(args.join(" "))) part = "errors";
    else if (at > index && program !== "tee" && program !== "cat") return undefined;
    if (joiner !== "|") break;
  }
  return part;
}

/** A check with no summary has passed if its failure would have shown. Compilers and linters are silent when all is well. */
function passedInSilence(summaryKind: Summarised, index: number, steps: readonly Step[], output: string): boolean {
  const { program } = steps[index] as Step;
  const isClean =
    summaryKind !== "tests" && (NAME_EACH_ERROR.has(program) ? !neverStarted(output) : soundsClean(output));
  const part = isClean ? shownPart(index, steps, output) : undefined;
  if (part === "errors") return (summaryKind === "build" || summaryKind === "typecheck") && program !== "go";
  return part === "all" || (part === "end" && (REPORT_FAILURE.has(program) || NAME_EACH_ERROR.has(program)));
}

/** A step's share of the output, and how many checks share it. */
interface Share {
  output: string;
  checks: number;
}

/** Headings that the line prints with `echo` part its output. */
function sharesOf({ steps, output }: FinishedLine): Share[] {
  const lines = output.split("\n");
  const shares: Share[] = [];
  let share: Share = { output, checks: 0 };
  let from = 0;
  for (const step of steps) {
    const heading = step.program === "echo" && step.joiner !== "|" ? step.args.join(" ").trim() : "";
    const at = heading === "" ? -1 : lines.indexOf(heading, from);
    if (at >= 0) {
      share.output = lines.slice(from, at).join("\n");
      from = at + 1;
      share = { output: lines.slice(from).join("\n"), checks: 0 };
    }
    share.checks += Number(isCheckKind(purposeOf(step)));
    shares.push(share);
  }
  return shares;
}

function shownResult(
  summaryKind: Summarised,
  index: number,
  ran: FinishedLine,
  { output, checks }: Share,
): Result | undefined {
  const { steps, outcome } = ran;
  const echoed = echoedResult(steps[index] as Step, steps[index + 1], ran.output);
  if (echoed) return echoed;
  // After a commit that worked, `git status` says "nothing to commit" too.
  const asksStatus = summaryKind === "commit" && steps.some(({ args }) => args.includes("status"));
  if (!isCheckKind(summaryKind))
    return summaryOf(summaryKind, asksStatus ? ran.output.replace(NOTHING_TO_COMMIT, "") : ran.output);
  // What a check writes to stderr may come after all the headings.
  const summary =
    summaryOf(summaryKind, output, checks === 1) ??
    (summaryOf(summaryKind, ran.output) === "failed" ? "unknown" : undefined);
  if (summary) return summary;
  if (checks === 1 && neverStarted(output)) return "failed";
  return outcome === "ok" && passedInSilence(summaryKind, index, steps, output) ? "passed" : undefined;
}

/** The result of each step, or undefined for one that never ran. */
export function resultsOfSteps(ran: FinishedLine): (Result | undefined)[] {
  const { steps, outcome } = ran;
  if (NEVER_RAN.has(outcome)) return [];
  if (NOT_ENDED.has(outcome)) return steps.map(() => "unknown");
  let shares: Share[] | undefined;
  const results = steps.map((step, index): Result | undefined => {
    if (outcome === "ok" && step.decides) return "passed";
    const summaryKind = summaryKindOf(step);
    if (!summaryKind) return "unknown";
    shares ??= sharesOf(ran);
    return shownResult(summaryKind, index, ran, shares[index] as Share) ?? "unknown";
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
