import { own } from "../../core/json.js";
import type { Act, ActKind, Conduct, Deed } from "../../core/work.js";
import { stepSubject } from "../names.js";
import { ordersOn } from "../orders/in-force.js";
import { folderOf, pathIn } from "../paths.js";
import { taskOf } from "../purpose.js";
import type { Step } from "../shell/step.js";
import type { Line, Work } from "../state.js";
import { actsOfStep, type SpelledAct } from "./table.js";
import { lostBy, noteCommit, noteStatus } from "./work-tree.js";

/** What an order must be about to cover an act. An act that is not listed has the name of its conduct. */
const CONDUCT_OF_WIPE: Record<Exclude<ActKind, Conduct> | "delete", readonly Conduct[]> = {
  revert: ["discard"],
  revert_all: ["discard"],
  worktree_remove: ["discard"],
  branch_delete: ["delete"],
  clean: ["discard", "delete"],
  delete: ["discard", "delete"],
  stash_drop: ["discard", "delete"],
  drop_data: ["discard", "delete"],
};
const TAKE_PATHS: ReadonlySet<ActKind> = new Set(["revert", "delete", "clean"]);
const LEAVE_FILES_ALONE: ReadonlySet<ActKind> = new Set(["commit", "push", "skip_hooks", "kill"]);
const LISTS_FILES = /^(?:status|switch|checkout|stash|commit|pull|merge|rebase)$/;

const listsFiles = (step: Step): boolean =>
  step.program === "git" && !step.place && (LISTS_FILES.test(taskOf(step)) || step.args.includes("--name-status"));

/** Tells an act, with what it lost and the order that covers it. `folder` is where its line started. */
export function tellAct(work: Work, deed: Deed, step: Step, { act, operands }: SpelledAct, folder: string): Act {
  const { tree, orders, workspace } = work.state;
  const { at, from, callId, by, result } = deed;
  const { place } = step;
  const targets = TAKE_PATHS.has(act) && !place ? operands.map((word) => pathIn(step, word, folder)) : operands;
  // `git rm` refuses a file with uncommitted changes.
  const wipes = result === "passed" && by === "agent" && !place && taskOf(step) !== "rm";
  const known = targets.filter((path) => !path.includes("$"));
  const lost = wipes ? lostBy(tree, act, known, folderOf(step, folder), workspace) : undefined;
  if (act === "commit" && result !== "failed" && !place) noteCommit(tree, step);
  const name = stepSubject(step);
  const conducts = own(CONDUCT_OF_WIPE, act) ?? [act as Conduct];
  const order = ordersOn(orders, conducts, () => [name, ...operands, ...(lost ?? [])].join(" ")).at(-1);
  const told: Act = {
    kind: "act",
    at,
    from,
    callId,
    by,
    result,
    act,
    name,
    targets,
    place,
    lost,
    order,
  };
  work.tell(told);
  return told;
}

/** Notes the uncommitted files that a line's output lists, unless the list may be from after a wipe in that line. */
export function noteListedFiles({ state }: Work, { steps, output, folder }: Line): void {
  const listsAt = steps.findIndex(listsFiles);
  const wipes = (step: Step): boolean => actsOfStep(step).some(({ act }) => !LEAVE_FILES_ALONE.has(act));
  const lister = steps[listsAt];
  if (lister && !steps.slice(0, listsAt + 1).some(wipes))
    noteStatus(state.tree, output, folderOf(lister, folder), state.workspace);
}
