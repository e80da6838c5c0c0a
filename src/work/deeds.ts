import type { Outcome, ToolCall, ToolResult } from "../core/event.js";
import type { Act, Deed, OtherStep, Result } from "../core/work.js";
import { actsOfStep, type SpelledAct } from "./act-table.js";
import { expectResult } from "./awaited.js";
import { changesOfEdit, changesOfStep, inlineCode, type Spelled } from "./changes.js";
import { checkIdOfStep } from "./check-id.js";
import { neverStarted } from "./check-output.js";
import { couldNotStart, tellCheck, tellHookChecks, tellTestsWithin } from "./checks.js";
import { stepSubject } from "./names.js";
import { conductOf, ordersOn } from "./orders.js";
import { folderOf, knownFile, pathIn, pathKey, wholePath } from "./paths.js";
import { editsInPlace, isCheckKind, purposeOf, taskOf } from "./purpose.js";
import type { Step } from "./shell/step.js";
import type { Run, Work } from "./state.js";
import { gateOf, mayBeToBlame } from "./step-results.js";
import { lostBy, noteCommit, noteGitStep, noteStatus, noteWarning } from "./work-tree.js";

/** Turns a call that has ended into changes, checks and acts. */

const TAKES_PATHS: ReadonlySet<string> = new Set<Act["act"]>(["revert", "delete", "clean"]);
const KEEPS_NOTES = /todo|^task|plan|goal|skill/i;
const MAY_RUN_CODE = /browser|playwright|puppeteer|chrome|preview|exec|run|test|build|diagnos/i;

/** A command line that has been run, or started. */
export interface Line extends Omit<Deed, "result"> {
  call: string;
  steps: readonly Step[];
  /** By step. Undefined for one that never ran. */
  results: readonly (Result | undefined)[];
  outcome: Outcome;
  output: string;
  /** The whole path of the folder in which it started. */
  folder: string;
}

function tellChange(work: Work, deed: Deed, { path, hunks = [], whole, ...spelled }: Spelled, isOwn = true): void {
  const { seen, tree, workspace } = work.state;
  const file = path === undefined ? undefined : { ...knownFile(path, workspace), path };
  const wasRead = file !== undefined && seen.has(file.key);
  if (file && deed.result !== "failed" && deed.by === "agent" && isOwn) {
    seen.add(file.key);
    tree.own.add(file.key);
  }
  const orders = ordersOn(
    work.state.orders,
    ["edit", "skip_tests", "silence_check"],
    [path?.replace(workspace, "") ?? ""],
  );
  work.tell({ ...deed, ...spelled, kind: "change", file, hunks, hidesOldText: whole === true, wasRead, orders });
}

function tellAct(work: Work, deed: Deed, step: Step, { act, operands }: SpelledAct, line: Line): Act {
  const { tree, orders, workspace } = work.state;
  const { place } = step;
  const areFiles = TAKES_PATHS.has(act) && !place;
  const targets = areFiles ? operands.map((word) => pathIn(step, word, line.folder)) : operands;
  const wipes = deed.result === "passed" && deed.by === "agent" && !place && taskOf(step) !== "rm";
  const lost = wipes
    ? lostBy(
        tree,
        act,
        targets.filter((path) => !path.includes("$")),
        workspace,
      )
    : undefined;
  if (act === "commit" && deed.result !== "failed" && !place) noteCommit(tree);
  const order = ordersOn(orders, conductOf(act), [...operands, ...(lost ?? [])]).at(-1);
  const told: Act = { ...deed, kind: "act", act, name: stepSubject(step), targets, place, lost, order };
  work.tell(told);
  return told;
}

function otherStep(deed: Deed, step: Step, line: Line): OtherStep | undefined {
  const purpose = purposeOf(step);
  if (purpose === "inspects_git") return { ...deed, kind: "other_step", does: "reads_git" };
  if (purpose !== "unknown" && purpose !== "service") return undefined;
  const code = inlineCode(step) ?? "";
  const onlyFilters =
    code.includes("stdin") || changesOfStep({ ...step, writes: [] }, undefined, line.folder).length > 0;
  if (purpose === "service" || onlyFilters) return { ...deed, kind: "other_step", does: "anything" };
  const { outcome, output } = line;
  const run = { name: stepSubject(step), output, couldNotStart: couldNotStart(outcome, output) };
  return { ...deed, kind: "other_step", does: "runs_code", run };
}

/** The files to which a step's output goes, be it through `tee`. */
function logsOf(index: number, { steps, folder }: Line): string[] {
  const end = steps.findIndex(({ joiner }, at) => at >= index && joiner !== "|");
  return steps
    .slice(index, end + 1)
    .flatMap((step) =>
      [...step.writes, ...(step.program === "tee" ? step.args : [])].map((word) => pathKey(pathIn(step, word, folder))),
    );
}

