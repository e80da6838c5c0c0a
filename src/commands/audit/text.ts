import { findingLines } from "../../terminal/finding.js";
import { listSection } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { AuditResult } from "./run.js";

export function renderAudit(result: AuditResult, style: Style): string[] {
  const { runbook, findings, manual, not_evaluated, unreadable, submitted } = result;
  const section = (heading: string, items: string[]): string[] => listSection(heading, items, style);
  return [
    style.bold(
      `Runbook ${runbook}: ${plural(findings.length, "finding")} in ${plural(result.sessions_checked, "session")} checked.`,
    ),
    ...(submitted
      ? [`Accepted ${plural(submitted.count, "written finding")}; merged ${plural(submitted.duplicates, "duplicate")}.`]
      : []),
    ...findings.flatMap((finding) => ["", ...findingLines(finding, style), style.dim(`  ${finding.signature}`)]),
    ...section(
      "Not evaluated, which is not a pass:",
      not_evaluated.map(
        ({ title, metric, reason, sessions }) =>
          `${title}: ${metric} is ${reason} (${plural(sessions.length, "session")})`,
      ),
    ),
    ...section(submitted ? "Manual steps:" : "Manual steps, not carried out:", manual),
    ...section(
      "Not read:",
      unreadable.map(({ transcript_ref, error }) => `${transcript_ref}: ${error}`),
    ),
  ];
}
