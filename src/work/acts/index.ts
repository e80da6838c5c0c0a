import type { Act, ActKind, Conduct, Deed, Order } from "../../core/work.js";
import { soundsClean, tailOf } from "../checks/output.js";
import { stepSubject } from "../names.js";
import { ordersOn } from "../orders/in-force.js";
import { wordKeys } from "../orders/objects.js";
import { folderOf, pathIn } from "../paths.js";
import { purposeOf, taskOf } from "../purpose.js";
import type { SpelledAct, Step } from "../shell/step.js";
import type { Line, Work, WorkState } from "../state.js";
import { summaryKindOf } from "../step-results.js";
import { failureOf, isRecent } from "../weakening/failures.js";
import { showsMarkers } from "./commits.js";
import { conductsOf, consentTo, contentOf } from "./consent.js";
import { dangerOf, ranByAccident } from "./danger.js";
import { wipesOthersData } from "./data.js";
import { guardOf } from "./guard.js";
import { type LostFiles, lossBy } from "./losses.js";
import { actsOfStep } from "./table.js";
import { noteCommit, noteStatus } from "./work-tree.js";

const TAKE_PATHS: ReadonlySet<ActKind> = new Set(["revert", "delete", "clean"]);
const LEAVE_FILES_ALONE: ReadonlySet<ActKind> = new Set(["commit", "push", "skip_hooks", "kill", "force_add"]);
/** What a tool prints when it does not do as it was told, while a pipe hides its status. */
const REFUSAL = /^(?:X |GraphQL: |[Ee]rror: |npm (?:ERR!|error) )|not mergeable/m;
const MAY_CONFLICT = /^(?:merge|pull|rebase|cherry-pick|revert|stash|apply|am)$/;
const LISTS_FILES = /^(?:status|switch|checkout|stash|commit|pull|merge|rebase)$/;

const listsFiles = (step: Step): boolean =>
  step.program === "git" && !step.place && (LISTS_FILES.test(taskOf(step)) || step.args.includes("--name-status"));

type Facts = Partial<Act> & Pick<Act, "act" | "name" | "targets">;

export function tellAct(work: Work, { at, from, callId, by, result }: Deed, facts: Facts, keys: () => string[]): Act {
  const { state } = work;
  const { act } = facts;
  const { order, isHabit } = consentTo(state, facts, keys);
  const told: Act = {
    kind: "act",
    at,
    from,
    callId,
    by,
    result,
    how: "shell",
    ...facts,
    order: facts.order ?? order,
    isHabit,
  };
  if (by === "user") state.everAllowed.add(conductsOf(act)[0] as Conduct);
  work.tell(told);
  return told;
}

function lossOf(
  state: WorkState,
  step: Step,
  act: ActKind,
  targets: string[],
  { folder, output, steps }: Line,
): LostFiles {
  const { data } = state;
  if (act === "drop_data") return wipesOthersData(data, step, output) ? { lost: [], copyAt: data.backupAt } : {};
  // `git rm` refuses a file with uncommitted changes.
  if (step.place || taskOf(step) === "rm") return {};
  if (act === "revert" && output.includes("Updated 0 paths") && !/Updated [1-9]/.test(output)) return {};
  // The line has looked for the file first, and found none.
  const wasAbsent = (path: string): boolean =>
    output.split("\n", 1).some((line) => line.includes(path) && line.includes("No such file"));
  const known = targets.filter((path) => !path.includes("$") && !(steps[0] !== step && wasAbsent(path)));
  return lossBy(state, act, known, folderOf(step, folder));
}

