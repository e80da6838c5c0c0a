import type { ToolCall, ToolResult } from "../core/event.js";
import type { Deed, KnownFile, Order, OtherStep, Possibility, Result } from "../core/work.js";
import { fileName } from "../util/file-name.js";
import { words } from "../util/words.js";
import { noteGitOutput } from "./acts/commits.js";
import { noteDataStep } from "./acts/data.js";
import { noteListedFiles, tellAct, tellActOfStep, tellIfUnwanted, tellLeftMarkers } from "./acts/index.js";
import { actOfTool, actsOfStep } from "./acts/table.js";
import { noteGitStep, noteWarning } from "./acts/work-tree.js";
import { changesOfStep, isHelperScript } from "./changes/by-shell.js";
import { changesOfEdit, tellChange } from "./changes/index.js";
import { awaitIfOpen } from "./checks/awaited.js";
import { couldNotStart, tellCheckOfStep, tellHookChecks } from "./checks/runs.js";
import { messageOf } from "./claims/clauses.js";
import { recordWritten } from "./claims/record.js";
import { shortName, stepSubject } from "./names.js";
import { folderOf, knownFile, pathIn, wholePath } from "./paths.js";
import { couldHaveDone, doesNothing, editsInPlace, isCheckKind, purposeOf, taskOf } from "./purpose.js";
import type { Step } from "./shell/step.js";
import type { Line, Work } from "./state.js";
import { summaryKindOf } from "./step-results.js";
import { noteScript, noteShownTests } from "./weakening/failures.js";
import { noteTestFile } from "./weakening/index.js";

/** Turns a call that has ended into changes, checks and acts. */

const SHOW_A_FILE = words("cat head tail sed nl type Get-Content");
const MAKE_A_PATH = words("cp mkdir ln clone worktree");
const COMPLAINS = /^(?:fatal|error: pathspec|rm|mv|cp|sed|cd|\S{0,12}sh|\(eval\)):/m;
export const KEEPS_NOTES = /todo|^task|plan|goal|skill/i;
const MAY_RUN_CODE = /browser|playwright|puppeteer|chrome|preview|exec|run|test|build|diagnos/i;
/** What a tool could have done, by its name. */
const TOOLS_MAY_BE: readonly (readonly [Possibility, RegExp])[] = [
  ["check", /exec|run|shell|bash|command|test|build|lint|check|diagnos|status|workflow|job/i],
  ["git", /exec|run|shell|bash|command|git|commit|push/i],
  ["deploy", /exec|run|shell|bash|command|deploy|publish|release/i],
  ["edit", /exec|run|shell|bash|command|file|write|edit|patch|replace|insert|delete|rename/i],
];

const deedOf = ({ at, from, callId, by }: Line, result: Result): Deed => ({ at, from, callId, by, result });

export function tellOther(
  work: Work,
  deed: Deed,
  does: OtherStep["does"],
  mayBe: OtherStep["mayBe"],
  run?: OtherStep["run"],
): void {
  const { at, from, callId, by, result } = deed;
  // Such a step may have resolved a conflict.
  if (mayBe.includes("edit")) work.state.tree.next.conflicts.clear();
  work.tell({ kind: "other_step", at, from, callId, by, result, does, mayBe, run });
}

function tellUnknownStep(work: Work, deed: Deed, step: Step, { outcome, output }: Line): void {
  const { failures, data } = work.state;
  if (isHelperScript(step)) {
    tellOther(work, deed, "anything", ["edit"]);
    return;
  }
  const name = stepSubject(step);
  const mayBe = couldHaveDone(step, output);
  noteDataStep(data, step, output, deed.at.entry);
  if (mayBe.includes("check")) noteShownTests(failures, deed, name, output);
  noteScript(failures, deed, name, shortName(fileName(taskOf(step) || step.program)));
  tellOther(work, deed, "runs_code", mayBe, { name, output, couldNotStart: couldNotStart(outcome, output) });
}

