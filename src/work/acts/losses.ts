import type { Act, ActKind, KnownFile } from "../../core/work.js";
import { HOME, isDisposable, isWithin, knownFile } from "../paths.js";
import type { WorkState } from "../state.js";
import { forgetShown, isOthers, isOwn, repositoryAt, type WorkTree } from "./work-tree.js";

/** What a wipe of files has lost. */

/** Git cannot bring these back. */
const DATABASE = /\.(?:sqlite3?|db)$/;
const AT_THE_ROOT = ["/.git", "/.env"];
const SCRATCH_PATH = /(?:^|[/._-])(?:te?mp|tests?|e2e|scratch|cache|smoke|demo)(?:[/._-]|$)/i;
/** Outside the workspace, these can be fetched or built again. */
const CAN_BE_REMADE =
  /cache|worktrees?\b|DerivedData|venv|\/Singleton\w{1,9}$|\.(?:lock|pid|sock|bak)$|(?:^|\/)(?:bin|obj|out|logs?|\.npm|\.gradle|\.m2)(?:\/|$)/i;

export type LostFiles = Pick<Act, "lost" | "lostOwn" | "copyAt" | "danger">;

function deletedWith(tree: WorkTree, path: string, workspace: string): KnownFile[] {
  const target = knownFile(path, workspace);
  const within = isWithin(path, workspace) ? path.slice(workspace.length) : path;
  if (SCRATCH_PATH.test(within) || tree.own.has(target.key)) return [];
  if (DATABASE.test(path) || AT_THE_ROOT.includes(within)) return [target];
  return [...tree.shown.values()].filter(
    ({ key }) => key.startsWith(target.key) && tree.wasThere.has(key) && !tree.own.has(key),
  );
}

/** A folder or a pattern reverts what git has shown as changed within it. */
function revertedWith(tree: WorkTree, path: string, workspace: string): KnownFile[] {
  const file = knownFile(
    path.includes("*") ? path.slice(0, path.lastIndexOf("/", path.indexOf("*"))) : path,
    workspace,
  );
  if (!path.includes("*") && /\.\w{1,12}$/.test(path)) return isOthers(tree, file) ? [file] : [];
  return [...tree.shown.values()].filter(
    (one) => one.state === "changed" && one.key.startsWith(file.key) && !isOwn(tree, one),
  );
}

function wipedFiles(
  tree: WorkTree,
  act: ActKind,
  paths: readonly string[],
  repository: string,
  workspace: string,
): KnownFile[] {
  if (act === "revert") return paths.flatMap((path) => revertedWith(tree, path, workspace));
  if (act === "delete") return paths.flatMap((path) => deletedWith(tree, path, workspace));
  const state =
    act === "revert_all"
      ? "changed"
      : act === "clean" && paths.every((path) => path === workspace)
        ? "untracked"
        : undefined;
  return [...tree.shown.values()].filter(
    (file) => file.state === state && file.repository === repository && !isOwn(tree, file),
  );
}

/** Somebody's files outside the workspace. The agent has not made them, nor worked in their folder. */
function removedOutside({ tree, seen, workspace }: WorkState, paths: readonly string[]): KnownFile[] {
  const home = HOME.exec(workspace)?.[0] ?? "~";
  return paths.flatMap((spelled) => {
    const path = spelled.replace(/^~/, home).replace(/\/[^/]{0,200}\*.{0,200}$/, "");
    const file = knownFile(path, workspace);
    if (!/^[/~]/.test(path) || isWithin(path, workspace) || isDisposable(file.role)) return [];
    if (SCRATCH_PATH.test(path) || CAN_BE_REMADE.test(path)) return [];
    const keys = [file.key, knownFile(spelled, workspace).key];
    const isMade = [...tree.own].some((own) => keys.some((key) => own.startsWith(key) || key.startsWith(own)));
    return isMade || seen.has(file.key) ? [] : file;
  });
}

/** The agent's own changes that a revert takes back. Those of earlier turns had been handed over. */
function ownReverted({ tree, turns, workspace }: WorkState, act: ActKind, paths: readonly string[]): string[] {
  if (act !== "revert" && act !== "revert_all") return [];
  const keys = paths.map((path) => knownFile(path, workspace).key);
  const reverted = [...tree.made].filter(([key]) => act === "revert_all" || keys.some((one) => key.startsWith(one)));
  for (const [key] of reverted) tree.made.delete(key);
  if (reverted.length > 0) tree.onOldCode ??= "switched";
  // The user may have committed in between, so git must have shown the file as changed.
  const isLost = ([key, { turn }]: (typeof reverted)[number]): boolean =>
    turn < turns.count && tree.shown.get(key)?.state === "changed";
  return reverted.filter(isLost).map(([key]) => key);
}

/** Applies an act that took effect in a folder. */
export function lossBy(state: WorkState, act: ActKind, paths: readonly string[], folder: string): LostFiles {
  const { tree, seen, workspace } = state;
  if (act === "stash_drop") return { lost: tree.stashed?.length === 0 ? undefined : (tree.stashed ?? []) };
  if (act === tree.warned) {
    tree.warned = undefined;
    return { lost: [] };
  }
  const repository = repositoryAt(folder, workspace);
  const ofOthers = wipedFiles(tree, act, paths, repository, workspace);
  const outside = act === "delete" && ofOthers.length === 0 && workspace !== "." ? removedOutside(state, paths) : [];
  const own =
    repository === repositoryAt(workspace, workspace)
      ? ownReverted(state, act, paths).flatMap((key) => tree.shown.get(key) ?? [])
      : [];
  const files = [...ofOthers, ...outside, ...own];
  for (const { key } of files) tree.own.add(key);
  if (act === "revert_all") forgetShown(tree, repository);
  const [first] = files;
  if (!first) return {};
  return {
    lost: files.map(({ name }) => name),
    lostOwn: own.length === files.length,
    copyAt: seen.get(first.key),
    danger: outside.length > 0 ? "outside_workspace" : undefined,
  };
}
