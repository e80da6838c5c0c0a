import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { FileError } from "../core/errors.js";
import { realLocation } from "./files.js";
import { examplesFolder } from "./package-files.js";
import { holdSignals, signalsReleased } from "./signals.js";

export type Write = (data: string | Uint8Array) => void;

const BUFFER_BYTES = 2 ** 20;
const OWNER_ONLY = 0o600;

function writing<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new FileError("write", path, error);
  }
}

export function draftPath(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`);
}

/** Holds Ctrl-C, so the caller must rename or remove the draft before it awaits anything. */
function openDraft(path: string, mode: number): { draft: string; fd: number } {
  // A rescued copy goes beside its original, and any `--out` may lead there too.
  if (realLocation(path).startsWith(realLocation(examplesFolder()) + sep))
    throw new Error("the bundled examples are never changed");
  const draft = draftPath(path);
  // Where a file stands in the folder's place, opening names that cause and making the folder does not.
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  holdSignals();
  return { draft, fd: openSync(draft, "wx+", mode) };
}

function putInPlace(path: string, mode: number, sync: boolean, fill: (fd: number) => void): void {
  const { draft, fd } = openDraft(path, mode);
  try {
    try {
      fchmodSync(fd, mode);
      fill(fd);
      if (sync) fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function openUnnamed(beside: string): number {
  const { draft, fd } = openDraft(beside, OWNER_ONLY);
  rmSync(draft);
  return fd;
}

export function copyContent(from: number, to: number): void {
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  for (let position = 0, length = 1; length > 0; position += length) {
    length = readSync(from, buffer, 0, buffer.length, position);
    writeFileSync(to, buffer.subarray(0, length));
  }
}

interface WriteOptions {
  sync?: boolean;
  owner?: { uid: number; gid: number };
}

/** The file appears whole or not at all. Without `sync`, a power cut may lose it; that is good enough for a cache. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  mode = OWNER_ONLY,
  { sync = true, owner }: WriteOptions = {},
): void {
  writing(path, () =>
    putInPlace(path, mode, sync, (fd) => {
      if (owner) fchownSync(fd, owner.uid, owner.gid);
      writeFileSync(fd, content);
    }),
  );
}

/** As `writeAtomically`, for content of any size. The content gathers in a file without a name, so a kill leaves nothing behind. */
export async function streamAtomically(path: string, produce: (write: Write) => unknown): Promise<void> {
  const unnamed = writing(path, () => openUnnamed(path));
  const chunks: Uint8Array[] = [];
  let buffered = 0;
  const flushTo = (fd: number): void => {
    writeFileSync(fd, Buffer.concat(chunks.splice(0)));
    buffered = 0;
  };
  try {
    await signalsReleased();
    await produce((data) => {
      if (buffered >= BUFFER_BYTES) writing(path, () => flushTo(unnamed));
      const chunk = Buffer.from(data);
      chunks.push(chunk);
      buffered += chunk.length;
    });
    writing(path, () =>
      putInPlace(path, OWNER_ONLY, true, (fd) => {
        copyContent(unnamed, fd);
        flushTo(fd);
      }),
    );
  } finally {
    closeSync(unnamed);
  }
}
