import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isInside } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";

/** Where and when a session was at work. */
export interface Stay {
  workspace?: string;
  time: number;
}

/**
 * The folders that this one may have been before a move or a renaming, with their sessions, the likeliest first. Such a
 * folder is gone, has this one's name or parent, and was last used before this one was first.
 */
export function formerFolders<Item extends Stay>(stays: readonly Item[], here: string): [string, Item[]][] {
  const arrival = stays.reduce(
    (first, { workspace, time }) => (isInside(workspace, here) ? Math.min(first, time) : first),
    Infinity,
  );
  const hasItsName = (folder: string): boolean => basename(folder) === basename(here);
  const newestFirst = stays.toSorted((a, b) => b.time - a.time);
  return [...groupBy(newestFirst, ({ workspace = "" }) => workspace)]
    .filter(
      ([folder, own]) =>
        (hasItsName(folder) || dirname(folder) === dirname(here)) && own.every(({ time }) => time < arrival),
    )
    .filter(([folder]) => folder !== "" && folder !== here && !existsSync(folder))
    .sort(([a], [b]) => Number(hasItsName(b)) - Number(hasItsName(a)));
}

/** For a command that finds no session in a folder that exists: the folder in which its sessions may have begun. */
export function movedFrom(stays: readonly Stay[], here: string): string | undefined {
  const isEmpty = existsSync(here) && !stays.some(({ workspace }) => isInside(workspace, here));
  return isEmpty ? formerFolders(stays, here)[0]?.[0] : undefined;
}
