import type { CorruptLine } from "../core/coverage.js";
import { caught, FileError } from "../core/errors.js";
import { isObject, type JsonObject, parseJson } from "../core/json.js";
import type { CoverageLog } from "./coverage-log.js";
import type { FileMark } from "./file-mark.js";
import { type LineOptions, LineReader, MAX_LINE_BYTES, withLines } from "./lines.js";
import { isIndentedAfterFirstLine, whyNoRecords } from "./no-records.js";
import { NO_LINES, type Skim, skimLines } from "./skim.js";

export type { Skim };

/** The rest of a log that is shorter than this is parsed sooner than the skimmer is set up. */
const WORTH_SKIMMING_BYTES = 2 ** 17;

/** A place between two lines of a log, from which a later reader can go on. */
export interface Cursor {
  offset: number;
  lines: number;
  records: number;
  /** A broken line just before the cursor. It is corrupt if more lines follow, and else a torn tail. */
  brokenLine: CorruptLine | undefined;
  file: FileMark;
}

export interface RecordOptions extends LineOptions {
  from?: Omit<Cursor, "file"> & Partial<Pick<Cursor, "file">>;
  skim?: Skim;
  /** The newline commits a record: a last line without one is ignored, and a last line with one must be sound. */
  newlineCommits?: boolean;
}

/** Reads a JSONL log one record at a time. A bad line is noted in the coverage, and reading goes on. */
export class RecordReader {
  /** The line of the record that `next()` gave last. */
  readonly line: LineReader;
  readonly #coverage: CoverageLog;
  readonly #options: RecordOptions;
  /** A broken line, held back until it is known whether it is the last. */
  #brokenLine: CorruptLine | undefined;
  #records = 0;
  /** Lines are parsed a batch ahead. A batch lies wholly in the buffer, so it is used up before the buffer is refilled. */
  #batch = NO_LINES;
  #taken = 0;
  #watch: { from: number; visit(isLast: boolean): void } | undefined;
  /** The current line has been dealt with, and is whole. */
  #pastLine = true;

  constructor(path: string, coverage: CoverageLog, options: RecordOptions = {}) {
    this.line = new LineReader(path, options);
    this.#coverage = coverage;
    const isShort = options.from && this.line.source.size - options.from.offset < WORTH_SKIMMING_BYTES;
    this.#options = isShort ? { ...options, skim: undefined } : options;
    this.#records = options.from?.records ?? 0;
    this.#brokenLine = options.from?.brokenLine;
  }

  /** Calls `visit` before each line that reaches into the last `bytes` of the file, and after the last whole line. */
  watchEnd(bytes: number, visit: (isLast: boolean) => void): void {
    this.#watch = { from: this.line.source.size - bytes, visit };
  }