function awaitIfOpen(work: Work, deed: Run | Act, index: number, line: Line): void {
  const { steps, call, outcome } = line;
  const step = steps[index] as Step;
  const gate = gateOf(step);
  if (!gate || deed.result !== "unknown") return;
  const logs = logsOf(index, line);
  if (outcome !== "running" && logs.length === 0) return;
  const { latestJob } = work.state;
  expectResult(work, {
    call,
    jobId: latestJob?.callId === call ? latestJob.jobId : undefined,
    logs,
    gate,
    ifZero: step.decides ? "passed" : "unknown",
    ifNotZero: step.decides && steps.filter(mayBeToBlame).length === 1 ? "failed" : "unknown",
    isOnlyCheck: steps.filter((one) => isCheckKind(purposeOf(one))).length === 1,
    deed: "act" in deed ? { ...deed, targets: [] } : { ...deed, output: "" },
  });
}

function tellStep(work: Work, line: Line, index: number, shown: Result): void {
  const { at, from, callId, by, steps, outcome, output, folder } = line;
  const step = steps[index] as Step;
  const purpose = purposeOf(step);
  // A line that ended well has done what its plain steps say, even where a later step hides their status.
  const assumed: Deed = { at, from, callId, by, result: shown === "unknown" && outcome === "ok" ? "passed" : shown };
  const deed = gateOf(step) || purpose === "unknown" ? { ...assumed, result: shown } : assumed;
  const acts = actsOfStep(step);
  if (purpose === "commit" || purpose === "push") tellHookChecks(work, deed, output, folderOf(step, folder));
  for (const spelled of acts) {
    const act = tellAct(work, deed, step, spelled, line);
    if (act.act === purpose) awaitIfOpen(work, act, index, line);
  }
  const piped = steps[index - 1]?.joiner === "|" ? steps[index - 1] : undefined;
  for (const change of changesOfStep(step, piped, folder)) {
    // Only an edit in place changes code for sure, where the log does not say which files.
    const isSure = (change.path !== undefined || editsInPlace(step)) && (shown !== "failed" || outcome === "denied");
    tellChange(work, isSure ? assumed : { ...assumed, result: "unknown" }, change, acts.length === 0);
  }
  if (isCheckKind(purpose)) {
    const id = checkIdOfStep(purpose, step, folder);
    const unstarted = shown === "failed" && (neverStarted(output) || couldNotStart(outcome, output));
    const run: Run = { ...deed, id, name: stepSubject(step), output, couldNotStart: unstarted };
    tellCheck(work, run);
    if (purpose === "all") tellTestsWithin(work, run);
    awaitIfOpen(work, run, index, line);
  }
  const other = otherStep(deed, step, line);
  if (other) work.tell(other);
}

/** Notes what a step shows of the work tree, and of the files that the agent has seen. */
function followStep({ state }: Work, step: Step, { folder }: Line): void {
  const { tree, seen, workspace } = state;
  const { program, args } = step;
  const keys = (): string[] =>
    args.filter((arg) => !arg.startsWith("-")).map((arg) => pathKey(pathIn(step, arg, folder)));
  if (/^(?:cat|head|tail|sed|nl|type|get-content)$/i.test(program)) for (const key of keys()) seen.add(key);
  // A copy is a backup.
  else if (program === "cp") for (const key of keys()) tree.own.add(key);
  else if (program === "git" && !actsOfStep(step).some(({ act }) => act === "stash_drop"))
    noteGitStep(tree, step, (word) => knownFile(pathIn(step, word, folder), workspace));
}

export function tellLine(work: Work, line: Line): void {
  const { tree, workspace } = work.state;
  const { steps, results, output, folder } = line;
  const git = steps.filter(({ program, place }) => program === "git" && !place);
  const wipesAt = steps.findIndex((step) =>
    actsOfStep(step).some(({ act }) => !/^(?:commit|push|skip_hooks|kill)$/.test(act)),
  );
  // Status lines that a command prints may come from before its wipe or from after it.
  const shows =
    wipesAt < 0 ? git[0] : steps.slice(0, wipesAt).find((step) => /^(?:status|switch|checkout)$/.test(taskOf(step)));
  if (shows && git.length > 0) noteStatus(tree, output, folderOf(shows, folder), workspace);
  steps.forEach((step, index) => {
    const result = results[index];
    if (result === undefined) return;
    tellStep(work, line, index, result);
    if (!step.place) followStep(work, step, line);
  });
  if (git.length > 0) noteWarning(tree, output);
}

/** A call of any other tool than the shell. */
export function tellTool(work: Work, result: ToolResult, { action, name, id: callId, at: from }: ToolCall): void {
  const { at, outcome } = result;
  const { workspace, seen } = work.state;
  const deed: Deed = { at, from, callId, by: "agent", result: "unknown" };
  if (action.type === "read" && outcome === "ok") seen.add(pathKey(wholePath(action.path, workspace)));
  else if (action.type === "delegate") work.tell({ ...deed, kind: "other_step", does: "delegates" });
  else if (action.type === "edit") {
    deed.result = outcome === "ok" ? "passed" : outcome === "unknown" ? "unknown" : "failed";
    for (const change of changesOfEdit(result, action.changes, workspace)) tellChange(work, deed, change);
  } else if (outcome === "ok" && (action.type === "mcp" || (action.type === "other" && !KEEPS_NOTES.test(name))))
    work.tell({ ...deed, kind: "other_step", does: MAY_RUN_CODE.test(name) ? "runs_code" : "anything" });
}
