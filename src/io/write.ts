import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { DoctorError, FileError } from "../core/errors.js";
import { holdSignals } from "./signals.js";

export type Write = (data: string | Uint8Array) => void;
export type Content = string | Uint8Array | ((write: Write) => void);

const BUFFER_BYTES = 2 ** 20;

/**
 * A file that appears whole or not at all, and that only its owner can read unless `mode` says otherwise.
 * Until `commit`, its content is in memory or in a file without a name, so a process that is killed leaves nothing.
 */
export class PendingFile {
  readonly #path: string;
  readonly #draft: string;
  readonly #mode: number;
  #chunks: Uint8Array[] = [];
  #buffered = 0;
  #unnamed: number | undefined;

  constructor(path: string, mode = 0o600) {
    this.#path = path;
    this.#mode = mode;
    this.#draft = join(dirname(path), `.${basename(path).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`);
    this.#attempt(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      accessSync(dirname(path), constants.W_OK);
    });
  }

  readonly write: Write = (data) => {
    if (this.#buffered >= BUFFER_BYTES) this.#attempt(() => this.#flushTo(this.#openUnnamed()));
    const chunk = Buffer.from(data);
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
  };

  /** Without `sync`, a power cut may lose the file; that is good enough for a cache. */
  commit({ sync = true } = {}): void {
    holdSignals();
    this.#attempt(() => {
      const fd = openSync(this.#draft, "wx", this.#mode);
      try {
        fchmodSync(fd, this.#mode);
        if (this.#unnamed !== undefined) copy(this.#unnamed, fd);
        this.#flushTo(fd);
        if (sync) fsyncSync(fd);
      } finally {
        closeSync(fd);
      }
      renameSync(this.#draft, this.#path);
    });
    this.discard();
  }

  discard(): void {
    if (this.#unnamed !== undefined) closeSync(this.#unnamed);
    this.#unnamed = undefined;
    if (existsSync(this.#draft)) rmSync(this.#draft);
  }

  #openUnnamed(): number {
    if (this.#unnamed !== undefined) return this.#unnamed;
    this.#unnamed = openSync(this.#draft, "wx+", 0o600);
    rmSync(this.#draft);
    return this.#unnamed;
  }

  #flushTo(fd: number): void {
    writeFileSync(fd, Buffer.concat(this.#chunks));
    this.#chunks = [];
    this.#buffered = 0;
  }

  #attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.discard();
      throw error instanceof DoctorError ? error : new FileError("write", this.#path, error);
    }
  }
}

function copy(from: number, to: number): void {
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  for (let position = 0, length = 1; length > 0; position += length) {
    length = readSync(from, buffer, 0, buffer.length, position);
    writeFileSync(to, buffer.subarray(0, length));
  }
}

export function writeAtomically(path: string, content: Content, mode?: number, options?: { sync: boolean }): void {
  const file = new PendingFile(path, mode);
  try {
    if (typeof content === "function") content(file.write);
    else file.write(content);
  } catch (error) {
    file.discard();
    throw error;
  }
  file.commit(options);
}