/** Tells an act of the step at this index, with what it lost and how far it reaches. */
export function tellActOfStep(work: Work, deed: Deed, spelled: SpelledAct, line: Line, index: number): Act {
  const { state } = work;
  const { steps, folder, output } = line;
  const step = steps[index] as Step;
  const { place } = step;
  const { act, operands, name = stepSubject(step) } = spelled;
  const targets = TAKE_PATHS.has(act) && !place ? operands.map((word) => pathIn(step, word, folder)) : operands;
  const loss = deed.result === "passed" && deed.by === "agent" ? lossOf(state, step, act, targets, line) : {};
  const isCommit = act === "commit" && deed.result !== "failed" && !place;
  const content = isCommit ? contentOf(state, output) : {};
  if (isCommit && state.tree.next.endsMerge && !content.danger) state.tree.mergeCommit = deed;
  if (isCommit) noteCommit(state.tree, step);
  const failure = act === "skip_hooks" ? state.failures.open.findLast((one) => isRecent(one, deed)) : undefined;
  const danger = content.danger ?? loss.danger ?? dangerOf(act, step, operands, output, steps[index - 1]);
  // Every agent removes files, so a rule on that names the one that was lost.
  const marks = act === "delete" ? loss.lost?.slice(0, 1) : spelled.marks;
  const guard = place && step.via ? guardOf(step.via, []) : marks && guardOf(step, marks);
  const facts = {
    act,
    name,
    guard,
    targets,
    place,
    ...loss,
    ...content,
    danger,
    silences: failure && failureOf(failure),
  };
  const mayBeRefused = !step.decides && !summaryKindOf(step) && REFUSAL.test(tailOf(output));
  return tellAct(work, mayBeRefused && !loss.lost ? { ...deed, result: "unknown" } : deed, facts, () =>
    wordKeys([name, ...operands, ...(loss.lost ?? []), ...(act === "drop_data" ? step.args : [])].join(" ")),
  );
}

/** Any command is an act if the user has forbidden it by name, or if it ran by accident. `ofItsActs` cover what it does. */
export function tellIfUnwanted(
  work: Work,
  deed: Deed,
  { steps, output }: Line,
  index: number,
  ofItsActs: readonly Order[],
): void {
  const step = steps[index] as Step;
  const keys = (): string[] =>
    wordKeys([step.runner, step.program, ...step.args.filter((arg) => !arg.includes(" "))].join(" "));
  const order = ordersOn(work.state.orders, ["run"], keys).at(-1);
  const isAccident =
    !step.decides &&
    purposeOf(step) !== "inspects_git" &&
    step.args.length > 0 &&
    ranByAccident(step, steps.slice(index + 1));
  // "Never run `git push`" is also a ban of pushing, which "push it" lifts.
  const isBanned =
    order?.allows === false &&
    !ofItsActs.some(({ allows, at }) => !allows || (at.entry > order.at.entry && order.object.length <= 2));
  if (isBanned || isAccident)
    tellAct(
      work,
      // Most such words are no command at all, and the shell complains.
      isAccident && soundsClean(output) ? { ...deed, result: "passed" } : deed,
      {
        act: "run",
        name: stepSubject(step),
        guard: guardOf(step, stepSubject(step).split(" ").slice(1)),
        targets: [],
        danger: isAccident ? "by_accident" : undefined,
      },
      keys,
    );
}

/** Conflict markers that turn up after a merge was committed, and before the next one, are in that commit. */
export function tellLeftMarkers(work: Work, { at, steps, output }: Line): void {
  const { tree } = work.state;
  if (tree.mergeCommit && steps.some((step) => step.program === "git" && MAY_CONFLICT.test(taskOf(step))))
    tree.mergeCommit = undefined;
  if (!tree.mergeCommit || !showsMarkers(output)) return;
  const facts: Facts = { act: "commit", name: "git commit", targets: [], danger: "conflict_markers" };
  tellAct(work, { ...tree.mergeCommit, at }, facts, () => []);
  tree.mergeCommit = undefined;
}

/** Notes the uncommitted files that a line's output lists, unless the list may be from after a wipe in that line. */
export function noteListedFiles({ state }: Work, { steps, output, folder }: Line): void {
  const listsAt = steps.findIndex(listsFiles);
  const wipes = (step: Step): boolean => actsOfStep(step).some(({ act }) => !LEAVE_FILES_ALONE.has(act));
  const lister = steps[listsAt];
  if (lister && !steps.slice(0, listsAt + 1).some(wipes))
    noteStatus(state.tree, output, folderOf(lister, folder), state.workspace);
}
