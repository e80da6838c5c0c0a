import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { foldersUpFrom, textIfReadable } from "../../io/files.js";

const isCheckout = (folder: string): boolean => existsSync(join(folder, ".git"));

/** The root of the checkout that holds a folder, or the folder itself outside any. */
export function checkoutRoot(folder: string): string {
  return foldersUpFrom(folder).find(isCheckout) ?? folder;
}

/** From a root down to a folder inside it. By default the root is that of its checkout, and outside any the folder itself. */
export function foldersFromRoot(folder: string, root = checkoutRoot(folder)): string[] {
  const folders = foldersUpFrom(folder);
  return folders.slice(0, folders.indexOf(root) + 1).reverse();
}

/** The nearest folder that holds one of these names, or else the folder itself. */
export function markedRoot(folder: string, markers: readonly unknown[]): string {
  return foldersUpFrom(folder).find((above) => markers.some((name) => existsSync(join(above, String(name))))) ?? folder;
}

/** As `checkoutRoot`, but a linked worktree leads to the checkout that it was made from. */
export function mainCheckoutRoot(folder: string): string {
  const root = checkoutRoot(folder);
  const link = /^gitdir:(.+)/.exec(textIfReadable(join(root, ".git")))?.[1]?.trim();
  const worktrees = link && dirname(resolve(root, link));
  return worktrees && basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : root;
}

/** From the root of the checkout down to the folder. Outside a checkout, from the root of the disk. */
export function foldersDownTo(folder: string): string[] {
  const folders = foldersUpFrom(folder).reverse();
  return folders.slice(Math.max(0, folders.findLastIndex(isCheckout)));
}
