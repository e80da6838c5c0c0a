import type { PromptPart } from "./event.js";

/** Where a part of a prompt came from. A `result` is that of a tool which neither reads a file nor runs a command. */
export interface Source {
  kind: PromptPart["kind"] | "skill" | "prompt" | "model" | "file" | "command" | "result";
  name: string;
  /** The tool whose result it is. */
  tool?: string;
  /** It outlasts a compaction, and each of its lengths replaces the one before. */
  standing?: boolean;
}

/** Something that is part of every prompt that follows it. */
export interface Addition {
  /** The last response before it. For a result, the one that made the call. */
  response: number;
  /** Undefined for a compaction, after which no earlier message is sent. */
  source: Source | undefined;
  length: number;
}

/** What a session's prompts carried. */
export interface Carried {
  /** The `Source`s, as JSON. */
  sources: string;
  /** Three numbers for each `Addition`, parted by commas: its response, the index of its source and its length. */
  additions: string;
}

/** The index that stands for a compaction. */
export const NO_SOURCE = -1;

export function additionsOf(carried: Carried): Addition[] {
  const sources: Source[] = JSON.parse(carried.sources);
  const figures: number[] = JSON.parse(`[${carried.additions}]`);
  return Array.from({ length: figures.length / 3 }, (_, index) => ({
    response: figures[3 * index] ?? 0,
    source: sources[figures[3 * index + 1] ?? NO_SOURCE],
    length: figures[3 * index + 2] ?? 0,
  }));
}
