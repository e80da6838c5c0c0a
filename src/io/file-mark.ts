import { closeSync, fstatSync, readSync } from "node:fs";
import { FileError } from "../core/errors.js";
import { digest } from "../util/digest.js";
import { openRegularFile } from "./files.js";

const EDGE_BYTES = 2048;
const SAMPLES = 16;
const SAMPLE_BYTES = 128;

/** Enough of a file to tell later whether it has only grown. It holds none of its content. */
export interface FileMark {
  inode: number;
  size: number;
  modifiedAt: number;
  /** The digest covers the bytes before this offset: the first, the last, and samples between. */
  offset: number;
  digest: string;
}

export function markFile(fd: number, offset: number): FileMark {
  const { ino, size, mtimeMs } = fstatSync(fd);
  const buffer = Buffer.allocUnsafe(EDGE_BYTES);
  const piece = (start: number, length: number): string =>
    buffer.toString("latin1", 0, readSync(fd, buffer, 0, Math.min(length, offset - start), start));
  let sampled = piece(0, EDGE_BYTES) + piece(Math.max(0, offset - EDGE_BYTES), EDGE_BYTES);
  for (let index = 1; index < SAMPLES; index++) sampled += piece(Math.floor((offset * index) / SAMPLES), SAMPLE_BYTES);
  return { inode: ino, size, modifiedAt: mtimeMs, offset, digest: digest(sampled) };
}

/** Whether the file is as it was marked, or that with more appended. False if it cannot be read. */
export function hasOnlyGrown(path: string, then: FileMark): boolean {
  let fd: number | undefined;
  try {
    fd = openRegularFile(path).fd;
    const now = markFile(fd, then.offset);
    const sizeFits = now.size === then.size ? now.modifiedAt === then.modifiedAt : now.size > then.size;
    return sizeFits && now.inode === then.inode && now.digest === then.digest;
  } catch (error) {
    if (error instanceof FileError) return false;
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
