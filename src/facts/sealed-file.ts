import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { caught, FileError } from "../core/errors.js";
import { BUILD_ID } from "../core/version.js";
import type { OpenFile } from "../io/files.js";
import { withFile } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { digest } from "../util/digest.js";

/** A file of the cache starts with a checksum of its content, of the code that wrote it and of the V8 that ran it. */

export const SEAL_BYTES = 20;
const MAX_BYTES = 256 * 2 ** 20;

/** A CRC, since loading Node's crypto would add a tenth to a hook's run. */
function sealOf(content: Uint8Array): string {
  return digest(BUILD_ID + process.versions.v8) + crc32(content).toString(16).padStart(8, "0");
}

/** A full or read-only disk costs only speed, so it is no error. */
export function writeSealed(path: string, content: Uint8Array): void {
  const sealed = Buffer.concat([Buffer.from(sealOf(content)), content]);
  caught(FileError, () => writeAtomically(path, sealed, 0o600, { sync: false }));
}

/** Undefined if the file is missing or damaged, or other code wrote it. */
export function readSealed(path: string): Buffer | undefined {
  const unseal = ({ fd, size }: OpenFile): Buffer | undefined => {
    if (size > MAX_BYTES) return undefined;
    const sealed = readFileSync(fd);
    const content = sealed.subarray(SEAL_BYTES);
    return sealed.toString("latin1", 0, SEAL_BYTES) === sealOf(content) ? content : undefined;
  };
  const content = caught(FileError, () => withFile(path, unseal));
  return content instanceof FileError ? undefined : content;
}
