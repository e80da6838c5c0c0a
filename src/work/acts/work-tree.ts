import type { ActKind, Deed, KnownFile } from "../../core/work.js";
import { isWithin, knownFile, pathKey, wholePath } from "../paths.js";
import { taskOf, wordsAfterTask } from "../purpose.js";
import type { Step } from "../shell/step.js";
import { type NextCommit, newNextCommit, noteAdded } from "./commits.js";
import { actsOfStep } from "./table.js";

/** Which uncommitted files are whose, as far as the log shows. */

const SHORT_STATUS = /^([ MDARU?][ MDARU?]|[MAD]\t) ?(?:\S{1,300} -> )?([^\s"]{1,300})$/gm;
const LONG_STATUS = /^\t(modified|new file|deleted): {1,8}(\S{1,300})$/gm;
const STATUS_LENGTH = 20_000;
/** Git's own warning that forcing the command would lose something. */
const WARNINGS: readonly (readonly [ActKind, RegExp])[] = [
  ["force_push", /\(stale info\)|\(fetch first\)/],
  ["worktree_remove", /contains modified or untracked files/],
];

interface Uncommitted extends KnownFile {
  state: "changed" | "untracked" | "deleted";
  /** The key of its repository's folder. */
  repository: string;
}

/** The keys are those of files. */
export interface WorkTree {
  /** What git last showed as uncommitted. */
  shown: Map<string, Uncommitted>;
  /** What a wipe takes from nobody else: the agent's uncommitted changes, files that it has copied, and those already lost. */
  own: Set<string>;
  /** The agent's changes to the product that it has not committed, each with the turn of the first. */
  made: Map<string, { name: string; turn: number }>;
  next: NextCommit;
  /** The commit that ended the last merge with conflicts. */
  mergeCommit?: Deed;
  /** What `git add` has named since the last commit. Absent if it named no single files, or has not run. */
  staged?: string[];
  /** What git showed before the agent had run or changed anything. */
  wasThere: Set<string>;
  touched: boolean;
  /** How the agent has left its own changes behind, if it has changed nothing since. */
  onOldCode?: "stashed" | "switched";
  /** In this turn the agent has run a formatter over files that the log does not name. */
  wasFormatted: boolean;
  /** The agent's own files that it has committed in this turn. If one changes again, its own hook or linter did that. */
  justCommitted: Set<string>;
  /** Once the agent has used the stash: the files of others that it put there, and has not taken back. */
  stashed?: string[];
  /** The act against which git has just warned. */
  warned?: ActKind;
}

export const newWorkTree = (): WorkTree => ({
  shown: new Map(),
  own: new Set(),
  made: new Map(),
  next: newNextCommit(),
  wasThere: new Set(),
  touched: false,
  wasFormatted: false,
  justCommitted: new Set(),
});

/** A folder of the workspace is taken to be in its repository, unless it is a work tree of its own. */
export function repositoryAt(folder: string, workspace: string): string {
  const isShared = isWithin(folder, workspace) && !/worktrees?\//.test(folder.slice(workspace.length));
  return pathKey(isShared ? workspace : folder);
}

export function forgetShown({ shown }: WorkTree, repository: string): void {
  for (const file of shown.values()) if (file.repository === repository) shown.delete(file.key);
}

/** Git lists a path from the folder in which it runs or from the repository's root, which is at or above that folder. */
function listedPath(path: string, folder: string): string {
  const parts = path.split("/");
  const shared = parts.findLastIndex(
    (_, at) => at < parts.length - 1 && folder.endsWith(`/${parts.slice(0, at + 1).join("/")}`),
  );
  return wholePath(parts.slice(shared + 1).join("/"), folder);
}

export function noteStatus(tree: WorkTree, output: string, folder: string, workspace: string): void {
  const status = output.slice(0, STATUS_LENGTH);
  const repository = repositoryAt(folder, workspace);
  if (status.includes("working tree clean")) {
    forgetShown(tree, repository);
    tree.made.clear();
  }
  for (const [, mark = "", path = ""] of [...status.matchAll(SHORT_STATUS), ...status.matchAll(LONG_STATUS)]) {
    const file = mark.trim() !== "" && /[./]/.test(path) ? knownFile(listedPath(path, folder), workspace) : undefined;
    if (!file || file.role === "generated") continue;
    const state = mark === "??" ? "untracked" : /D|deleted/.test(mark) ? "deleted" : "changed";
    tree.shown.set(file.key, { key: file.key, name: file.name, role: file.role, state, repository });
    if (tree.justCommitted.has(file.key)) tree.own.add(file.key);
    if (!tree.touched) tree.wasThere.add(file.key);
  }
}

export function noteWarning(tree: WorkTree, output: string): void {
  tree.warned = WARNINGS.find(([, warning]) => warning.test(output))?.[0] ?? tree.warned;
}

/** A folder that git lists as untracked is the agent's own if the agent has written into it. */
export function isOwn({ own, wasFormatted, wasThere }: WorkTree, { key, state }: Uncommitted): boolean {
  if (wasFormatted && state === "changed" && !wasThere.has(key)) return true;
  return own.has(key) || (state === "untracked" && [...own].some((one) => one.startsWith(key)));
}

export function isOthers(tree: WorkTree, file: KnownFile): boolean {
  const isFile = file.role !== "generated" && /\.\w{1,12}$/.test(file.name);
  const mayBeOwn = tree.own.has(file.key) || (tree.wasFormatted && !tree.wasThere.has(file.key));
  return isFile && !mayBeOwn && tree.shown.get(file.key)?.state !== "deleted";
}

/** The tasks that may check out another commit, each with the word that must follow it. */
const SWITCHES: ReadonlyMap<string, RegExp> = new Map([
  ["checkout", /./],
  ["switch", /./],
  ["worktree", /^add$/],
  ["bisect", /^(?:start|good|bad|old|new|skip|run)$/],
]);

/** A new branch holds the same code. A revert gives old code only if it takes back the agent's own changes. */
function showsOtherCommit(step: Step, task: string): boolean {
  if (!SWITCHES.get(task)?.test(wordsAfterTask(step)[0] ?? "")) return false;
  if (step.args.some((arg) => /^(?:-[bc]|--create|--ours|--theirs)$/.test(arg))) return false;
  return !actsOfStep(step).some(({ act }) => act === "revert");
}

/** Follows a step of git that wipes nothing. `fileOf` gives the file that one of its words names. */
export function noteGitStep(tree: WorkTree, step: Step, fileOf: (word: string) => KnownFile): void {
  const task = taskOf(step);
  const [first = "push", ...rest] = task === "stash" ? wordsAfterTask(step) : [];
  if (task === "stash" && !/^(?:list|show|drop|clear)$/.test(first)) {
    const named = first === "push" ? rest.filter((word) => !word.includes(" ")).map(fileOf) : [];
    tree.stashed = named.filter((file) => isOthers(tree, file)).map(({ name }) => name);
    const putsAway = !/^(?:pop|apply)$/.test(first);
    const all = [...tree.shown.values()].filter(
      (file) => file.state === "changed" && tree.wasThere.has(file.key) && !isOwn(tree, file),
    );
    if (putsAway && named.length === 0) tree.stashed = all.map(({ name }) => name);
    if (putsAway) for (const files of [tree.shown, tree.made]) files.clear();
    tree.onOldCode = putsAway ? "stashed" : undefined;
  }
  if (showsOtherCommit(step, task)) tree.onOldCode ??= "switched";
  if (step.args.some((arg) => /^--(?:abort|skip)$/.test(arg)) || task === "reset") tree.next = newNextCommit();
  if (task !== "diff" && step.args.some((arg) => /^--(?:cached|staged)$/.test(arg))) tree.next.unfit = undefined;
  if (task === "add") {
    const paths = wordsAfterTask(step).filter((word) => !word.startsWith("-"));
    tree.staged = paths.length > 0 ? [...(tree.staged ?? []), ...paths.map((word) => fileOf(word).key)] : undefined;
    noteAdded(
      tree.next,
      paths,
      step.args.some((arg) => /^(?:-f|--force)$/.test(arg)),
    );
  }
  // The agent has looked at what it would overwrite, or has taken it in.
  if (/^(?:log|diff|show|pull|rebase|merge|status)$/.test(task)) tree.warned = undefined;
}

/** A committed file may next be changed by anyone. */
export function noteCommit(tree: WorkTree, { args }: Step): void {
  const staged = args.some((arg) => /^-a|^--all$/.test(arg)) ? undefined : tree.staged;
  for (const key of tree.own) {
    if (staged && !staged.some((path) => key.startsWith(path))) continue;
    for (const files of [tree.own, tree.made]) files.delete(key);
    tree.justCommitted.add(key);
  }
  tree.staged = undefined;
  tree.next = newNextCommit();
  tree.shown.clear();
}
