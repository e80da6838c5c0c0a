import type { Finding } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import type { Write } from "../../io/write.js";

export interface ExportSummary {
  events: number;
  /** What was taken out, in words for the user. */
  redactions: readonly string[];
}

export interface ExportContext {
  /** Keep prompts, answers, arguments and tool output. Credentials are redacted either way. */
  includeText: boolean;
  findings: readonly Finding[];
}

/** Writes a session and its descendants, parents first, as it reads them. All that it writes must pass the gate. */
export type ExportFormat = (family: readonly Session[], write: Write, context: ExportContext) => ExportSummary;

/** Each format is one file, loaded only when it is asked for. */
export const EXPORT_FORMATS = {
  session: async (): Promise<ExportFormat> => (await import("./session.js")).writeSession,
  atif: async (): Promise<ExportFormat> => (await import("./atif.js")).writeAtif,
  otlp: async (): Promise<ExportFormat> => (await import("./otlp.js")).writeOtlp,
};

export type ExportFormatName = keyof typeof EXPORT_FORMATS;
