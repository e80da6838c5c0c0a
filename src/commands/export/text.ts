import { wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { BundleResult } from "../bundle/run.js";
import { wrapWithPaths } from "../check/text.js";
import type { ReportResult } from "../report/run.js";
import type { ScanResult } from "../scan/run.js";
import type { ExportResult } from "./run.js";

function writtenLines(summary: string, redactions: readonly string[], style: Style): string[] {
  return [
    ...wrapWithPaths(summary, style, ""),
    ...redactions.flatMap((redaction) => wrap(redaction, style.width, "  - ")),
    "Nothing was uploaded. Read it before you share it.",
  ];
}

export function renderExport({ path, bytes, sessions, events, redactions }: ExportResult, style: Style): string[] {
  const contents = `${plural(events, "event")} of ${plural(sessions.length, "session")}, ${formatBytes(bytes)}`;
  return writtenLines(`Wrote ${path}: ${contents}.`, redactions, style);
}

export function renderBundle({ path, bytes, files, redactions }: BundleResult, style: Style): string[] {
  const names = files.map((file) => file.name).join(", ");
  return writtenLines(`Wrote ${path} (${formatBytes(bytes)}): ${names}.`, redactions, style);
}

export function renderScan({ path, rows }: ScanResult, style: Style): string[] {
  const counts = [plural(rows.session, "session"), plural(rows.finding, "finding"), plural(rows.error, "error row")];
  return wrapWithPaths(`Wrote ${path}: ${counts.join(", ")}.`, style, "");
}

export function renderReport({ path, bytes, sessions, findings, includes_text }: ReportResult, style: Style): string[] {
  const contents = `${plural(sessions, "session")}, ${plural(findings, "finding")}, ${formatBytes(bytes)}`;
  const text = includes_text ? "It holds excerpts of the conversation" : "It holds no prompt, answer or tool output";
  return writtenLines(`Wrote ${path}: ${contents}.`, [`${text}. Findings may name commands and paths.`], style);
}
