import type { Finding } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import type { Write } from "../../io/write.js";
import type { ExportSummary } from "../kit/redacted-export.js";

export interface ExportContext {
  /** Keep prompts, answers, arguments and tool output. Credentials are redacted either way. */
  includeText: boolean;
  findings: readonly Finding[];
}

/** Writes a session and its descendants, parents first, as it reads them. All that it writes must pass the gate. */
export type ExportFormat = (family: readonly Session[], write: Write, context: ExportContext) => ExportSummary;
