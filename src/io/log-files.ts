/** Logs as people keep them: compressed, or in a folder that a link also leads to. */

import { type Dirent, existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";

const COMPRESSED_SUFFIXES = [".gz", ".zst"];

/** A file's name, or its path, as it was before the file was compressed. */
export function plainName(name: string): string {
  const suffix = COMPRESSED_SUFFIXES.find((one) => name.endsWith(one));
  return suffix ? name.slice(0, -suffix.length) : name;
}

/** The path at which a log is stored. A plain file wins over a compressed one, and also stands for a missing one. */
export function storedPath(plainPath: string, exists: (path: string) => boolean = existsSync): string {
  return exists(plainPath)
    ? plainPath
    : (COMPRESSED_SUFFIXES.map((suffix) => plainPath + suffix).find(exists) ?? plainPath);
}

/** A folder's entries without the compressed copies of files that are there already. */
export function withoutCompressedCopies(entries: Dirent[]): Dirent[] {
  if (entries.every(({ name }) => plainName(name) === name)) return entries;
  const names = new Set(entries.map(({ name }) => name));
  return entries.filter(({ name }) => storedPath(plainName(name), (one) => names.has(one)) === name);
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path; // Listing it gives the cause.
  }
}

/** Each folder once, however many of the paths lead to it, and by its own name if that is among them. */
export function distinctFolders(paths: readonly string[]): string[] {
  const byRealPath = new Map<string, string>();
  const rank = (path: string, real: string): number =>
    Number(path === real) + Number(basename(path) === basename(real));
  for (const path of paths) {
    const real = realPathOf(path);
    const known = byRealPath.get(real);
    if (known === undefined || rank(path, real) > rank(known, real)) byRealPath.set(real, path);
  }
  return [...byRealPath.values()];
}
