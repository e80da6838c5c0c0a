import type { Defect, Omission } from "../../core/history.js";

export type ProblemKind =
  | Defect
  | "history_rejected"
  | "refusal_repeats"
  | "provider_missing"
  | "archived"
  | "context_overflow"
  | "corrupt_line"
  | "torn_line"
  | "large_log"
  | "legacy_state"
  | "workspace_missing"
  | "unlisted"
  | "session_open"
  | "unsafe_lock"
  | "settings_invalid";

export type ChangeKind = Defect | Omission | "corrupt_line" | "torn_line";

interface Wording {
  /** A shape that is merely suspicious is a `risk`: agents mend some of them when they resume. */
  severity: "blocks" | "risk";
  detail: string;
  /** Absent where a repaired copy is the remedy. */
  remedy?: string;
}

const blocks = (detail: string, remedy?: string): Wording => ({ severity: "blocks", detail, remedy });
const risk = (detail: string, remedy?: string): Wording => ({ severity: "risk", detail, remedy });

export const PROBLEMS: Record<ProblemKind, Wording> = {
  session_open: blocks("A process has the session open.", "Exit it in the normal way first."),
  unsafe_lock: blocks("Its lock file was removed or replaced.", "Do not resume it. The lock command says more."),
  history_rejected: blocks("The provider rejected the stored history, and has accepted nothing since."),
  refusal_repeats: blocks("The same error has ended turn after turn, and its cause is not one that is known here."),
  provider_missing: blocks("The provider that it ran on is no longer defined.", "Define it again."),
  archived: blocks("It is archived.", "Unarchive it first."),
  missing_base: blocks("The log that this session continues is gone."),
  legacy_state: blocks("It holds state of an earlier version, which the agent refuses.", "Start a new session."),
  settings_invalid: risk("A settings file does not load, so the agent may not start.", "The check command says where."),
  workspace_missing: risk(
    "Its workspace does not exist here.",
    "Restore the folder, or resume from where it moved to.",
  ),
  unlisted: risk("The agent's own list leaves it out.", "Resume it by its id."),
  context_overflow: risk("The last request did not fit the model's context.", "Compact it after resuming."),
  broken_chain: risk("A record's parent is not in the log, so what came before it would be missing."),
  unanswered_call: risk("A tool call has no result. Current versions mend this when they resume."),
  orphan_result: risk("A tool result has no call."),
  empty_block: risk("A message has an empty block."),
  oversized_block: risk("A block is larger than providers accept."),
  unsigned_thinking: risk("A thinking block has no signature."),
  trailing_thinking: risk("A stored answer ends in a thinking block, as one does that was cut off."),
  lone_surrogate: risk("A stored string holds half of a surrogate pair, which makes a request invalid JSON."),
  corrupt_line: risk("A line before the last is broken."),
  torn_line: risk("The last line is incomplete."),
  large_log: risk("The log is large enough to hang a resume."),
};

/** What a repaired copy does about each thing, and what that loses. */
export const CHANGES: Record<ChangeKind, { change: string; lost: string | null }> = {
  broken_chain: { change: "Linked a record to the one before it", lost: null },
  unanswered_call: { change: "Added a result that says the outcome is unknown", lost: null },
  orphan_result: { change: "Dropped a result that has no call", lost: "that result" },
  empty_block: { change: "Dropped an empty block", lost: null },
  oversized_block: { change: "Cut an oversized block", lost: "the image, or the text past its start" },
  unsigned_thinking: { change: "Dropped an unsigned thinking block", lost: "that reasoning" },
  trailing_thinking: { change: "Dropped the thinking that an answer ended in", lost: "that reasoning" },
  lone_surrogate: { change: "Replaced half of a surrogate pair with U+FFFD", lost: null },
  media: { change: "Removed a document or other media", lost: "that file's content" },
  missing_base: { change: "Detached the session from its missing base", lost: "all that was said before the fork" },
  thinking: { change: "Dropped a thinking block", lost: "that reasoning" },
  image: { change: "Replaced an image with a note", lost: "the image" },
  rejection: { change: "Dropped the record of a failed request", lost: null },
  before_compaction: {
    change: "Dropped a record from before the last compaction",
    lost: "the scrollback; the summary stays",
  },
  bookkeeping: {
    change: "Left out a record that is not conversation",
    lost: "titles, checkpoints and subagents' own logs",
  },
  corrupt_line: { change: "Dropped a broken line", lost: "whatever it held" },
  torn_line: { change: "Dropped the incomplete last line", lost: "whatever it held" },
};

const PLACES_LISTED = 10;

/** Counts things by kind, and remembers where the first few are. */
export class Occurrences<Kind extends string> {
  readonly #byKind = new Map<Kind, { count: number; at: number[] }>();

  add(kind: Kind, place?: number, count = 1): void {
    const entry = this.#byKind.get(kind) ?? { count: 0, at: [] };
    entry.count += count;
    if (place !== undefined && entry.at.length < PLACES_LISTED && !entry.at.includes(place)) entry.at.push(place);
    this.#byKind.set(kind, entry);
  }

  get(kind: Kind): { count: number; at: number[] } | undefined {
    return this.#byKind.get(kind);
  }

  list(): { kind: Kind; count: number; at: number[] }[] {
    return [...this.#byKind].map(([kind, entry]) => ({ kind, ...entry }));
  }
}
