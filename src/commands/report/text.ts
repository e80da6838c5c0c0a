import { writtenLines } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { ReportResult } from "./run.js";

export function renderReport(result: ReportResult, style: Style): string[] {
  const { path, bytes, sessions, findings, includes_text, timelines_left_out: leftOut = 0 } = result;
  const contents = `${plural(sessions, "session")}, ${plural(findings, "finding")}, ${formatBytes(bytes)}`;
  const text = includes_text
    ? "It holds excerpts of the conversation"
    : "It holds no prompt, answer or tool output; --include-text adds excerpts";
  const notes = [`${text}. Findings may name commands and paths.`];
  if (leftOut > 0) notes.push(`It had no room for the timeline of ${plural(leftOut, "session")} with findings.`);
  return writtenLines(`Wrote ${path}: ${contents}.`, notes, style);
}
