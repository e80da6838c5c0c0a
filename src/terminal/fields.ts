import type { StateFailure } from "../agents/registry.js";
import type { Counts } from "../core/coverage.js";
import { displayWidth, oneLine, wrap } from "./layout.js";
import type { Style } from "./style.js";

type Value = string | number | boolean | null | undefined;

/** `name=value` pairs, as many to a line as fit. An undefined value is left out, and a null one is a dash. */
export function fieldLines(fields: Record<string, Value>, style: Style, indent = "  "): string[] {
  const lines: string[] = [];
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const pair = `${name}=${oneLine(String(value ?? "-"))}`;
    const joined = `${lines.at(-1)}  ${pair}`;
    if (lines.length > 0 && displayWidth(joined) <= style.width) lines[lines.length - 1] = joined;
    else lines.push(indent + pair);
  }
  return lines;
}

export function countsText(counts: Counts): string {
  const pairs = Object.entries(counts).map(([name, count]) => `${oneLine(name)}=${count}`);
  return pairs.join(" ") || "-";
}

export function cells(values: Value[]): string[] {
  return values.map((value) => String(value ?? "-"));
}

export const notRecorded = (runtime: string): string => `not recorded by ${runtime}`;

/** The head of a report on one file of a session. A path keeps its own line, so that it can be copied. */
export function fileHeading(sessionId: string, label: string, path: string, style: Style): string[] {
  return [style.bold(`session ${oneLine(sessionId)}`), style.dim(`${label}: ${oneLine(path)}`)];
}

export function failureLines(
  { failures = [], diagnostics = [] }: { failures?: StateFailure[]; diagnostics?: string[] },
  style: Style,
  indent = "",
): string[] {
  return [
    ...failures
      .flatMap(({ code, detail }) => wrap(`${code}: ${detail}`, style.width, `${indent}failure: `))
      .map(style.red),
    ...diagnostics.flatMap((note) => wrap(note, style.width, `${indent}note: `)).map(style.dim),
  ];
}

export function unreadableLines(sessions: { transcript_ref: string; error: string }[], style: Style): string[] {
  if (sessions.length === 0) return [];
  const entries = sessions.flatMap(({ transcript_ref, error }) =>
    wrap(`${transcript_ref}: ${error}`, style.width, "  · "),
  );
  return [style.yellow(`${sessions.length} could not be read:`), ...entries];
}
