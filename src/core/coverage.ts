import type { Unreadable } from "./session.js";

export type Counts = Record<string, number>;

/** What a log may fail to record. A figure on such a topic is unknown, not zero. */
export type Topic = (typeof TOPICS)[number];

export const TOPICS = [
  "tokens",
  "cache",
  "latency",
  "timestamps",
  "provider_errors",
  "retries",
  "turn_ends",
  "hook_failures",
  "steering",
  "jobs",
  // How much a background job printed.
  "job_output",
  // A tool through which the agent declares its work done, and so what arrived after that.
  "result_tool",
  "watches",
  "mutations",
  // Every log has these two. The output of a headless run may not.
  "tool_calls",
  "prompts",
] as const;

/** How a name in `unknown_kinds` starts if the whole log declares a format that is not known. */
export const FORMAT_VERSION_KIND = "format_version";

export interface CorruptLine {
  path: string;
  line: number;
  offset: number;
  cause: string;
}

/** What was read to get a result, and what could not be. */
export interface Coverage {
  records: number;
  bytes: number;
  unknown_kinds: Counts;
  corrupt_count: number;
  /** The first few corrupt lines. */
  corrupt_lines: CorruptLine[];
  /** The last line is incomplete, as in any log that is being written. */
  torn_tail: boolean;
  not_recorded: Topic[];
  /** Side files that could not be read. */
  unreadable: Unreadable[];
  /** What was left out at a bound, by name. Absent if nothing was. */
  dropped?: Counts;
}
