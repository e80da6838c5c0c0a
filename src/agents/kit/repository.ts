import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { textIfReadable } from "./setup.js";

/** A folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The root of the checkout that holds a folder, or the folder itself outside any. */
export function checkoutRoot(folder: string): string {
  return foldersUpFrom(folder).find((candidate) => existsSync(join(candidate, ".git"))) ?? folder;
}

/** As `checkoutRoot`, but a linked worktree leads to the checkout that it was made from. */
export function mainCheckoutRoot(folder: string): string {
  const root = checkoutRoot(folder);
  const link = /^gitdir:(.+)/.exec(textIfReadable(join(root, ".git")))?.[1]?.trim();
  const worktrees = link && dirname(resolve(root, link));
  return worktrees && basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : root;
}
