import type { Finding, Severity } from "../../core/finding.js";
import { withoutCommands } from "../../terminal/markdown.js";
import { notRead } from "../../terminal/scope.js";
import { groupBy } from "../../util/collections.js";
import { closingNotes } from "./footer.js";
import type { Diagnosis } from "./run.js";

const SHOWN_OF_A_LEVEL = 10;
const LEVELS: Record<Severity, string> = { high: "error", medium: "warning", low: "notice" };

const asData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function annotation({ severity, title, description, nextAction, evidence, quotes = [] }: Finding): string {
  const quoted = quotes.map(({ of, text }) => `\n${of}: ${text}`).join("");
  const message = `${description}${quoted}\nNext: ${nextAction}\nSee: ${evidence.doctorCommand}`;
  return `::${LEVELS[severity]} title=${asProperty(title)}::${asData(message)}`;
}

/** GitHub shows ten annotations of each level for a step, so the tenth lists whatever would not be shown. */
function annotationsOf(findings: readonly Finding[], severity: Severity): string[] {
  if (findings.length <= SHOWN_OF_A_LEVEL) return findings.map(annotation);
  const rest = findings.slice(SHOWN_OF_A_LEVEL - 1);
  const list = rest.map(({ title, evidence }) => `${title}: ${evidence.doctorCommand}`).join("\n");
  const more = `::${LEVELS[severity]} title=${rest.length} more ${severity} findings::${asData(list)}`;
  return [...findings.slice(0, SHOWN_OF_A_LEVEL - 1).map(annotation), more];
}

/** The findings as annotations of GitHub Actions, and a line on what was read. */
export function renderAnnotations(diagnosis: Diagnosis): string[] {
  const bySeverity = groupBy(diagnosis.findings, ({ severity }) => severity);
  const annotations = [...bySeverity].flatMap(([severity, findings]) => annotationsOf(findings, severity));
  const outrun = diagnosis.unreadable
    .filter(({ outrun_by }) => outrun_by)
    .map((one) => `::warning title=Not all was read::${asData(notRead(one, ""))}`);
  return [...outrun, ...annotations, `agent-doctor: ${closingNotes(diagnosis)}`].map(withoutCommands);
}
