import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import type { Environment } from "../core/environment.js";
import { leftAlone } from "../core/errors.js";
import { digest } from "../util/digest.js";
import { xdgFolder } from "./environment.js";
import { realLocation } from "./files.js";
import { writeAtomically } from "./write.js";

/** A settings file may hold a password, so its backups lie where no commit and no dotfiles tool picks them up. */

const WORK_TREE_MARKS = [".git", ".hg", ".jj", ".svn"];

function isInWorkTree(folder: string): boolean {
  if (WORK_TREE_MARKS.some((mark) => existsSync(join(folder, mark)))) return true;
  return folder !== dirname(folder) && isInWorkTree(dirname(folder));
}

/** A link on the way from the home folder is how a dotfiles folder takes in `~/.local` or `~/.cache`. */
function isPrivate(folder: string, { home }: Environment): boolean {
  const [real, fromHome] = [realLocation(folder), relative(home, folder)];
  return !isInWorkTree(real) && (fromHome.startsWith("..") || real === join(realLocation(home), fromHome));
}

function lastingFolder(env: Environment): string | undefined {
  return (["XDG_STATE_HOME", "XDG_CACHE_HOME"] as const)
    .map((base) => join(xdgFolder(env, base), "agent-doctor", "backups"))
    .find((folder) => isPrivate(folder, env));
}

function temporaryFolder(file: string): string {
  if (!isInWorkTree(realLocation(tmpdir()))) return mkdtempSync(join(tmpdir(), "agent-doctor-backup-"));
  throw leftAlone(file, "its backup needs an XDG_STATE_HOME outside every work tree");
}

function backupPath(folder: string, file: string, number: number): string {
  return join(folder, `${basename(file)}.${digest(realpathSync(file))}.${number}.bak`);
}

function backupsIn(folder: string, file: string): string[] {
  const backups: string[] = [];
  while (existsSync(backupPath(folder, file, backups.length + 1)))
    backups.push(backupPath(folder, file, backups.length + 1));
  return backups;
}

/** The backups of a file, oldest first. Undefined where they go to temporary folders, and cannot be found again. */
export function backupsOf(file: string, env: Environment): string[] | undefined {
  const folder = lastingFolder(env);
  return folder === undefined ? undefined : backupsIn(folder, file);
}

/** Returns the backup's path. Only the user can read the backup. */
export function backUp(file: string, content: Uint8Array, env: Environment): string {
  const folder = lastingFolder(env) ?? temporaryFolder(file);
  // A bare repository whose work tree is the home folder leaves no mark there.
  writeAtomically(join(folder, ".gitignore"), "*\n");
  const backup = backupPath(folder, file, backupsIn(folder, file).length + 1);
  writeAtomically(backup, content);
  return backup;
}