  /** The place after all that has been dealt with. It needs `marks`, and a compressed or UTF-16 log has none. */
  cursor(): Cursor | undefined {
    const { line } = this;
    const offset = this.#pastLine ? line.bytesRead : line.offset;
    const file = line.source.mark?.();
    const lines = offset === line.bytesRead ? line.number : line.number - 1;
    return file && { offset, lines, records: this.#records, brokenLine: this.#brokenLine, file };
  }

  next(): JsonObject | undefined {
    while (this.#advance()) {
      const record = this.#parseLine();
      if (isObject(record)) return this.#accept(record);
      const salvaged = this.#examineBrokenLine();
      if (salvaged) return this.#accept(salvaged);
    }
    if (this.#records === 0) this.#noteBrokenAsCorrupt();
    this.#coverage.tornTail ||= this.#brokenLine !== undefined;
    return undefined;
  }

  /** Notes the current line as corrupt. */
  reject(cause: string): void {
    this.#noteBrokenAsCorrupt();
    this.#coverage.corrupt(this.#here(cause));
  }

  close(): void {
    this.#coverage.bytes += this.line.bytesRead;
    this.line.close();
  }

  #advance(): boolean {
    const { line } = this;
    let hasLine: boolean;
    try {
      hasLine = line.next(this.#batch.ends.at(this.#taken));
    } catch (error) {
      if (!(error instanceof FileError) || this.#records === 0) throw error;
      this.reject(`the rest cannot be read: ${error.reason}`);
      return false;
    }
    const watch = this.#watch;
    if (watch && line.bytesRead >= watch.from) {
      if (!line.terminated) this.#watch = undefined;
      this.#pastLine = false;
      watch.visit(!line.terminated);
    }
    this.#pastLine = line.terminated;
    if (!hasLine) return false;
    if (line.terminated || !this.#options.newlineCommits) return true;
    this.#coverage.tornTail = true;
    return false;
  }

  #parseLine(): unknown {
    const { line } = this;
    const { skim } = this.#options;
    if (skim && this.#taken === this.#batch.ends.length && !line.oversized) {
      this.#batch = skimLines(line.buffer, line.start, line.lastNewline, skim);
      this.#taken = 0;
    }
    return this.#taken < this.#batch.ends.length ? this.#batch.values[this.#taken++] : parseJson(line.text());
  }

  #accept(record: JsonObject): JsonObject {
    this.#noteBrokenAsCorrupt();
    this.#records++;
    this.#coverage.records++;
    return record;
  }

  /** Notes what is wrong with the line. A record that follows a run of NULs is whole, and is returned. */
  #examineBrokenLine(): JsonObject | undefined {
    const text = this.line.text();
    if (this.line.number === 1 && /^[{[]$/.test(text.trim()) && isIndentedAfterFirstLine(this.line.path))
      throw new FileError("read", this.line.path, whyNoRecords(this.line.path));
    const lastNul = text.lastIndexOf("\0");
    if (this.line.oversized) this.reject(`longer than ${MAX_LINE_BYTES / 2 ** 20} MiB`);
    else if (lastNul >= 0) this.reject("a run of NUL bytes");
    else if (text.trim() !== "") {
      this.#noteBrokenAsCorrupt();
      if (!text.trimStart().startsWith("{")) this.reject("not a JSON object");
      else if (this.#options.newlineCommits) this.reject("not valid JSON");
      else if (this.line.terminated) this.#brokenLine = this.#here("not valid JSON");
      else this.#coverage.tornTail = true;
    }
    const rest = lastNul >= 0 ? parseJson(text.slice(lastNul + 1)) : undefined;
    return isObject(rest) ? rest : undefined;
  }

  #noteBrokenAsCorrupt(): void {
    if (this.#brokenLine) this.#coverage.corrupt(this.#brokenLine);
    this.#brokenLine = undefined;
  }

  #here(cause: string): CorruptLine {
    return { path: this.line.path, line: this.line.number, offset: this.line.offset, cause };
  }
}

export type DecodeRecord = (record: JsonObject, line: LineReader) => void;

/** Decodes the reader's current record. One that overflows the stack is noted as corrupt. */
export function decodeRecord(reader: RecordReader, record: JsonObject, decode: DecodeRecord): void {
  try {
    decode(record, reader.line);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reader.reject("nested too deeply");
  }
}

/** Hands each record of a log to `decode`. */
export function readRecords(path: string, coverage: CoverageLog, options: RecordOptions, decode: DecodeRecord): void {
  const reader = new RecordReader(path, coverage, options);
  try {
    for (let record = reader.next(); record; record = reader.next()) decodeRecord(reader, record, decode);
  } finally {
    reader.close();
  }
}

const HEAD_CHUNK_BYTES = 2 ** 14;
const HEAD_MAX_LINES = 200;

/** The first records of a log. */
export function readHead(path: string, count: number): JsonObject[] {
  const records: JsonObject[] = [];
  withLines(path, { chunkBytes: HEAD_CHUNK_BYTES }, (lines) => {
    while (records.length < count && lines.number < HEAD_MAX_LINES && lines.next()) {
      const record = parseJson(lines.text());
      if (isObject(record)) records.push(record);
    }
  });
  return records;
}

/** The first record of a log, or none if it cannot be read: a full read will say why. */
export function peekRecord(path: string): JsonObject {
  const head = caught(FileError, () => readHead(path, 1));
  return head instanceof FileError ? {} : (head[0] ?? {});
}
