import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { DoctorError, FileError } from "../core/errors.js";

export type Write = (data: string | Uint8Array) => void;
export type Content = string | Uint8Array | ((write: Write) => void);

/** A file that appears whole or not at all, and that only its owner can read unless `mode` says otherwise. */
export class PendingFile {
  readonly #path: string;
  readonly #draft: string;
  #fd: number | undefined;

  constructor(path: string, mode = 0o600) {
    this.#path = path;
    this.#draft = join(dirname(path), `.${basename(path).slice(0, 100)}.${randomBytes(6).toString("hex")}.tmp`);
    this.#attempt(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.#fd = openSync(this.#draft, "wx", mode);
      fchmodSync(this.#fd, mode);
    });
  }

  readonly write: Write = (data) => this.#attempt(() => writeFileSync(this.#open(), data));

  /** Without `sync`, a power cut may lose the file; that is good enough for a cache. */
  commit({ sync = true } = {}): void {
    this.#attempt(() => {
      if (sync) fsyncSync(this.#open());
      this.#close();
      renameSync(this.#draft, this.#path);
    });
  }

  discard(): void {
    this.#close();
    if (existsSync(this.#draft)) rmSync(this.#draft);
  }

  #open(): number {
    if (this.#fd === undefined) throw new Error("the file is closed");
    return this.#fd;
  }

  #close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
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
