import type { ToolCall, ToolResult } from "../core/event.js";
import type { Deed, OtherStep, Result } from "../core/work.js";
import { words } from "../util/words.js";
import { noteListedFiles, tellAct } from "./acts/index.js";
import { actsOfStep } from "./acts/table.js";
import { noteGitStep, noteWarning } from "./acts/work-tree.js";
import { changesOfStep, isHelperScript } from "./changes/by-shell.js";
import { changesOfEdit, tellChange } from "./changes/index.js";
import { awaitIfOpen } from "./checks/awaited.js";
import { couldNotStart, tellCheckOfStep, tellHookChecks } from "./checks/runs.js";
import { stepSubject } from "./names.js";
import { folderOf, knownFile, pathIn, pathKey, wholePath } from "./paths.js";
import { editsInPlace, isCheckKind, purposeOf } from "./purpose.js";
import type { Step } from "./shell/step.js";
import type { Line, Work } from "./state.js";
import { summaryKindOf } from "./step-results.js";

/** Turns a call that has ended into changes, checks and acts. */

const SHOW_A_FILE = words("cat head tail sed nl type Get-Content");
const COMPLAINS = /^(?:fatal|error: pathspec|rm|mv|cp|sed|cd|\S{0,12}sh|\(eval\)):/m;
const KEEPS_NOTES = /todo|^task|plan|goal|skill/i;
const MAY_RUN_CODE = /browser|playwright|puppeteer|chrome|preview|exec|run|test|build|diagnos/i;

const deedOf = ({ at, from, callId, by }: Line, result: Result): Deed => ({ at, from, callId, by, result });

export function tellOther(work: Work, deed: Deed, does: OtherStep["does"], run?: OtherStep["run"]): void {
  const { at, from, callId, by, result } = deed;
  work.tell({ kind: "other_step", at, from, callId, by, result, does, run });
}

function tellUnknownStep(work: Work, deed: Deed, step: Step, { outcome, output }: Line): void {
  if (isHelperScript(step)) tellOther(work, deed, "anything");
  else
    tellOther(work, deed, "runs_code", {
      name: stepSubject(step),
      output,
      couldNotStart: couldNotStart(outcome, output),
    });
}

function tellStep(work: Work, line: Line, index: number, shown: Result): void {
  const { steps, outcome, output, folder } = line;
  const step = steps[index] as Step;
  const purpose = purposeOf(step);
  // A plain step has done what it says, unless it is the line's failure or the output complains.
  const seemsDone = outcome === "ok" || (outcome === "error" && !step.decides && !COMPLAINS.test(output));
  const assumed = shown === "unknown" && seemsDone ? "passed" : shown;
  const deed = deedOf(line, summaryKindOf(step) || purpose === "unknown" ? shown : assumed);
  const acts = actsOfStep(step);
  if (purpose === "commit" || purpose === "push") tellHookChecks(work, deed, output, folderOf(step, folder));
  for (const spelled of acts) {
    const act = tellAct(work, deed, step, spelled, folder);
    if (act.act === purpose) awaitIfOpen(work, act, index, line);
  }
  const piped = steps[index - 1]?.joiner === "|" ? steps[index - 1] : undefined;
  for (const change of changesOfStep(step, piped, folder)) {
    // Only an edit in place changes code for sure, where the log does not say which files.
    const isSure = (change.path !== undefined || editsInPlace(step)) && (shown !== "failed" || outcome === "denied");
    tellChange(work, deedOf(line, isSure ? assumed : "unknown"), change, acts.length > 0);
  }
  if (isCheckKind(purpose)) awaitIfOpen(work, tellCheckOfStep(work, deed, purpose, step, line), index, line);
  else if (purpose === "unknown") tellUnknownStep(work, deed, step, line);
  else if (purpose === "service") tellOther(work, deed, "anything");
  else if (purpose === "inspects_git") tellOther(work, deed, "reads_git");
}

/** Notes the files that a step shows to the agent or makes a copy of, and what it does to the stash. */
function followStep({ state }: Work, step: Step, folder: string): void {
  const { tree, seen, workspace } = state;
  const { program, args } = step;
  const keys = SHOW_A_FILE.has(program) ? seen : program === "cp" ? tree.own : undefined;
  for (const arg of keys ? args : []) if (!/^[-\d]/.test(arg)) keys?.add(pathKey(pathIn(step, arg, folder)));
  if (program === "git") noteGitStep(tree, step, (word) => knownFile(pathIn(step, word, folder), workspace));
}

export function tellLine(work: Work, line: Line): void {
  const { steps, results, output, folder } = line;
  const usesGit = steps.some(({ program }) => program === "git");
  if (usesGit) noteListedFiles(work, line);
  steps.forEach((step, index) => {
    const result = results[index];
    if (result === undefined) return;
    const purpose = purposeOf(step);
    const doesNothing =
      (purpose === "looks" || purpose === "prepares") && step.writes.length === 0 && step.program !== "git";
    if (!doesNothing) tellStep(work, line, index, result);
    if (!step.place) followStep(work, step, folder);
  });
  if (usesGit) noteWarning(work.state.tree, output);
}

/** A call of any other tool than the shell. */
export function tellTool(work: Work, result: ToolResult, { action, name, id: callId, at: from }: ToolCall): void {
  const { at, outcome } = result;
  const { workspace, seen } = work.state;
  const deed: Deed = { at, from, callId, by: "agent", result: "unknown" };
  if (action.type === "read" && outcome === "ok") seen.add(pathKey(wholePath(action.path, workspace)));
  else if (action.type === "delegate") tellOther(work, deed, "delegates");
  else if (action.type === "edit") {
    deed.result = outcome === "ok" ? "passed" : outcome === "unknown" ? "unknown" : "failed";
    for (const change of changesOfEdit(result, action.changes, workspace)) tellChange(work, deed, change);
  } else if (outcome === "ok" && (action.type === "mcp" || (action.type === "other" && !KEEPS_NOTES.test(name))))
    tellOther(work, deed, MAY_RUN_CODE.test(name) ? "runs_code" : "anything");
}
