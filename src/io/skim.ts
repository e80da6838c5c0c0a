import { readFileSync } from "node:fs";
import { groupBy } from "../util/collections.js";
import { packageFile } from "./package-files.js";
import { Tape } from "./tape.js";

/** Dotted paths of short ASCII keys, from the record's top. Arrays on the way are passed through. */
type Members = { omit: readonly string[] } | { only: readonly string[] };

/**
 * Names the members of a record that a decoder never looks at, or the only ones that it does. Most of a log's bytes are
 * copies and bodies, and they are checked for being JSON without being built. wasm/skim.ts does the work.
 * Declare each as a constant: it is compiled when first used, and is then kept.
 */
export type Skim = Members & {
  /** Used instead for lines that start with this text. */
  except?: Members & { prefix: string };
};

/** What `JSON.parse` gives for some lines in a row, except that omitted members may be absent. */
export interface Batch {
  values: readonly unknown[];
  /** Where each line's newline is in the buffer. */
  ends: readonly number[];
}

export const NO_LINES: Batch = { values: [], ends: [] };

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  shortsEnd: { value: number };
  skim(start: number, last: number, plan: number, tape: number, shorts: number, longs: number): number;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

const PAGE_BYTES = 2 ** 16;
/** The first two pages are the kernel's own, and the third holds the plans. */
const PLANS = 2 * PAGE_BYTES;
const INPUT = 3 * PAGE_BYTES;
/** The most that a byte of input can come to, in each part of the kernel's output. */
const GROWTH = { tape: 8, shorts: 1, longs: 2 };
/** The kernel reads and writes in blocks. */
const SLACK = 128;
const [KEEP, OMIT] = [0, 1];
const LISTS_IN_NODE = 32;

let compiled: object | undefined;

/** A buffer inside the kernel's memory, so that lines are skimmed where they were read to. */
class Skimmer {
  readonly input: Buffer;
  readonly #kernel: Kernel;
  readonly #memory: Buffer;
  readonly #output: Record<keyof typeof GROWTH, number>;
  readonly #tape: Tape;
  readonly #plans = new Map<Skim, number>();
  #plansEnd = PLANS;

  constructor(bytes: number) {
    compiled ??= new WebAssembly.Module(readFileSync(packageFile("dist", "skim.wasm")));
    this.#kernel = new WebAssembly.Instance(compiled).exports;
    const room = 4 * Math.ceil(bytes / 4) + SLACK;
    const tape = INPUT + room;
    const shorts = tape + GROWTH.tape * room;
    const longs = shorts + GROWTH.shorts * room;
    this.#output = { tape, shorts, longs };
    this.#kernel.memory.grow(Math.ceil((longs + GROWTH.longs * room) / PAGE_BYTES));
    this.#memory = Buffer.from(this.#kernel.memory.buffer);
    this.#tape = new Tape(this.#memory, tape);
    this.input = this.#memory.subarray(INPUT, INPUT + bytes);
  }

  skim(start: number, last: number, skim: Skim): Batch {
    const plan = this.#plans.get(skim) ?? this.#addPlan(skim);
    const { tape, shorts, longs } = this.#output;
    const count = this.#kernel.skim(INPUT + start, INPUT + last, plan, tape, shorts, longs);
    this.#tape.rewind(this.#memory.toString("latin1", shorts, this.#kernel.shortsEnd.value));
    const values: unknown[] = [];
    const ends: number[] = [];
    while (values.length < count) {
      values.push(this.#tape.value());
      ends.push(this.#tape.word() - INPUT);
    }
    return { values, ends };
  }

  #addPlan(skim: Skim): number {
    const { except = { prefix: "", omit: [] } } = skim;
    const { prefix } = except;
    const tries = [skim, except].map((members) =>
      "only" in members ? this.#writeTrie(members.only, KEEP, OMIT) : this.#writeTrie(members.omit, OMIT, KEEP),
    );
    const plan = this.#write([...tries, prefix.length], prefix);
    this.#plans.set(skim, plan);
    return plan;
  }

  #write(words: readonly number[], text = ""): number {
    const address = this.#plansEnd;
    this.#plansEnd += 4 * (words.length + Math.ceil(text.length / 4));
    if (this.#plansEnd > INPUT) throw new Error("too many paths to omit");
    for (const [index, word] of words.entries()) this.#memory.writeInt32LE(word, address + 4 * index);
    this.#memory.write(text, address + 4 * words.length, "latin1");
    return address;
  }

  /** `ofNamed` is what happens to the members at these paths, and `ofOthers` to the members beside them. */
  #writeTrie(paths: readonly string[], ofNamed: number, ofOthers: number): number {
    const lists = new Array<number>(LISTS_IN_NODE).fill(0);
    for (const [key, named] of groupBy(paths, (path) => path.split(".", 1).join())) {
      const rests = named.map((path) => path.slice(key.length + 1));
      const child = rests.includes("") ? ofNamed : this.#writeTrie(rests, ofNamed, ofOthers);
      const list = key.length % LISTS_IN_NODE;
      lists[list] = this.#write([lists[list] ?? 0, key.length, child], key);
    }
    return this.#write([...lists, ofOthers]);
  }
}

const skimmers = new WeakMap<Buffer, Skimmer>();

/** A buffer whose lines can be skimmed. */
export function skimmableBuffer(bytes: number): Buffer {
  const skimmer = new Skimmer(bytes);
  skimmers.set(skimmer.input, skimmer);
  return skimmer.input;
}

/** The first few of the lines from `start` to the newline at `last`. It stops at one that is not plainly valid JSON. */
export function skimLines(buffer: Buffer, start: number, last: number, skim: Skim): Batch {
  return skimmers.get(buffer)?.skim(start, last, skim) ?? NO_LINES;
}
