import type { Reason, Verdict } from "../../core/claim.js";
import type { Cost, Waste } from "../../core/cost.js";
import type { Cause, Finding, Severity } from "../../core/finding.js";

/** What a report's page is given. The page and its data are written together, so this is no public format. */

/** A longer break is folded on the timeline, and counts as idle time. */
export const LONG_PAUSE_MS = 10 * 60_000;

/** `wait` is for a delegate or a job, and `ask` for the user. A `note` is shown only because a finding is about it. */
export type MarkKind =
  "call" | "error" | "declined" | "wait" | "ask" | "silence" | "prompt" | "answer" | "compaction" | "note";

/** Something on the timeline. A tuple, since there may be 100,000 of them. Times are milliseconds. */
export type Mark = [kind: MarkKind, start: number, duration: number, entry: number, label: string, text?: string];

/** A mark, by the index of its lane and its index there. */
export type MarkAt = [lane: number, mark: number];

/** One request's prompt, in tokens. Where the log has no cache counts, all of it is in `uncached`. */
export type Request = [time: number, uncached: number, cacheWrite?: number, cacheRead?: number];

/** A session as one row. In a fleet, the counts include its descendants. */
export interface SessionLine {
  ref: string;
  id: string;
  /** The agent takes it from the conversation, so only a report with text has it. */
  title: string | null;
  agent: string;
  version: string | null;
  model: string | null;
  workspace: string | null;
  startedAt: number | null;
  durationMs: number | null;
  toolCalls: number;
  /** Without the calls that the user declined. */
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

/** One of the places at which a finding's trouble happened. */
export interface Spot {
  /** The mark that shows it best. */
  at: MarkAt;
  entries: [first: number, last: number];
  times: [from: number, to: number];
}

export interface PlacedFinding extends Finding {
  /** In order of time. Empty if it is about a whole session, or about settings. */
  spots: Spot[];
  /** The index of the spot that its description is about. */
  leadSpot: number;
}

export interface ClaimLine {
  claim: string;
  /** In the assistant's own words, in a report with text. */
  sentence?: string;
  verdict: Verdict;
  reason: Reason;
  at: MarkAt | null;
  evidence: MarkAt | null;
  /** The call in evidence: whole in a report with text, and else its program and task. */
  command?: string;
  doctorCommand: string;
}

/** Milliseconds, which add up to the session's duration. */
export type TimeSpent = Record<"model" | "tools" | "user" | "idle", number>;

/** Each list adds up to the tokens of all lanes. */
export interface TokensSpent {
  /** In order, each with its first mark in the main lane. */
  byTurn: (Cost & { mark: number | null })[];
  byTool: (Cost & { tool: string })[];
}

/** All that the page shows of one session and its descendants. */
export interface SessionDetail {
  findings: PlacedFinding[];
  waste: Waste;
  /** Each parent comes just before its descendants. */
  lanes: Lane[];
  claims: ClaimLine[];
  /** Null if the log has no times. Marks then lie a second apart for each entry. */
  time: TimeSpent | null;
  tokens: TokensSpent | null;
  /** The command that writes this report with conversation text. Null if the report has the text. */
  textCommand: string | null;
}

interface Common {
  generator: string;
  createdAt: number;
  /** What was read, and what could not be, in sentences. */
  coverage: string[];
  /** Something could not be read, so a clean result is not the whole truth. */
  partial: boolean;
  withText: boolean;
}

interface SessionReport extends Common, SessionDetail {
  view: "session";
}

/** `sessions` are indexes into the report's sessions. */
export type Example = Finding & { sessions: number[] };

/** A cause of the digest, with its findings tied to the report's sessions. */
export interface CauseLine extends Pick<Cause, "title" | "subject" | "category" | "severity" | "waste"> {
  /** The worst few of its findings. */
  examples: Example[];
  findings: number;
  sessions: number[];
}

export interface FleetLine extends SessionLine {
  findings: number;
  severity: Severity | null;
  wastedTokens: number | null;
  /** The command that writes a report on this session alone. Null if this file has its page, in the element `detailId(index)`. */
  command: string | null;
}

export const detailId = (index: number): string => `session-${index}`;

export interface FleetReport extends Common {
  view: "fleet";
  waste: Waste;
  /** How many findings there are of each, the highest first. */
  severities: Record<Severity, number>;
  /** In the digest's order. */
  causes: CauseLine[];
  sessions: FleetLine[];
  scope: string;
  /** How much room the file gives to the details of sessions. */
  detailBytes: number;
}

export type Report = SessionReport | FleetReport;
