import type { Reason, Verdict } from "../../core/claim.js";
import type { Cost, Waste } from "../../core/cost.js";
import type { WatchState } from "../../core/event.js";
import type { Cause, Finding, Severity } from "../../core/finding.js";
import type { AppliedRemedy } from "../../core/remedy.js";

/** What a report's page is given. The page and its data are written together, so this is no public format. */

/** A longer break is folded on the timeline, and counts as idle time. */
export const LONG_PAUSE_MS = 10 * 60_000;

/** `wait` is for a subagent or a job, and `ask` for the user. A `note` is shown only because a finding is about it. */
export type MarkKind =
  "call" | "error" | "declined" | "wait" | "ask" | "silence" | "prompt" | "answer" | "compaction" | "note";

/** What goes with a call's input. `errorLine` is the index of the output's line that names the error. */
export type CallText = [isCommand: boolean, output?: string, errorLine?: number];

/** Something on the timeline. A tuple, since there may be 100,000 of them. Times are milliseconds. */
export type Mark = [
  kind: MarkKind,
  start: number,
  duration: number,
  entry: number,
  label: string,
  text?: string,
  call?: CallText,
];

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
  /** Where `usd` is null: what the tokens that have a price cost. */
  priced_usd?: number;
}

export interface Lane extends SessionLine {
  name: string;
  depth: number;
  /** How its work ended. */
  outcome: string | null;
  /** The subagents that it started and whose logs were not found, with the outcome that its own log gives. */
  missing: { id: string; outcome: string | null }[];
  /** In order of their start. */
  marks: Mark[];
  requests: Request[];
}

/** The lines that one call changed in one file. Each starts with "-" or "+", or with "@" where a hunk begins. */
export interface Diff {
  file: string;
  /** Empty if the log does not hold them. Null in a report without text. */
  lines: string[] | null;
  omitted: number;
}

/** A turn that the agent handed over, and that the user answered with a complaint. */
export interface Round {
  /** The agent's last words in it. */
  said?: string;
  files: string[];
}

/** One of the places at which a finding's trouble happened. */
export interface Spot {
  /** The mark that shows it best. */
  at: MarkAt;
  entries: [first: number, last: number];
  times: [from: number, to: number];
  /** In a report with text: the command, from the step that the finding is about. */
  command?: string;
  /** The lines that a harm changed. */
  diffs?: Diff[];
  round?: Round;
}

export interface PlacedFinding extends Finding {
  /** In order of time. Empty if it is about a whole session, or about settings. */
  spots: Spot[];
  /** The index of the spot that its description is about. */
  leadSpot: number;
  watches: WatchState[];
}

/** What the `review` command shows besides findings and claims. */
export interface SessionReview {
  lookAt: { summary: string; times: number; at: MarkAt | null; command?: string; diffs?: Diff[] }[];
  lookAtOmitted: number;
  files: [role: string, files: { name: string; edits: number; at: MarkAt | null }[]][];
  checks: [kind: string, sentence: string][];
  notSeen: string[];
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
  review: SessionReview;
  /** How many of its responses are copies from the session that it continues, and are billed there. */
  copiedResponses: number;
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

/** The part of a cause that came in one session and its descendants. */
export interface CausePart extends Pick<Cause, "times" | "times_at_severity" | "sessions" | "waste" | "last_seen"> {
  /** An index into the report's sessions. */
  row: number;
  /** How many of the times count in the rates. */
  troubles: number;
}

/** A cause of the digest, with its findings tied to the report's sessions. Its `workspaces` are projects. */
export interface CauseLine extends Omit<Cause, "signatures"> {
  /** The worst few of its findings. */
  examples: Example[];
  findings: number;
  /** Indexes into the report's sessions. */
  rows: number[];
  parts: CausePart[];
}

/** A session's turns and troubles with one model in one week. A week is named by the date of its Monday. */
export type Work = [week: string | null, model: string | null, turns: number, troubles: number];

export interface RemedyLine extends AppliedRemedy {
  /** The week in which it was put in place. */
  week: string;
}

export interface FleetLine extends SessionLine {
  /** Its workspace, or the repository if that is a worktree. */
  project: string | null;
  findings: number;
  severity: Severity | null;
  wastedTokens: number | null;
  work: Work[];
  /** The command that writes a report on this session alone. Null if this file has its page, in the element `detailId(index)`. */
  command: string | null;
}

export const detailId = (index: number): string => `session-${index}`;

export interface FleetReport extends Common {
  view: "fleet";
  waste: Waste;
  /** In the digest's order. */
  causes: CauseLine[];
  /** The headlines of the causes that came in the period before, and not since its end. */
  gone: { since: string | null; headlines: string[] };
  remedies: RemedyLine[];
  sessions: FleetLine[];
  scope: string;
  /** How much room the file gives to the details of sessions. */
  detailBytes: number;
}

export type Report = SessionReport | FleetReport;
