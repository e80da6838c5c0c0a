import type { Waste } from "./cost.js";
import type { Remedy } from "./remedy.js";

export const SEVERITIES = ["low", "medium", "high"] as const;
export const SUGGESTED_FIXES = ["diagnosis", "runbook", "skill"] as const;
/** `order` is the ban that was broken, `removed` and `added` are lines of a file, and `ending` is what ended the trouble. */
export const QUOTED = [
  "command",
  "call",
  "error",
  "output",
  "agent",
  "user",
  "order",
  "removed",
  "added",
  "ending",
] as const;

export type Severity = (typeof SEVERITIES)[number];
export type SuggestedFix = (typeof SUGGESTED_FIXES)[number];

/** The value of a metric. */
export type Value = string | number | boolean | null;

/** One occurrence of a finding. */
export interface Place {
  sessionRef: string;
  workspace: string | null;
  /** Transcript entries, as `transcript --range` takes them. Null if it concerns the whole session. */
  firstTurn: number | null;
  lastTurn: number | null;
  offset: number | null;
  time: string | null;
}

interface Evidence {
  /** Shows the evidence again when it is pasted. */
  doctorCommand: string;
  sessionRefs: string[];
  /** The first is the one that the description and the command are about. */
  places: Place[];
  transcriptTurns?: number[];
  watchIds?: string[];
  deliveryIds?: string[];
  /** The values that tripped the check. */
  metrics: Record<string, Value>;
}

/** A short excerpt of the log. */
export interface Quote {
  of: (typeof QUOTED)[number];
  text: string;
}

export interface Finding {
  /** Stable across runs: the key for dedup and for baselines. */
  signature: string;
  severity: Severity;
  category: string;
  title: string;
  description: string;
  nextAction: string;
  remedy?: Remedy;
  /** Only where they were asked for. */
  quotes?: Quote[];
  suggestedFix: { type: SuggestedFix };
  evidence: Evidence;
  runtime: string;
  runbook: string;
  /** Set where the finding, or its severity, is a model's judgement and not a rule's. */
  judgedBy?: "model";
  /** How often it happened. A copy in a fork is not counted again. */
  occurrences: number;
  waste: Waste;
}

export function severityRank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

export function countBySeverity(findings: readonly Pick<Finding, "severity">[]): Record<Severity, number> {
  const counts = { high: 0, medium: 0, low: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}

/** Negative if `a` is the more severe. */
export const bySeverity = (a: Pick<Finding, "severity">, b: Pick<Finding, "severity">): number =>
  severityRank(b.severity) - severityRank(a.severity);

/** One fault, in however many sessions and agents. */
export interface Cause {
  severity: Severity;
  category: string;
  title: string;
  /** The program, file or hook that the cause is about. */
  subject: string | null;
  times: number;
  /** How many of the times were of the cause's severity or above. The others were milder. */
  times_at_severity: number;
  sessions: number;
  /** The workspace in which the cause came most often is first. */
  workspaces: string[];
  waste: Waste;
  /** Null where the other period has no session in those workspaces, so that there is nothing to compare with. */
  trend: "new" | "recurring" | "gone" | null;
  last_seen: string | null;
  /** A remedy is in place for all of it, and it has not come back. A harm has been done, so it never is. */
  remedied: boolean;
  /** The signatures of the cause's findings, the worst first. */
  signatures: string[];
}

export const needsAction = ({ severity, remedied }: Pick<Cause, "severity" | "remedied">): boolean =>
  severity !== "low" && !remedied;

/** A cause's title, with the program, file or hook that the cause is about. */
export const headlineOf = ({ title, subject }: Pick<Cause, "title" | "subject">): string =>
  subject ? `${title}: ${subject}` : title;
