import { writtenLines } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { ReportResult } from "./run.js";

export function renderReport({ path, bytes, sessions, findings, includes_text }: ReportResult, style: Style): string[] {
  const contents = `${plural(sessions, "session")}, ${plural(findings, "finding")}, ${formatBytes(bytes)}`;
  const text = includes_text ? "It holds excerpts of the conversation" : "It holds no prompt, answer or tool output";
  return writtenLines(`Wrote ${path}: ${contents}.`, [`${text}. Findings may name commands and paths.`], style);
}
