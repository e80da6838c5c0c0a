import type { Counts, Coverage } from "./coverage.js";
import type { Allowance, EventOf, JobStatus, ProviderErrorClass, RetryClass, SessionInfo, Tokens } from "./event.js";
import type { Incident } from "./incident.js";
import type { Ledger } from "./ledger.js";
import type { Pointer, Span } from "./place.js";
import type { Session } from "./session.js";

/** Who a session is, and what it spent. */
export interface Profile extends SessionInfo {
  startedAt: number | null;
  endedAt: number | null;
  entries: number;
  runs: number;
  /** For each turn: when it started, and how many responses had come before it. */
  turnStarts: [time: number | null, responses: number][];
  /** Entries in which the model spoke or called. */
  answers: number;
  /** Where the first prompt is. */
  firstPrompt?: Pointer;
  compactions: number;
  /** How many hook runs the log shows, whatever their outcome. */
  hookRuns: number;
  responses: number;
  tokens: Tokens;
  /** The part of `tokens.input` of which the log does not say whether it was cached. */
  cacheUnrecordedTokens: number;
  /** The part of `tokens.cache_write` that is kept for an hour. */
  longCacheWrite: number;
  /** For each limit and each hour, the highest use that the agent recorded. */
  allowances: (Allowance & { time: number })[];
  ledger: Ledger;
}

/** The figures of `transcript --health`. The last two need the topic `result_tool`. */
export interface Health {
  tool_calls: Counts;
  /** By tool, then by class. */
  tool_errors: Record<string, Counts>;
  longest_identical_run: {
    /** "" if there was no call. */
    tool: string;
    length: number;
    all_errors: boolean;
    /** The transcript entries of its first and last call. */
    first_entry: number;
    last_entry: number;
  };
  truncation_warnings: number;
  steering: Counts;
  /** `zero_output_terminal` needs the topic `job_output`. */
  jobs: { by_terminal_reason: Counts; zero_output_terminal: number };
  stale_notifications: number;
  user_corrections: number;
  /** Messages in which the model spoke for its harness, or wrote a call as text. */
  assistant_fabrications: number;
}

/** The figures of `apilog --health`, and the totals that runbooks can ask for. */
export interface ApiHealth {
  attempts: number;
  recorded_empty: number;
  retry_storm_groups: number;
  unsettled_groups: number;
  errors_by_class: Record<RetryClass, number>;
  /** `attempts`, under the name that `apilog`'s totals use. */
  calls: number;
  /** `recorded_empty`, and the empty responses for which the log keeps no attempt. */
  empties: number;
  errors: number;
  /** Rounded down. Null if no attempt records a latency. */
  avg_latency_ms: number | null;
}

export interface LastRun {
  /** `open`: the log stops in the middle of it. */
  outcome: EventOf<"run_end">["outcome"] | "open";
  /** The run's latest entry. */
  span: Span;
  start: Span;
  /** The time of its last sign of life, or of its end. A retry is neither. */
  activeAt: number | null;
  responses: number;
  /** The call that has no result. */
  pending: string | null;
  /** What an open run waits for. An `escalation` probably has a prompt, and a `file` call should take no time. */
  awaits: "approval" | "answer" | "escalation" | "file" | "tool" | "delegate" | "model";
  errorClass: ProviderErrorClass | null;
}

/** A child as its parent's log tells of it. */
export interface ChildLink {
  /** The child's session id, or else the id of its job. */
  id: string;
  span: Span;
  helper?: boolean;
  /** How its latest job ended. */
  status?: JobStatus;
  reason?: string;
  /** Set if the child's records are in the parent's log, as this stream. */
  inline?: Pick<Session, "stream">;
}

/** What a log shows that bears on its session's lock. Places are record numbers. */
export interface LockSigns {
  /** Commands that removed or moved what may be a lock file, with the session ids that each names. */
  removals: { name: string; folder: string; ids: string[]; seq: number }[];
  secondWriter?: number;
}

/** A command that checks all of a folder, and runs as it is written. */
export interface KnownCheck {
  command: string;
  /** The folder that the command is run in, within the workspace. */
  folder?: string;
  /** It covers the files of this toolchain whose keys start with this one. "" if the toolchain is not known. */
  toolchain: string;
  folderKey: string;
  /** A command with a lower rank checks more. */
  rank: number;
}

/** What a session spent, and which sessions it is related to. To learn only this is several times as fast as a full pass. */
export interface SpendFacts {
  /** Here `entries` and `runs` show only whether there were any. */
  profile: Omit<Profile, "turnStarts" | "answers" | "firstPrompt" | "compactions" | "hookRuns">;
  /** Here only a child that lies in its parent's log is sure to be among them. */
  links: ChildLink[];
  coverage: Coverage;
}

/** All that one pass learns of a session. Plain data without conversation text, for a worker and the cache. */
export interface Facts extends SpendFacts {
  profile: Profile;
  /** The model's calls that failed. `health.tool_errors` counts what the log flags as an error instead. */
  failedCalls: number;
  health: Health;
  api: ApiHealth;
  /** Null if the session never started a run. */
  lastRun: LastRun | null;
  lock: LockSigns;
  checks: KnownCheck[];
  /** What the detectors' folds found. */
  incidents: Incident[];
  /** `detailsOf` opens them. */
  details: Uint8Array;
}

export interface Scanned<Known extends SpendFacts = Facts> {
  session: Session;
  facts: Known;
}

/** A session that has been read, with its place in its family. */
export interface Member<Known extends SpendFacts = SpendFacts> extends Scanned<Known> {
  parent?: this;
  /** Helpers included. */
  children: this[];
  /** What the parent's log says of this session. */
  link?: ChildLink;
  /** The session whose history it starts from. */
  base?: this;
  helper: boolean;
}

export interface DiagnosedSession extends Member<Facts> {
  /** The incidents in `facts`, and the ones that only the family or the state of the machine can show. */
  incidents: Incident[];
}
