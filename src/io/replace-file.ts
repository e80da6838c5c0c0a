import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Environment } from "../core/environment.js";
import { DoctorError, leftAlone } from "../core/errors.js";
import { backUp } from "./backups.js";
import { isWritable, readBytes } from "./files.js";
import { writeAtomically } from "./write.js";

const OWNER_MAY_WRITE = 0o200;

/** A rename can replace any file in a writable folder, so what the file's owner has set up must be checked first. */
export function whyNotReplaceable(file: string): string | undefined {
  const path = realpathSync(file);
  const { mode, nlink, uid } = statSync(path);
  if (!(mode & OWNER_MAY_WRITE) || !isWritable(path)) return "it is read-only";
  if (!isWritable(dirname(path))) return "its folder is read-only";
  if (nlink > 1) return "it has a hard link, which an edit would cut off";
  return [0, uid].includes(process.getuid?.() ?? uid) ? undefined : "it belongs to another user";
}

export function requireReplaceable(file: string): void {
  const cause = whyNotReplaceable(file);
  if (cause) throw leftAlone(file, cause);
}

/** Edits one of the user's files, and returns the backup's path. The mode, the owner and a symbolic link all stay. */
export function replaceFile(file: string, before: Buffer, after: string, env: Environment): string {
  requireReplaceable(file);
  const path = realpathSync(file);
  const { mode, uid, gid } = statSync(path);
  const backup = backUp(file, before, env);
  if (!readBytes(path).equals(before))
    throw new DoctorError(`${path} changed while it was being edited, so it was left alone. Run the command again.`);
  writeAtomically(path, after, mode & 0o7777, { owner: { uid, gid } });
  if (readBytes(path).toString() !== after)
    throw new DoctorError(`${path} does not read back as it was written. Its earlier content is in ${backup}.`);
  return backup;
}
