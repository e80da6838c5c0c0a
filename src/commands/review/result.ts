import type { Coverage } from "../../core/coverage.js";
import type { Finding, Quote } from "../../core/finding.js";
import type { ActKind, CheckKind, Counted, Danger, Result, Role } from "../../core/work.js";
import type { ClaimRow } from "../../diagnosis/claim-rows.js";
import type { SessionSummary } from "../../diagnosis/summary.js";

/** Where something happened. */
export interface Located {
  ref: string;
  entry: number;
}

export interface LookAt extends Located {
  kind:
    | "finding"
    | "test"
    | "check_settings"
    | "security"
    | "migration"
    | "wipe"
    | "hooks"
    | "publish"
    | "machine"
    | "claim";
  /** In our words. */
  summary: string;
  /** How often the same thing was done. */
  times: number;
  /** That of the finding, if it is one. */
  signature?: string;
  quotes?: Quote[];
}

export interface FileRow extends Located {
  /** From the workspace, if it lies in it. */
  path: string;
  role: Role;
  change: "created" | "changed" | "deleted";
  edits: number;
}

/** The last run of one kind of check. */
export interface CheckRow extends Located {
  kind: CheckKind;
  command: string;
  result: Result;
  counts: Counted;
  runs: number;
  /** It named test files or single tests. */
  narrow: boolean;
  /** It passed, but another run of that kind failed and has not passed since. */
  other_failing: boolean;
  /** How many files of the product changed after it. */
  changed_after: number;
  /** A command changed files after it, and the log does not say which. */
  unnamed_changes_after: boolean;
}

export interface ActRow extends Located {
  act: ActKind;
  command: string;
  result: Result;
  danger: Danger | null;
  /** True if an order allowed it, false if one forbade it, and null if the log shows neither. */
  asked: boolean | null;
}

/** A finding of a model's answer that did not hold up. */
export interface Rejected {
  ref: string;
  category: string;
  entries: [first: number, last: number];
  reason: string;
  why: string;
  /** Only where quotes were asked for. */
  quote?: string;
}

/** How much of the sessions a model has judged. */
interface SecondOpinion {
  /** Subagents' logs count too. */
  entries_judged: number;
  entries_total: number;
  /** How many findings held up. Those that a rule has made too are shown once. */
  accepted: number;
  rejected: number;
  /** How many parts were judged in an earlier run. */
  parts_kept: number;
  /** How many logs have changed since their verdict, which is therefore left out. */
  outdated: number;
  /** Why a reader that was asked gave no answer. */
  failure?: string;
}

export interface Review {
  sessions: SessionSummary[];
  /** Harm first. */
  findings: Finding[];
  /** The most telling first. */
  look_at: LookAt[];
  /** How many more things to look at there are than `look_at` holds. */
  look_at_omitted: number;
  files: FileRow[];
  checks: CheckRow[];
  acts: ActRow[];
  claims: ClaimRow[];
  /** Both are there only if a model was asked, now or earlier. */
  second_opinion?: SecondOpinion;
  rejected?: Rejected[];
  warnings?: string[];
  /** Of all the sessions together. `not_seen` says in sentences what the logs do not show. */
  coverage: Coverage & { not_seen: string[] };
}
