import type { Coverage } from "../../core/coverage.js";
import type { Finding } from "../../core/finding.js";
import type { ClaimRow } from "../../diagnosis/quotes/claim-rows.js";
import type { SessionSummary } from "../../diagnosis/summary.js";
import type { ActRow, CheckRow, FileRow, LookAt } from "../../review/rows.js";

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
