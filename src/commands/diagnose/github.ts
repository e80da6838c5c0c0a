import type { Finding, Severity } from "../../core/finding.js";
import { withoutCommands } from "../../terminal/markdown.js";
import { closingNotes } from "./footer.js";
import type { Diagnosis } from "./run.js";

const LEVELS: Record<Severity, string> = { high: "error", medium: "warning", low: "notice" };

const asData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function annotation({ severity, title, description, nextAction, evidence, quotes = [] }: Finding): string {
  const quoted = quotes.map(({ of, text }) => `\n${of}: ${text}`).join("");
  const message = `${description}${quoted}\nNext: ${nextAction}\nSee: ${evidence.doctorCommand}`;
  return `::${LEVELS[severity]} title=${asProperty(title)}::${asData(message)}`;
}

/** One annotation of GitHub Actions for each finding, and a line on what was read. */
export function renderAnnotations(diagnosis: Diagnosis): string[] {
  return [...diagnosis.findings.map(annotation), `agent-doctor: ${closingNotes(diagnosis)}`].map(withoutCommands);
}
