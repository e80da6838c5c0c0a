import type { Confidence } from "../../install/checks/check.js";
import { plainText } from "../../util/markdown.js";
import { mechanismOf } from "./mechanisms.js";

/** Something that may explain the symptom. */
export interface PossibleCause {
  /** A layer of the install, or a finding's category. */
  topic: string;
  summary: string;
  confidence: Confidence;
  remedy: string;
  command?: string;
}

export interface BundleReport {
  title: string;
  /** In the user's words. */
  symptom?: string;
  /** The likeliest first. */
  causes: readonly PossibleCause[];
  evidence: readonly string[];
  paths: readonly string[];
  redactions: readonly string[];
  proposedFixes: readonly string[];
  uncertain: readonly string[];
  /** For when no cause has a command of its own. */
  lastResort: string;
}

const bullets = (items: readonly string[]): string => items.map((item) => `- ${plainText(item)}`).join("\n");
const code = (lines: readonly string[]): string => lines.map((line) => `    ${line.replaceAll("\n", " ")}`).join("\n");

export function reportMarkdown(report: BundleReport): string {
  const [likeliest, ...others] = report.causes;
  const rated = ({ summary, confidence }: PossibleCause): string => `${summary} (${confidence} confidence)`;
  const proposals = [...(likeliest ? [likeliest.remedy] : []), ...report.proposedFixes];
  const sections = {
    Symptom: plainText(report.symptom ?? `None was given. Observed: ${likeliest?.summary ?? "no fault"}.`),
    "How this part works": mechanismOf(likeliest?.topic ?? "sessions"),
    "Evidence and paths inspected": `${bullets(report.evidence)}\n\nPaths:\n\n${code(report.paths)}`,
    "Redactions applied": bullets(report.redactions),
    "Likely cause and confidence": likeliest
      ? plainText(rated(likeliest)) + (others.length > 0 ? `\n\nAlso found:\n\n${bullets(others.map(rated))}` : "")
      : "Unknown. The local evidence shows no fault.",
    "Fix made or proposed": `Nothing was changed.${proposals.length > 0 ? ` Proposed:\n\n${bullets(proposals)}` : ""}`,
    "What is uncertain": bullets(report.uncertain),
    "Next safest check": code([likeliest?.command ?? report.lastResort]),
  };
  const body = Object.entries(sections).map(([heading, text]) => `## ${heading}\n\n${text}\n`);
  return [`# ${plainText(report.title)}\n`, ...body].join("\n");
}