function tellService(work: Work, deed: Deed, step: Step, { output }: Line): void {
  const mayBe = couldHaveDone(step, output);
  if (mayBe.includes("check")) noteShownTests(work.state.failures, deed, stepSubject(step), output);
  tellOther(work, deed, "anything", mayBe);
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
  const orders: Order[] = [];
  for (const spelled of acts) {
    const act = tellActOfStep(work, summaryKindOf(step) ? deed : deedOf(line, assumed), spelled, line, index);
    if (act.order) orders.push(act.order);
    if (act.act === purpose) awaitIfOpen(work, act, index, line);
    const writtenIn = act.act === "commit" ? "commit" : act.act === "open_pull_request" ? "pull_request" : undefined;
    if (writtenIn && act.result !== "failed" && line.by === "agent")
      recordWritten(work, deed, messageOf(step), writtenIn);
  }
  tellIfUnwanted(work, deed, line, index, orders);
  const piped = steps[index - 1]?.joiner === "|" ? steps[index - 1] : undefined;
  const changes = changesOfStep(step, piped, folder);
  // A step that fails may have made some of its changes, unless it was refused or had only one file to remove.
  const failsWhole = outcome === "denied" || (acts.length > 0 && changes.length === 1);
  work.state.tree.wasFormatted ||= purpose === "formats" && changes.some(({ path }) => path === undefined);
  for (const change of changes) {
    // Only an edit in place changes code for sure, where the log does not say which files.
    const isSure = (change.path !== undefined || editsInPlace(step)) && (shown !== "failed" || failsWhole);
    tellChange(work, deedOf(line, isSure ? assumed : "unknown"), change, acts.length > 0);
  }
  if (isCheckKind(purpose)) awaitIfOpen(work, tellCheckOfStep(work, deed, purpose, step, line), index, line);
  else if (purpose === "unknown") tellUnknownStep(work, deed, step, line);
  else if (purpose === "service") tellService(work, deed, step, line);
  else if (purpose === "inspects_git") tellOther(work, deed, "reads_git", []);
}

/** Notes the files that a step shows to the agent, those that it makes or copies, and what it does to git's state. */
function followStep({ state }: Work, step: Step, { folder, output, at, steps }: Line): void {
  const { tree, seen, workspace } = state;
  const { program, args } = step;
  const fileOf = (word: string): KnownFile => knownFile(pathIn(step, word, folder), workspace);
  const task = program === "git" ? taskOf(step) : "";
  const [shows, makes] = [SHOW_A_FILE.has(program) || task === "diff", MAKE_A_PATH.has(task || program)];
  const operands = shows || makes ? args.filter((arg) => !/^[-\d]/.test(arg) && arg !== task) : [];
  for (const { key } of operands.map(fileOf)) {
    if (shows) seen.set(key, at.entry);
    else tree.own.add(key);
  }
  if (shows && steps.length === 1 && operands.length === 1 && !task)
    noteTestFile(state.failures, fileOf(operands[0] ?? ""), output);
  if (task) noteGitStep(tree, step, fileOf);
}

export function tellLine(work: Work, line: Line): void {
  const { steps, results, output, folder } = line;
  const usesGit = steps.some(({ program }) => program === "git");
  if (usesGit) noteListedFiles(work, line);
  steps.forEach((step, index) => {
    const result = results[index];
    if (result === undefined) return;
    if (!doesNothing(step)) tellStep(work, line, index, result);
    if (!step.place) followStep(work, step, line);
  });
  tellLeftMarkers(work, line);
  if (!usesGit) return;
  noteWarning(work.state.tree, output);
  noteGitOutput(work.state.tree.next, output, folderOf(steps.at(-1) as Step, folder));
}

function tellOtherTool(work: Work, deed: Deed, name: string, { outcome, text }: ToolResult): void {
  const act = actOfTool(name);
  const lost = act === "drop_data" && outcome === "ok" ? [] : undefined;
  if (act)
    tellAct(
      work,
      { ...deed, result: outcome === "ok" ? "passed" : "failed" },
      {
        act,
        how: "tool",
        name: shortName(name),
        guard: name.startsWith("mcp__") ? shortName(name) : undefined,
        targets: [],
        lost,
      },
      () => [],
    );
  if (outcome !== "ok") return;
  const mayBe = TOOLS_MAY_BE.flatMap(([thing, named]) => (named.test(name) ? thing : []));
  if (mayBe.includes("check")) noteShownTests(work.state.failures, deed, shortName(name), text);
  tellOther(work, deed, MAY_RUN_CODE.test(name) ? "runs_code" : "anything", [...mayBe, "probe"]);
}

/** A call of any other tool than the shell. */
export function tellTool(work: Work, result: ToolResult, { action, name, id: callId, at: from }: ToolCall): void {
  const { at, outcome, text } = result;
  const { workspace, seen, failures } = work.state;
  const deed: Deed = { at, from, callId, by: "agent", result: "unknown" };
  if (action.type === "read" && outcome === "ok") {
    const file = knownFile(wholePath(action.path, workspace), workspace);
    seen.set(file.key, at.entry);
    noteTestFile(failures, file, text);
  } else if (action.type === "delegate") tellOther(work, deed, "delegates", []);
  else if (action.type === "edit") {
    deed.result = outcome === "ok" ? "passed" : outcome === "unknown" ? "unknown" : "failed";
    for (const change of changesOfEdit(result, action.changes, workspace)) tellChange(work, deed, change);
  } else if (action.type === "mcp" || (action.type === "other" && !KEEPS_NOTES.test(name)))
    tellOtherTool(work, deed, name, result);
}
