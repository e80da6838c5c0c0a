import { closeSync, readSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { extendPrefix, type FileMark, markFile, type Prefix } from "./file-mark.js";
import { openRegularFile } from "./files.js";
import { lazyPackage } from "./lazy.js";

const UTF8_BOM_BYTES = 3;
const ZSTD_MAGIC = 0xfd2fb528;
const GZIP_MAGIC = 0x8b1f;
const MIN_DECOMPRESSED_LIMIT = 2 ** 30;
const MAX_COMPRESSION_RATIO = 2000;

const zstd = lazyPackage<typeof import("fzstd")>("fzstd");
const fflate = lazyPackage<typeof import("fflate")>("fflate");

interface Compression {
  name: string;
  /** How much to feed it at a time. A kilobyte of gzip can hold 1 MiB, and one of zstd 32 MiB. */
  stepBytes: number;
  decoder(onData: (chunk: Uint8Array) => void): { push(data: Uint8Array, final: boolean): void };
}

function compressionOf(head: Buffer): Compression | undefined {
  if (head.readUInt32LE() === ZSTD_MAGIC)
    return { name: "zstd", stepBytes: 512, decoder: (onData) => new (zstd().Decompress)(onData) };
  if (head.readUInt16LE() === GZIP_MAGIC)
    return { name: "gzip", stepBytes: 2 ** 14, decoder: (onData) => new (fflate().Gunzip)(onData) };
  return undefined;
}

/** Fills the buffer from `start` as far as it can, and says how many bytes it wrote. 0 is the end. */
type Fill = (buffer: Buffer, start: number) => number;

export interface ByteSource {
  fill: Fill;
  close(): void;
  /** The size of the file on disk. */
  size: number;
  /** The offset of the first byte given, which is past a byte order mark. */
  start: number;
  /** A mark of the bytes given so far. Absent unless asked for, and for a compressed or UTF-16 log. */
  mark?(): FileMark;
}

/** Reads to the size that the file had when it was opened, so a log that keeps growing still ends. */
function fileBytes(fd: number, from: number, size: number, prefix?: Prefix): Fill {
  let position = from;
  return (buffer, start) => {
    const count = readSync(fd, buffer, start, Math.min(buffer.length - start, size - position), position);
    if (prefix) extendPrefix(prefix, buffer.subarray(start, start + count), position);
    position += count;
    return count;
  };
}

/** Passes the input through a converter, a step at a time. An empty step tells it that the input has ended. */
function converted(input: Fill, stepBytes: number, convert: (step: Buffer) => Uint8Array[]): Fill {
  let ready: Uint8Array[] = [];
  let ended = false;
  return (buffer, start) => {
    while (ready.length === 0 && !ended) {
      const step = Buffer.allocUnsafe(stepBytes);
      const count = input(step, 0);
      ended = count === 0;
      ready = convert(step.subarray(0, count)).filter((chunk) => chunk.length > 0);
    }
    const chunk = ready.shift();
    if (!chunk) return 0;
    const count = Math.min(chunk.length, buffer.length - start);
    buffer.set(chunk.subarray(0, count), start);
    if (count < chunk.length) ready.unshift(chunk.subarray(count));
    return count;
  };
}

function decompressed(input: Fill, compressedBytes: number, compression: Compression): Fill {
  const limit = Math.max(MIN_DECOMPRESSED_LIMIT, compressedBytes * MAX_COMPRESSION_RATIO);
  const chunks: Uint8Array[] = [];
  let total = 0;
  const decoder = compression.decoder((chunk) => {
    chunks.push(total === 0 && getBOMEncoding(chunk) === "utf-8" ? chunk.subarray(UTF8_BOM_BYTES) : chunk);
    total += chunk.length;
  });
  return converted(input, compression.stepBytes, (step) => {
    try {
      decoder.push(step, step.length === 0);
    } catch {
      throw new Error(`its ${compression.name} data is damaged or incomplete`);
    }
    if (total > limit) throw new Error(`it expands to over ${MAX_COMPRESSION_RATIO} times its size`);
    return chunks.splice(0);
  });
}

function asUtf8(input: Fill, encoding: string): Fill {
  const decoder = new TextDecoder(encoding);
  return converted(input, 2 ** 16, (step) => [Buffer.from(decoder.decode(step, { stream: step.length > 0 }))]);
}

/**
 * A log's content as UTF-8, whether it is stored plain, compressed or as UTF-16. Only a plain one heeds `from`, and
 * `markAfter`: the part of the file that has a checksum already, which reaches at least to `from`.
 */
export function openByteSource(path: string, from = 0, markAfter?: Prefix): ByteSource {
  const { fd, size } = openRegularFile(path);
  const close = (): void => closeSync(fd);
  try {
    const head = Buffer.alloc(4);
    const headLength = readSync(fd, head, 0, head.length, 0);
    const compression = compressionOf(head);
    if (compression) return { fill: decompressed(fileBytes(fd, 0, size), size, compression), close, size, start: 0 };
    const encoding = getBOMEncoding(head.subarray(0, headLength));
    if (encoding && encoding !== "utf-8")
      return { fill: asUtf8(fileBytes(fd, 0, size), encoding), close, size, start: 2 };
    const start = Math.max(from, encoding ? UTF8_BOM_BYTES : 0);
    const prefix = markAfter && { ...markAfter };
    if (prefix && encoding) extendPrefix(prefix, head.subarray(0, UTF8_BOM_BYTES), 0);
    const fill = fileBytes(fd, start, Math.max(start, size), prefix);
    return { fill, close, size, start, mark: prefix && (() => markFile(fd, prefix)) };
  } catch (error) {
    close();
    throw error;
  }
}
