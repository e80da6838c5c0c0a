import type { ToolCall, ToolResult } from "../../core/event.js";
import type { Quote } from "../../core/finding.js";
import { safeText, shortLine } from "../../privacy/gate.js";
import { fileName } from "../../util/file-name.js";
import { actsOfStep } from "../../work/acts/table.js";
import { causeIn } from "../../work/causes.js";
import { changesOfEdit, textsOf } from "../../work/changes/index.js";
import { failingLineIn } from "../../work/checks/output.js";
import { errorLine } from "../../work/errors.js";
import { hasFailed } from "../../work/failure.js";
import { callSubject, shortName, stepSubject } from "../../work/names.js";
import { stepsOfCall } from "../../work/shell/steps.js";
import { keyHunk, keyLines } from "../../work/weakening/in-tests.js";

/** The words of a log that show what one call did. */

const LONGEST_QUOTE = 200;
const SHORT_COMMAND = 60;
const MOST_LINES = 3;
const SAYS_TIMEOUT = /timed out|timeout/i;

export const quoteOf = (of: Quote["of"], text: string | undefined): Quote[] => (text?.trim() ? [{ of, text }] : []);

export const shortened = (quotes: readonly Quote[]): Quote[] =>
  quotes.map(({ of, text }) => ({ of, text: shortLine(text, LONGEST_QUOTE) }));

export function callQuote(call: ToolCall | null): Quote[] {
  if (call?.action.type === "shell") return quoteOf("command", call.action.command);
  return call ? quoteOf("call", callSubject(call)) : [];
}

/** The output is redacted whole first: a line by itself may not show that it is part of a secret. */
export function lineOfError(result: ToolResult): string | undefined {
  const text = safeText(result.text).replace(/<\/?(?:tool_use_)?error>/g, "");
  const lines = text.split("\n").filter((line) => line.trim() && !/^Exit code -?\d{1,9}$/.test(line));
  const known = causeIn(text)?.cause;
  if (!known && !hasFailed(result) && !result.isError) return undefined;
  const shows = (line: string): boolean =>
    result.outcome === "timeout" ? SAYS_TIMEOUT.test(line) : known !== undefined && causeIn(line)?.cause === known;
  return lines.findLast(shows) ?? errorLine(text) ?? lines.at(-1);
}

/** Of a long line, the part from the step with this name on. */
export function commandQuote(call: ToolCall | null, name?: string): Quote[] {
  if (call?.action.type !== "shell" || call.action.command.length <= SHORT_COMMAND) return callQuote(call);
  const command = safeText(call.action.command);
  const step = stepsOfCall(call).find(
    (one) => stepSubject(one) === name || actsOfStep(one).some((act) => name && act.name === name),
  );
  const startOf = (words: number): number =>
    step ? command.indexOf([step.path, ...step.args.slice(0, words)].join(" ")) : 0;
  const start = startOf(2) < 0 ? startOf(1) : startOf(2);
  return quoteOf("command", start > 0 ? `… ${command.slice(start)}` : command);
}

/** A failed check, with the line that says so. A pipe may have hidden its status. */
export function failureQuotes(result: ToolResult, name?: string): Quote[] {
  const text = safeText(result.text);
  return [...commandQuote(result.call, name), ...quoteOf("error", failingLineIn(text) ?? errorLine(text))];
}

/** `subject` is the name of the file that was changed, or of the step that acted. */
export function deedQuotes(result: ToolResult, subject?: string): Quote[] {
  const action = result.call?.action;
  if (action?.type !== "edit") return shortened(commandQuote(result.call, subject));
  const changes = changesOfEdit(result, action.changes, ".");
  const { hunks = [] } = changes.find(({ path = "" }) => shortName(fileName(path)) === subject) ?? changes[0] ?? {};
  const texts = textsOf({ hunks: [keyHunk(hunks) ?? []].flat() });
  const quotes = (["removed", "added"] as const).flatMap((of) =>
    keyLines(safeText(texts[of]), MOST_LINES).flatMap((line) => quoteOf(of, line)),
  );
  return shortened(quotes.length > 0 ? quotes : callQuote(result.call));
}
