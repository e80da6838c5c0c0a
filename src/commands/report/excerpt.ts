import { stripVTControlCharacters } from "node:util";
import { argumentsOf, type ToolCall, type ToolResult } from "../../core/event.js";
import { commandQuote, shortened } from "../../diagnosis/quotes/deeds.js";
import { redactedData, shorten } from "../../privacy/gate.js";
import { plural } from "../../util/format.js";
import { failingLineIn } from "../../work/checks/output.js";
import { errorLine } from "../../work/errors.js";
import { hasFailed } from "../../work/failure.js";

type Output = [output: string, errorLine?: number];

const [HEAD, TAIL, TAIL_OF_FAILURE, FROM_ERROR] = [300, 300, 900, 500];
/** Cutting less than this saves nothing. */
const LEAST_CUT = 60;
/** A colour code that a program has spelled out, as JSON does and as `gh` does in the log of a run. */
const ESCAPED_COLOR = /(?:\\u001b|\^\[)\[[\d;]{0,40}[mK]/g;

/** A slice would keep the whole text in memory. */
const copyOf = (text: string): string => Buffer.from(text).toString();

/** Without what only a terminal can show: colours, and the returns with which a progress bar redraws itself. */
function plain(text: string): string {
  const uncolored = text.includes("\x1b") ? stripVTControlCharacters(text) : text;
  return uncolored.replace(ESCAPED_COLOR, "").replace(/\r\n?/g, "\n").trim();
}

const leftOut = (length: number): string => (length > 0 ? `\n[… ${plural(length, "character")} left out …]\n` : "");

/** The start and the end of a text. */
export function excerpt(text: string): string {
  const gap = (whole: string): string => leftOut(whole.length - HEAD - TAIL);
  return copyOf(shorten(plain(text), { head: HEAD, tail: TAIL, slack: LEAST_CUT, gap }));
}

/** A failure keeps more of its end, and the passage that names the error wherever that is. */
function failureExcerpt(text: string): Output {
  let error: string | undefined;
  const findError = (whole: string): string => {
    error = (errorLine(whole) ?? failingLineIn(whole))?.trim();
    return whole;
  };
  const gap = (whole: string): string => {
    const [at, end] = [error ? whole.indexOf(error) : -1, whole.length - TAIL_OF_FAILURE];
    if (at < 0 || at >= end) return leftOut(end - HEAD);
    const from = Math.max(HEAD, at);
    const to = Math.min(end, Math.max(from, at + FROM_ERROR));
    return leftOut(from - HEAD) + whole.slice(from, to) + leftOut(end - to);
  };
  const output = copyOf(
    shorten(plain(text), { head: HEAD, tail: TAIL_OF_FAILURE, slack: LEAST_CUT, tidy: findError, gap }),
  );
  const line = output.split("\n").findIndex((one) => error && one.includes(error));
  return line < 0 ? [output] : [output, line];
}

export const outputOf = (result: ToolResult): Output =>
  hasFailed(result) ? failureExcerpt(result.text) : [excerpt(result.text)];

export function inputOf(call: ToolCall): string {
  return excerpt(call.action.type === "shell" ? call.action.command : JSON.stringify(redactedData(argumentsOf(call))));
}

/** A shell call's command on one line. A long one starts at the step with this name. */
export function commandOf(call: ToolCall | null | undefined, step: string | undefined): string | undefined {
  const [quote] = call?.action.type === "shell" ? shortened(commandQuote(call, step)) : [];
  return quote && copyOf(quote.text);
}
