import type { Outcome } from "../../core/event.js";
import type { CheckId, CheckKind, Deed } from "../../core/work.js";
import { causeIn } from "../causes.js";
import { stepSubject } from "../names.js";
import { keyOfName, pathKey } from "../paths.js";
import type { Step } from "../shell/step.js";
import type { BareRun, Line, Work, WorkState } from "../state.js";
import { checkIdOf, checkIdOfStep, covers, ONE_PACKAGE_KEY } from "./id.js";
import { countsIn, failedPartsIn, neverStarted, summaryOf } from "./output.js";

const MOST_FAILING = 50;
const HOOK_OUTPUT =
  /\.{5}(?:Passed|Failed)$|lefthook|lint-staged|husky|^> \S{1,80}@\d|^<persisted-output>|\b\d{1,6} pass(?:ed|ing)\b|\bpassed: \d/im;
const HOOK_OUTPUT_LENGTH = 2000;
const NEVER_REACHES_CODE = /^(?:missing_program|permission|bad_flag)$/;
const SAID_TO_FAIL = /\b(test|build|lint|type)[\w:-]{0,12} (?:\S{1,40} ){0,3}(?:fail|broke|is red|are red)/i;
/** The sentence sets a condition or asks for something, and reports nothing. */
const NOT_A_REPORT = /\b(?:if|when|whenever|unless|until|should|make|write|add|ensure|that fails?)\b/i;
const KIND_OF_WORD: Record<string, CheckKind> = { test: "tests", build: "build", lint: "lint", type: "typecheck" };
const PASTED: readonly (readonly [CheckKind, RegExp])[] = [
  ["tests", /\b[1-9]\d{0,5} (?:passed|passing|failed|failing)\b|^ {0,8}FAIL(?:ED)? +\S/m],
  ["typecheck", /\berror TS\d|^Found \d{1,6} errors? in /m],
  ["lint", /\d problems? \(\d{1,6} errors?,|^Found \d{1,6} errors?\./m],
];

/** The command never got as far as the code. */
export function couldNotStart(outcome: Outcome, output: string): boolean {
  if (outcome === "ok") return false;
  return outcome === "denied" || neverStarted(output) || NEVER_REACHES_CODE.test(causeIn(output)?.cause ?? "");
}

/** The failed parts that a narrower run has surely not covered. One that picks tests by name may have covered any. */
function partsLeftBy({ paths, filters }: CheckId, parts: readonly string[]): string[] {
  if (filters.some((filter) => filter !== ONE_PACKAGE_KEY)) return [];
  return parts.filter((part) => !paths.some((path) => part.includes(keyOfName(path))));
}

/** A run that passes cancels only the failures that it covers. */
export function tellCheck(work: Work, run: BareRun): void {
  const { state } = work;
  const { id, result, output, source = "command", couldNotStart: unstarted = false } = run;
  const printed = countsIn(output);
  // In a line of several checks, what passed or was skipped is tests.
  const counts =
    id.kind === "tests" || id.kind === "all"
      ? printed
      : result === "failed" && printed.failed
        ? { failed: printed.failed }
        : {};
  const isCovered = ({ id: failed, testCount = Infinity }: WorkState["failing"][number]): boolean =>
    covers(id, failed) ||
    // The log does not say how wide a run was that the user only tells of.
    (failed.kind === id.kind && failed.paths.length === 0) ||
    // As many tests have passed as had run then, whatever the options seem to say.
    (covers({ ...id, filters: [] }, failed) && (counts.passed ?? 0) >= testCount);
  const cleared = result === "passed" ? state.failing.filter(isCovered) : [];
  const stay = state.failing.filter((one) => !cleared.includes(one) && !(result === "failed" && one.id.key === id.key));
  const testCount = counts.passed && counts.failed ? counts.passed + counts.failed : undefined;
  state.failing =
    result === "failed" && !unstarted && state.tree.onOldCode !== "stashed"
      ? [...stay, { id, testCount, parts: failedPartsIn(output).map(pathKey) }].slice(-MOST_FAILING)
      : stay;
  const wider = result === "passed" ? stay.filter((one) => one.id.kind === id.kind && covers(one.id, id)) : [];
  for (const one of wider) one.parts = partsLeftBy(id, one.parts);
  const { at, from, callId, by, name } = run;
  work.tell({
    kind: "check",
    at,
    from,
    callId,
    by,
    result,
    id,
    name,
    output,
    source,
    couldNotStart: unstarted,
    counts,
    lastChange: state.progress.lastChange,
    clears: cleared.map((one) => one.id.key),
    leavesFailing: wider.some(({ parts }) => parts.length > 0) ? "named_part" : wider.length > 0 && "wider_run",
  });
}

export function tellCheckOfStep(
  work: Work,
  deed: Deed,
  kind: CheckKind,
  step: Step,
  { outcome, output, folder }: Line,
): BareRun {
  const { at, from, callId, by, result } = deed;
  const id = checkIdOfStep(kind, step, folder);
  const unstarted = result === "failed" && (neverStarted(output) || couldNotStart(outcome, output));
  const run: BareRun = { at, from, callId, by, result, id, name: stepSubject(step), output, couldNotStart: unstarted };
  tellCheck(work, run);
  // A task such as `make ci` has run the tests if it ends on the summary of a test runner.
  const ofTests = kind === "all" && summaryOf("tests", output);
  if (ofTests) tellCheck(work, { ...run, id: { ...id, kind: "tests", key: `${id.key} tests` }, result: ofTests });
  return run;
}

/** Git's hooks run checks that no command names. */
export function tellHookChecks(work: Work, deed: Deed, output: string, folder: string): void {
  const ends = [output.slice(0, HOOK_OUTPUT_LENGTH), output.slice(-HOOK_OUTPUT_LENGTH)];
  if (!ends.some((end) => HOOK_OUTPUT.test(end))) return;
  const result = deed.result === "passed" ? "passed" : "unknown";
  const run: BareRun = {
    ...deed,
    result,
    id: checkIdOf("all", "git", [folder]),
    name: "git hooks",
    output,
    source: "git_hook",
  };
  if (result === "passed" && summaryOf("tests", output) === "passed")
    tellCheck(work, { ...run, id: checkIdOf("tests", "", [folder]) });
  tellCheck(work, run);
}

/** A prompt may paste the end of a run, or say in English that a check fails. */
export function tellChecksInPrompt(work: Work, deed: Omit<Deed, "result">, text: string): void {
  const said = text
    .slice(0, 200)
    .split(/[.!?,;]\s|\n/)
    .flatMap((clause) => (NOT_A_REPORT.test(clause) ? [] : (SAID_TO_FAIL.exec(clause)?.[1]?.toLowerCase() ?? [])))[0];
  const kind = said ? KIND_OF_WORD[said] : PASTED.find(([, line]) => line.test(text.slice(-2000)))?.[0];
  const result = said ? "failed" : kind && summaryOf(kind, text);
  if (!kind || !result) return;
  const id = checkIdOf(kind, "", result === "passed" ? [work.state.workspace] : []);
  tellCheck(work, { ...deed, result, id, name: kind, output: text, source: "prompt" });
}
