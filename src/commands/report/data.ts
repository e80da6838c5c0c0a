import type { Finding, Waste } from "../../core/finding.js";
import type { Reason, Verdict } from "../../detectors/claims/claim.js";

/** What a report's page is given. The page and its data are written together, so this is no public format. */

export type MarkKind = "call" | "error" | "wait" | "prompt" | "answer" | "compaction";

/** Something on the timeline. A tuple, since there may be 100,000 of them. Times are milliseconds. */
export type Mark = [kind: MarkKind, start: number, duration: number, entry: number, label: string, text?: string];

/** One request's prompt, in tokens. */
export type Request = [time: number, uncached: number, cacheWrite: number, cacheRead: number];

/** A session as one row. In a fleet, the counts include its descendants. */
export interface SessionLine {
  ref: string;
  id: string;
  agent: string;
  version: string | null;
  model: string | null;
  workspace: string | null;
  startedAt: number | null;
  durationMs: number | null;
  toolCalls: number;
  toolErrors: number;
  tokens: number | null;
  usd: number | null;
}

export interface Lane extends SessionLine {
  name: string;
  depth: number;
  lastTurn: string | null;
  /** In order of their start. */
  marks: Mark[];
  requests: Request[];
}

export interface ClaimLine {
  claim: string;
  verdict: Verdict;
  reason: Reason;
  at: { ref: string; turn: number };
  evidence: { ref: string; turn: number } | null;
}

interface Common {
  generator: string;
  createdAt: number;
  waste: Waste;
  /** What was read, and what could not be, in sentences. */
  coverage: string[];
  /** Something could not be read, so a clean result is not the whole truth. */
  partial: boolean;
}

export interface SessionReport extends Common {
  view: "session";
  findings: Finding[];
  /** Each parent comes just before its descendants. */
  lanes: Lane[];
  claims: ClaimLine[];
  /** False if the log has no times. Marks then lie a second apart for each entry. */
  timed: boolean;
  withText: boolean;
}

/** The findings of one check. */
export interface Cause extends Pick<Finding, "title" | "category" | "severity" | "occurrences" | "waste"> {
  /** The costliest few. */
  examples: Finding[];
  findings: number;
  /** Indexes into the report's sessions. */
  sessions: number[];
}

export interface FleetReport extends Common {
  view: "fleet";
  /** The costliest first. */
  causes: Cause[];
  sessions: (SessionLine & { findings: number })[];
  scope: string;
}

export type Report = SessionReport | FleetReport;
