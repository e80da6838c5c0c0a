import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { familyOf, selectSession } from "../../sessions/select.js";
import { destinationOf, writeOutput } from "../kit/output.js";
import type { ExportFormat } from "./format.js";

/** Each format is one file, loaded only when it is asked for. */
const EXPORT_FORMATS = {
  session: async (): Promise<ExportFormat> => (await import("../kit/redacted-export.js")).writeSession,
  atif: async (): Promise<ExportFormat> => (await import("./atif.js")).writeAtif,
  otlp: async (): Promise<ExportFormat> => (await import("./otlp.js")).writeOtlp,
};

type ExportFormatName = keyof typeof EXPORT_FORMATS;

export const EXPORT_FORMAT_NAMES = Object.keys(EXPORT_FORMATS) as ExportFormatName[];

export interface ExportOptions {
  selector: string;
  out: string;
  format?: ExportFormatName;
  /** For the open formats: keep prompts, answers, arguments and tool output. */
  includeText?: boolean;
}

export interface ExportResult {
  path: string;
  format: ExportFormatName;
  bytes: number;
  sessions: string[];
  events: number;
  redactions: readonly string[];
}

async function findingsOf(env: Environment, family: readonly Session[]): Promise<Finding[]> {
  const { judge } = await import("../../diagnosis/diagnose.js");
  const { readSessions } = await import("../../diagnosis/reading/sessions.js");
  const reading = await readSessions(family, { cache: false }, env);
  return (await judge(reading.members, reading, env)).findings;
}

export async function exportSession(
  env: Environment,
  { selector, out, format = "session", includeText = false }: ExportOptions,
): Promise<ExportResult> {
  if (includeText && format === "session") throw new UsageError("--include-text needs --format atif or otlp");
  const family = familyOf(selectSession(selector, env), env);
  const path = destinationOf(
    out,
    env,
    family.flatMap((session) => session.files),
  );
  const writeFormat = await EXPORT_FORMATS[format]();
  const findings = format === "session" ? [] : await findingsOf(env, family);
  const summary = { events: 0, redactions: [] };
  const bytes = await writeOutput(path, (write) =>
    Object.assign(summary, writeFormat(family, write, { includeText, findings })),
  );
  return {
    path,
    format,
    bytes,
    sessions: family.map((session) => session.ref),
    ...summary,
  };
}
