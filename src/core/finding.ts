export const SEVERITIES = ["low", "medium", "high"] as const;
export const SUGGESTED_FIXES = ["diagnosis", "runbook", "skill"] as const;

export type Severity = (typeof SEVERITIES)[number];
export type SuggestedFix = (typeof SUGGESTED_FIXES)[number];

/** The value of a metric. */
export type Value = string | number | boolean | null;

/** What a problem cost. Null is not measurable, or for `usd` a model without a known price; it is not zero. */
export interface Waste {
  tokens: number | null;
  wallMs: number | null;
  usd: number | null;
}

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

/** Text to paste, so that a trouble does not come again. Nothing applies it. */
export interface Remedy {
  /** The file that it goes into, or `install` for the name of a program. */
  target: string;
  text: string;
}

/** A short excerpt of the log. */
export interface Quote {
  of: "command" | "call" | "error" | "agent" | "user";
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

/** The sum of those figures that are known. An unpriced part leaves the sum without a price. */
export function sumWaste(parts: readonly Waste[]): Waste {
  const sum = (key: keyof Waste): number | null =>
    parts.reduce<number | null>((total, part) => (part[key] === null ? total : (total ?? 0) + part[key]), null);
  const unpriced = parts.some((part) => part.tokens && part.usd === null);
  const usd = unpriced ? null : sum("usd");
  return { tokens: sum("tokens"), wallMs: sum("wallMs"), usd: usd === null ? null : Math.round(usd * 1e6) / 1e6 };
}

/** Used only to rank what has no price among what has one. It is never shown. */
const TYPICAL_USD_PER_TOKEN = 1e-6;
const rankingUsd = ({ usd, tokens }: Waste): number => usd ?? (tokens ?? 0) * TYPICAL_USD_PER_TOKEN;

/** Negative if `a` cost more: by money, then by tokens, then by time. */
export function byCost(a: Waste, b: Waste): number {
  return rankingUsd(b) - rankingUsd(a) || (b.tokens ?? 0) - (a.tokens ?? 0) || (b.wallMs ?? 0) - (a.wallMs ?? 0);
}
