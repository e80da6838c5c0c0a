import { writtenLines } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { ExportResult } from "./run.js";

export function renderExport({ path, bytes, sessions, events, redactions }: ExportResult, style: Style): string[] {
  const contents = `${plural(events, "event")} of ${plural(sessions.length, "session")}, ${formatBytes(bytes)}`;
  return writtenLines(`Wrote ${path}: ${contents}.`, redactions, style);
}
