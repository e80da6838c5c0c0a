import { readFileSync } from "node:fs";
import { groupBy } from "../model/collections.js";
import { parseJson } from "../model/json.js";
import { packageFile } from "./package-files.js";

/**
 * Names what a decoder never looks at. Most of a log's bytes are copies and bodies, and they are checked for being
 * JSON without being built. Make each a constant: it is compiled once. This is the one fast path of reading; wasm/skim.ts does the work.
 */
export interface Skim {
  /** Dotted paths of ASCII keys, from the record's top. Arrays on the way are passed through. */
  omit: readonly string[];
  /** Used instead for lines that start with this text. */
  except?: { prefix: string; skim: Skim };
}

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  skim(start: number, end: number, target: number, trie: number): number;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

const PAGE_BYTES = 2 ** 16;
/** The first page is the kernel's own, and the second holds the tries. */
const TRIES = PAGE_BYTES;
const INPUT = 2 * PAGE_BYTES;
/** The kernel reads and writes in blocks. */
const SLACK = 128;
const OMIT = 1;
const LISTS_IN_NODE = 32;

let compiled: object | undefined;

/** A buffer inside the kernel's memory, so that lines are skimmed where they were read to. */
class Skimmer {
  readonly input: Buffer;
  readonly #kernel: Kernel;
  readonly #memory: Buffer;
  readonly #output: number;
  readonly #tries = new Map<Skim, number>();
  #triesEnd = TRIES;

  constructor(bytes: number) {
    compiled ??= new WebAssembly.Module(readFileSync(packageFile("dist", "skim.wasm")));
    this.#kernel = new WebAssembly.Instance(compiled).exports;
    this.#output = INPUT + bytes + SLACK;
    this.#kernel.memory.grow(Math.ceil((this.#output + 3 * bytes + SLACK) / PAGE_BYTES));
    this.#memory = Buffer.from(this.#kernel.memory.buffer);
    this.input = this.#memory.subarray(INPUT, INPUT + bytes);
  }

  /** The line without the omitted members, or undefined if it is not plainly valid JSON. */
  skim(start: number, end: number, skim: Skim): string | undefined {
    const trie = this.#tries.get(skim) ?? this.#addTrie(skim);
    const written = this.#kernel.skim(INPUT + start, INPUT + end, this.#output, trie);
    return written === 0 ? undefined : this.#memory.toString("latin1", this.#output, this.#output + written);
  }

  #addTrie(skim: Skim): number {
    const trie = this.#writeNode(skim.omit.map((path) => path.split(".")));
    this.#tries.set(skim, trie);
    return trie;
  }

  #allocate(bytes: number): number {
    const address = this.#triesEnd;
    this.#triesEnd += Math.ceil(bytes / 4) * 4;
    if (this.#triesEnd > INPUT) throw new Error("too many paths to omit");
    return address;
  }

  #writeNode(paths: readonly string[][]): number {
    const memory = this.#memory;
    const node = this.#allocate(4 * LISTS_IN_NODE);
    for (const [key, named] of groupBy(paths, ([first = ""]) => first)) {
      const rests = named.map((path) => path.slice(1));
      const child = rests.some((rest) => rest.length === 0) ? OMIT : this.#writeNode(rests);
      const list = node + 4 * (key.length % LISTS_IN_NODE);
      const words = [memory.readInt32LE(list), key.length, child];
      const entry = this.#allocate(4 * words.length + key.length);
      for (const [index, word] of words.entries()) memory.writeInt32LE(word, entry + 4 * index);
      memory.write(key, entry + 4 * words.length, "latin1");
      memory.writeInt32LE(entry, list);
    }
    return node;
  }
}

const skimmers = new WeakMap<Buffer, Skimmer>();

/** A buffer whose lines can be skimmed. Where WebAssembly cannot run, as under `--jitless`, they are parsed plainly. */
export function skimmableBuffer(bytes: number): Buffer {
  try {
    const skimmer = new Skimmer(bytes);
    skimmers.set(skimmer.input, skimmer);
    return skimmer.input;
  } catch {
    return Buffer.allocUnsafe(bytes);
  }
}

function startsWith(bytes: Buffer, start: number, prefix: string): boolean {
  for (let index = 0; index < prefix.length; index++)
    if (bytes[start + index] !== prefix.charCodeAt(index)) return false;
  return true;
}

/**
 * What `JSON.parse` gives for a line, except that omitted members may be absent. Undefined if it is not JSON.
 * The byte after the line may be overwritten with a newline.
 */
export function parseSkimming(bytes: Buffer, start: number, end: number, skim: Skim | undefined): unknown {
  const chosen = skim?.except && startsWith(bytes, start, skim.except.prefix) ? skim.except.skim : skim;
  const short = chosen && skimmers.get(bytes)?.skim(start, end, chosen);
  return parseJson(short ?? bytes.toString("utf8", start, end));
}
