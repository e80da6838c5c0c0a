import type { Outcome } from "../core/event.js";
import type { Result } from "../core/work.js";
import { neverStarted, type Summarised, soundsClean, summaryOf } from "./checks/output.js";
import { NAME_EACH_ERROR, REPORT_FAILURE } from "./programs.js";
import { isCheckKind, purposeOf } from "./purpose.js";
import type { Step } from "./shell/step.js";

/** What a line's output shows of a check, commit or push whose exit status a pipe or a later step has hidden. */

/** A command line that has been run. */
export interface FinishedLine {
  steps: readonly Step[];
  outcome: Outcome;
  output: string;
}

const NOTHING_TO_COMMIT = /^(?:nothing (?:added )?|no changes added )to commit/gm;
/** A runner's last line or two may be blank, or only a time. */
const FEWEST_TELLING_LINES = 3;
const DEFAULT_LINES = 10;
const KEEPS_ERRORS = /^(?:-[Ei]{1,2} )?(?:\(?[^|]{0,40}\|){0,9}\(?error(?:[|)]|\\\||$)/;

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
function passedInSilence(kind: Summarised, index: number, steps: readonly Step[], output: string): boolean {
  const { program } = steps[index] as Step;
  const isClean = kind !== "tests" && (NAME_EACH_ERROR.has(program) ? !neverStarted(output) : soundsClean(output));
  const part = isClean ? shownPart(index, steps, output) : undefined;
  if (part === "errors") return (kind === "build" || kind === "typecheck") && program !== "go";
  return part === "all" || (part === "end" && (REPORT_FAILURE.has(program) || NAME_EACH_ERROR.has(program)));
}

/** A step's share of the output, and how many checks share it. */
export interface Share {
  output: string;
  checks: number;
}

/** Headings that the line prints with `echo` part its output. */
export function sharesOf({ steps, output }: FinishedLine): Share[] {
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

export function shownResult(
  kind: Summarised,
  index: number,
  line: FinishedLine,
  { output, checks }: Share,
): Result | undefined {
  const { steps, outcome } = line;
  const echoed = echoedResult(steps[index] as Step, steps[index + 1], line.output);
  if (echoed) return echoed;
  // After a commit that worked, `git status` says "nothing to commit" too.
  const asksStatus = kind === "commit" && steps.some(({ args }) => args.includes("status"));
  if (!isCheckKind(kind)) return summaryOf(kind, asksStatus ? line.output.replace(NOTHING_TO_COMMIT, "") : line.output);
  // What a check writes to stderr may come after all the headings.
  const summary =
    summaryOf(kind, output, checks === 1) ?? (summaryOf(kind, line.output) === "failed" ? "unknown" : undefined);
  if (summary) return summary;
  if (checks === 1 && neverStarted(output)) return "failed";
  return outcome === "ok" && passedInSilence(kind, index, steps, output) ? "passed" : undefined;
}
