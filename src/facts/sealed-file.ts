import { createHash } from "node:crypto";
import { closeSync, readSync } from "node:fs";
import { BUILD_ID } from "../core/version.js";
import { MAX_TEXT_BYTES, openRegularFile } from "../io/files.js";
import { writeAtomically } from "../io/write.js";

/** ASCII text in a file that starts with a checksum of that text and of the code that wrote it. */

const SEAL_BYTES = 40;

/** Shared by all reads: fresh memory for each file costs more than reading it. */
let spare = Buffer.alloc(0);

function sealOf(file: Buffer): string {
  return createHash("sha1").update(BUILD_ID).update(file.subarray(SEAL_BYTES)).digest("hex");
}

export function writeSealed(path: string, text: string): void {
  const file = Buffer.alloc(SEAL_BYTES + text.length);
  file.write(text, SEAL_BYTES, "latin1");
  file.write(sealOf(file), "latin1");
  writeAtomically(path, file, 0o600, { sync: false });
}

/** Undefined if the file is damaged, or other code wrote it. */
export function readSealed(path: string): string | undefined {
  const { fd, size } = openRegularFile(path);
  try {
    if (size > MAX_TEXT_BYTES) return undefined;
    if (spare.length < size) spare = Buffer.allocUnsafe(2 * size);
    const file = spare.subarray(0, readSync(fd, spare, 0, size, 0));
    return file.toString("latin1", 0, SEAL_BYTES) === sealOf(file) ? file.toString("latin1", SEAL_BYTES) : undefined;
  } finally {
    closeSync(fd);
  }
}
