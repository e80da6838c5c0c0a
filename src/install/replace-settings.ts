import { chownSync, existsSync, realpathSync, statSync } from "node:fs";
import { DoctorError } from "../core/errors.js";
import { readBytes } from "../io/files.js";
import { writeAtomically } from "../io/write.js";

const backupPath = (path: string, number: number): string => `${path}.agent-doctor-${number}.bak`;

/** The backups of a file, oldest first. */
export function backupsOf(file: string): string[] {
  const path = realpathSync(file);
  const backups: string[] = [];
  while (existsSync(backupPath(path, backups.length + 1))) backups.push(backupPath(path, backups.length + 1));
  return backups;
}

/** Returns the backup's path. A symbolic link stays one: the file that it leads to is replaced. */
export function replaceSettings(file: string, before: Buffer, after: string): string {
  const path = realpathSync(file);
  const { mode, uid, gid } = statSync(path);
  const backup = backupPath(path, backupsOf(path).length + 1);
  writeAtomically(backup, before);
  if (!readBytes(path).equals(before))
    throw new DoctorError(`${path} changed while it was being edited, so it was left alone. Run the command again.`);
  writeAtomically(path, after, mode & 0o7777);
  if (process.getuid?.() === 0) chownSync(path, uid, gid);
  if (readBytes(path).toString() !== after)
    throw new DoctorError(`${path} does not read back as it was written. Its earlier content is in ${backup}.`);
  return backup;
}
