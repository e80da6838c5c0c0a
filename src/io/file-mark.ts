import { fstatSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { caught, FileError } from "../core/errors.js";
import { CHUNK_BYTES, returnBuffer, takeBuffer } from "./buffers.js";
import type { OpenFile } from "./files.js";
import { withFile } from "./files.js";

const END_BYTES = 4096;

/** A checksum of a file's first bytes. */
export interface Prefix {
  length: number;
  checksum: number;
}

/** Enough of a file to tell later whether it has only grown. It holds none of its content. */
export interface FileMark extends Prefix {
  inode: number;
  /** The checksum of the last few bytes of the prefix. */
  endChecksum: number;
}

function checksumOf(fd: number, from: number, to: number): number {
  const buffer = takeBuffer(Math.min(CHUNK_BYTES, Math.max(END_BYTES, to - from)));
  let checksum = 0;
  for (let at = from, count = 1; at < to && count > 0; at += count) {
    count = readSync(fd, buffer, 0, Math.min(buffer.length, to - at), at);
    if (count > 0) checksum = crc32(buffer.subarray(0, count), checksum);
  }
  returnBuffer(buffer);
  return checksum;
}

/** Adds what is new of `bytes`, which stand in the file at `position`. */
export function extendPrefix(prefix: Prefix, bytes: Buffer, position: number): void {
  const added = bytes.subarray(prefix.length - position);
  if (added.length > 0) prefix.checksum = crc32(added, prefix.checksum);
  prefix.length += added.length;
}

export function markFile(fd: number, { length, checksum }: Prefix): FileMark {
  const endChecksum = checksumOf(fd, Math.max(0, length - END_BYTES), length);
  return { inode: fstatSync(fd).ino, length, checksum, endChecksum };
}

/**
 * Whether the file is as it was marked, or that with more appended. False if it cannot be read. An edit that keeps
 * the length, as when a token is overwritten, shows only in the checksum of every byte, which `endOnly` leaves out.
 */
export function hasOnlyGrown(path: string, then: FileMark, endOnly = false): boolean {
  const isPrefix = ({ fd, size }: OpenFile): boolean => {
    const now = markFile(fd, then);
    if (size < then.length || now.inode !== then.inode || now.endChecksum !== then.endChecksum) return false;
    return endOnly || checksumOf(fd, 0, then.length) === then.checksum;
  };
  return caught(FileError, () => withFile(path, isPrefix)) === true;
}
