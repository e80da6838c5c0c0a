import { DoctorError, FileError } from "../core/errors.js";
import { CHUNK_BYTES, returnBuffer, takeBuffer } from "./buffers.js";
import { type ByteSource, openByteSource } from "./byte-source.js";
import type { Prefix } from "./file-mark.js";

export const MAX_LINE_BYTES = 128 * 2 ** 20;
const NEWLINE = 0x0a;

export interface LineOptions {
  chunkBytes?: number;
  maxLineBytes?: number;
  /** Where to start: the offset of a line, and the number of lines before it. A compressed log is read whole. */
  from?: { offset: number; lines: number; file?: Prefix };
  /** Keeps a checksum of what is read, so that the source can be marked. */
  marks?: boolean;
}

/**
 * Splits a log into lines without decoding them. After `next()`, the line is `buffer[start, end)`, without its
 * newline, until the next call. Memory is one chunk or the longest line, whichever is larger.
 */
export class LineReader {
  buffer: Buffer;
  start = 0;
  end = 0;
  /** From 1. */
  number = 0;
  offset = 0;
  /** False for a last line that has no newline. */
  terminated = true;
  /** The line was over the limit: it has been skipped, and `start` equals `end`. */
  oversized = false;
  /** Where the buffer's last whole line ends, or -1. */
  lastNewline = -1;

  readonly path: string;
  readonly source: ByteSource;
  readonly #maxLineBytes: number;
  /** The part of the buffer that holds data, and where in it the next line starts. */
  #filled: Buffer;
  #next = 0;
  /** The file offset of the buffer's first byte. */
  #base: number;

  constructor(
    path: string,
    { chunkBytes = CHUNK_BYTES, maxLineBytes = MAX_LINE_BYTES, from, marks }: LineOptions = {},
  ) {
    this.path = path;
    const markAfter = marks ? (from?.file ?? { length: 0, checksum: 0 }) : undefined;
    this.source = this.#guarded(() => openByteSource(path, from?.offset, markAfter));
    this.number = from && this.source.start >= from.offset ? from.lines : 0;
    this.#maxLineBytes = maxLineBytes;
    this.#base = this.source.start;
    this.buffer = takeBuffer(chunkBytes);
    this.#filled = this.buffer.subarray(0, 0);
  }

  get bytesRead(): number {
    return this.#base + this.#next;
  }

  /** `end` is where the next line's newline is in the buffer, if the caller knows. The buffer then stays as it is. */
  next(end?: number): boolean {
    this.offset = this.bytesRead;
    this.oversized = false;
    let newline = end ?? this.#filled.indexOf(NEWLINE, this.#next);
    while (newline < 0) {
      if (this.#filled.length - this.#next > this.#maxLineBytes) {
        this.oversized = true;
        this.#next = this.#filled.length;
      }
      const searched = this.#filled.length - this.#next;
      if (!this.#refill()) break;
      newline = this.#filled.indexOf(NEWLINE, searched);
    }
    this.terminated = newline >= 0;
    this.start = this.#next;
    this.end = this.terminated ? newline : this.#filled.length;
    this.#next = this.terminated ? newline + 1 : this.end;
    this.oversized ||= this.end - this.start > this.#maxLineBytes;
    if (this.oversized) this.start = this.end;
    if (this.bytesRead === this.offset) return false;
    this.number++;
    return true;
  }

  text(): string {
    return this.buffer.toString("utf8", this.start, this.end);
  }

  /** The text of an unterminated last line stays readable. */
  close(): void {
    const { buffer } = this;
    this.source.close();
    this.buffer = Buffer.from(buffer.subarray(this.start, this.terminated ? this.start : this.end));
    [this.start, this.end] = [0, this.buffer.length];
    returnBuffer(buffer);
  }

  /** Moves the unfinished line to the front, growing the buffer if it fills it, and reads more. */
  #refill(): boolean {
    const kept = this.#filled.length - this.#next;
    const full = kept === this.buffer.length;
    if (full) this.#grow();
    else if (this.#next > 0) this.#filled.copy(this.buffer, 0, this.#next);
    this.#base += this.#next;
    this.#next = 0;
    const count = this.#guarded(() => this.source.fill(this.buffer, kept));
    this.#filled = this.buffer.subarray(0, kept + count);
    const newline = this.#filled.subarray(kept).lastIndexOf(NEWLINE);
    this.lastNewline = newline < 0 ? -1 : kept + newline;
    return count > 0;
  }

  #grow(): void {
    const outgrown = this.buffer;
    this.buffer = takeBuffer(Math.min(outgrown.length * 4, this.#maxLineBytes + 1));
    outgrown.copy(this.buffer);
    returnBuffer(outgrown);
  }

  #guarded<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      throw error instanceof DoctorError ? error : new FileError("read", this.path, error);
    }
  }
}

export function withLines<Result>(path: string, options: LineOptions, use: (lines: LineReader) => Result): Result {
  const lines = new LineReader(path, options);
  try {
    return use(lines);
  } finally {
    lines.close();
  }
}
