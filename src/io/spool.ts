import { closeSync, mkdtempSync, openSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCode, FileError } from "../core/errors.js";
import { whenReady } from "./files.js";
import { atEnd, holdSignals } from "./signals.js";
import { copyContent, draftPath } from "./write.js";

export const STDIN = "/dev/stdin";
const CHUNK_BYTES = 2 ** 16;

const copies = new Map<string, string>();

function isPipe(path: string): boolean {
  try {
    return path === STDIN || (path.startsWith("/dev/fd/") && statSync(path).isFIFO());
  } catch {
    return false; // Reading it gives the cause.
  }
}

function readChunk(fd: number, buffer: Buffer): number {
  try {
    return whenReady(() => readSync(fd, buffer));
  } catch (error) {
    if (errorCode(error) === "EOF") return 0;
    throw error;
  }
}

/** A pipe may stay open for hours, and Ctrl-C must work meanwhile, so its content gathers in a file without a name. */
function drain(input: number): number {
  const path = draftPath(join(tmpdir(), "agent-doctor-stdin"));
  const unnamed = openSync(path, "wx+", 0o600);
  rmSync(path);
  const buffer = Buffer.alloc(CHUNK_BYTES);
  for (let count = readChunk(input, buffer); count > 0; count = readChunk(input, buffer))
    writeFileSync(unnamed, buffer.subarray(0, count));
  return unnamed;
}

function copyPipe(path: string): string {
  const input = path === STDIN ? 0 : openSync(path, "r");
  if (process.getBuiltinModule("node:tty").isatty(input))
    throw new Error("it is a terminal; pipe a run's output in, or name a file");
  const unnamed = drain(input);
  holdSignals();
  const folder = mkdtempSync(join(tmpdir(), "agent-doctor-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, "stdin");
  const output = openSync(copy, "wx", 0o600);
  copyContent(unnamed, output);
  closeSync(output);
  closeSync(unnamed);
  return copy;
}

/** A path that can be read more than once. Standard input or `<(…)` is copied to a private file, until the exit. */
export function rereadable(path: string): string {
  if (!isPipe(path)) return path;
  try {
    const copy = copies.get(path) ?? copyPipe(path);
    copies.set(path, copy);
    return copy;
  } catch (error) {
    throw new FileError("read", path, error);
  }
}
