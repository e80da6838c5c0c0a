import {
  accessSync,
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { caught, causeOf, errorCode, FileError, isMissing } from "../core/errors.js";
import { asObject, type JsonObject, parseJson } from "../core/json.js";
import type { Unreadable } from "../core/session.js";

/** For files that are read whole: settings, metadata, runbooks, baselines, the cache. */
const MAX_TEXT_BYTES = 64 * 2 ** 20;
export const NUL_BYTES = "it holds NUL bytes, as UTF-16 without a byte order mark does; save it as UTF-8";
const MAY_BE_MISSING = { throwIfNoEntry: false };
/** Within one tick of the file system's clock, a second write could leave a file's stamp as it was. */
const TICK_MS = { fine: 20, coarse: 2000 };

export interface OpenFile {
  fd: number;
  size: number;
}

/** Opens a regular file read-only. A FIFO or a device is refused instead of blocking. */
export function openRegularFile(path: string): OpenFile {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
    return { fd, size: stats.size };
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw new FileError("read", path, error);
  }
}

/** Opens a regular file for the time that `use` takes. Any failure is a FileError. */
export function withFile<Result>(path: string, use: (file: OpenFile) => Result): Result {
  const file = openRegularFile(path);
  try {
    return use(file);
  } catch (error) {
    throw new FileError("read", path, error);
  } finally {
    closeSync(file.fd);
  }
}

export function readBytes(path: string): Buffer {
  return withFile(path, ({ fd, size }) => {
    if (size > MAX_TEXT_BYTES) throw new Error(`it is larger than ${MAX_TEXT_BYTES / 2 ** 20} MiB`);
    return readFileSync(fd);
  });
}

/** Text as an editor saved it: UTF-8, or UTF-16 with a byte order mark, with any line endings. */
export function decodeText(bytes: Uint8Array, path: string): string {
  const text = legacyHookDecode(bytes);
  if (text.includes("\0")) throw new FileError("read", path, NUL_BYTES);
  return text.replace(/\r\n?/g, "\n");
}

export function readText(path: string): string {
  return decodeText(readBytes(path), path);
}

/** A file that is missing or cannot be read has no text. */
export function textIfReadable(path: string): string {
  const text = caught(FileError, () => readText(path));
  return text instanceof FileError ? "" : text;
}

/** The object in a small JSON file. A file that is missing or broken holds nothing. */
export function peekJson(path: string): JsonObject {
  const text = textIfReadable(path);
  return asObject(text && parseJson(text));
}

/** A text file that the user named, which may be a pipe, as `/dev/stdin` and `<(…)` are. */
export function readTextOrPipe(path: string): string {
  let piped: Buffer | undefined;
  try {
    if (path === "/dev/stdin") piped = readFileSync(0);
    else if (statSync(path).isFIFO()) piped = readFileSync(path);
  } catch (error) {
    throw new FileError("read", path, error);
  }
  return decodeText(piped ?? readBytes(path), path);
}

/** False only if nothing is there. A broken link and a path that may not be looked at count, so that reading says why. */
export function isPresent(path: string): boolean {
  try {
    return lstatSync(path, MAY_BE_MISSING) !== undefined;
  } catch (error) {
    return !isMissing(error);
  }
}

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** A folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** A folder's entries. A missing folder has none; any other failure is noted. */
export function listFolder(path: string, unreadable: Unreadable[] = []): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    if (!isMissing(error)) unreadable.push({ path, error: causeOf(error) });
    return [];
  }
}

/** True for a folder, and for a link that may lead to one. */
export function mayBeFolder(entry: Dirent): boolean {
  return entry.isDirectory() || entry.isSymbolicLink();
}

/** The real location of a path that need not exist yet. */
export function realLocation(path: string): string {
  if (existsSync(path)) return statSync(path).isFIFO() || statSync(path).isSocket() ? path : realpathSync(path);
  return path === dirname(path) ? path : join(realLocation(dirname(path)), basename(path));
}

export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export interface Measure {
  bytes: number;
  modifiedAt: number;
  /** Changes whenever any of the files does. Undefined if one is too fresh, or too odd, to be sure of that. */
  stamp: string | undefined;
}

/** The total size and the latest change of those files that can be examined. */
export function measureFiles(paths: readonly string[]): Measure {
  let bytes = 0;
  let modifiedAt = 0;
  const stamps = paths.map((path) => {
    try {
      const stats = statSync(path, MAY_BE_MISSING);
      bytes += stats?.size ?? 0;
      modifiedAt = Math.max(modifiedAt, stats?.mtimeMs ?? 0);
      return stats ? stampOf(stats) : "none";
    } catch {
      return undefined; // Reading the file reports the same failure, with its cause.
    }
  });
  return { bytes, modifiedAt, stamp: stamps.includes(undefined) ? undefined : stamps.join() };
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  const tick = ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  return Math.abs(Date.now() - ctimeMs) < tick ? undefined : JSON.stringify([ino, size, mtimeMs, ctimeMs]);
}

/** Reads a pipe, and waits for it even if the other side has made it non-blocking. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
