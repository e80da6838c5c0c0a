import type { Event, EventOf, ToolCall, ToolResult } from "../../core/event.js";
import type { Quote } from "../../core/finding.js";
import type { Excerpt, Incident } from "../../core/incident.js";
import { safeText } from "../../privacy/gate.js";
import { causeIn } from "../../work/causes.js";
import { errorLine } from "../../work/errors.js";
import { hasFailed } from "../../work/failure.js";
import { callSubject } from "../../work/names.js";

/** The ways in which incidents are quoted. */

const SAYS_TIMEOUT = /timed out|timeout/i;

export function eventsOf<Kind extends Event["kind"]>({ events }: Excerpt, kind: Kind): EventOf<Kind>[] {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

export const quoteOf = (of: Quote["of"], text: string | undefined): Quote[] => (text?.trim() ? [{ of, text }] : []);

function callQuote(call: ToolCall | null | undefined): Quote[] {
  if (call?.action.type === "shell") return quoteOf("command", call.action.command);
  return call ? quoteOf("call", callSubject(call)) : [];
}

/** The output is redacted whole first: a line by itself may not show that it is part of a secret. */
function tellingLine(output: string): string | undefined {
  const text = safeText(output).replace(/<\/?(?:tool_use_)?error>/g, "");
  const lines = text.split("\n").filter((line) => line.trim() && !/^Exit code -?\d{1,9}$/.test(line));
  const known = causeIn(text)?.cause;
  const shows = (line: string): boolean => causeIn(line)?.cause === known;
  return (known && lines.findLast(shows)) || (errorLine(text) ?? lines.at(-1));
}

const wentWrong = (result: ToolResult): boolean =>
  hasFailed(result) || result.isError || causeIn(result.text) !== undefined;

const resultQuotes = (result: ToolResult, line = tellingLine(result.text)): Quote[] => [
  ...callQuote(result.call),
  ...quoteOf("error", line),
];

/** The last call that failed, with the line of its error; or else the last call. */
export function quoteFailure(excerpt: Excerpt): Quote[] {
  const failed = eventsOf(excerpt, "tool_result").findLast(wentWrong);
  return failed ? resultQuotes(failed) : quoteLastCall(excerpt);
}

/** What a subagent's failure gave its parent. The parent's other calls in the meantime are no evidence of it. */
export function quoteFailedDelegate(excerpt: Excerpt): Quote[] {
  const end = Math.max(...excerpt.events.map(({ at }) => at.entry));
  const answers = eventsOf(excerpt, "tool_result").filter(
    ({ at, call }) => at.entry === end && call?.action.type === "delegate",
  );
  const failed = answers.findLast(wentWrong);
  return failed ? resultQuotes(failed) : [];
}

/** The last call that ran out of time, with the line that says so. */
export function quoteTimeout(excerpt: Excerpt): Quote[] {
  const late = eventsOf(excerpt, "tool_result").findLast(({ outcome }) => outcome === "timeout");
  const lines = safeText(late?.text ?? "").split("\n");
  return late
    ? resultQuotes(
        late,
        lines.findLast((line) => SAYS_TIMEOUT.test(line)),
      )
    : [];
}

/** Of calls that were made together, the one that the incident names. */
export function quoteSubject(excerpt: Excerpt, { fields }: Incident): Quote[] {
  return callQuote(eventsOf(excerpt, "tool_call").find((call) => callSubject(call) === fields.subject));
}

export function quoteLastCall(excerpt: Excerpt): Quote[] {
  const answered = eventsOf(excerpt, "tool_result").findLast(({ call }) => call)?.call;
  return callQuote(answered ?? eventsOf(excerpt, "tool_call").at(-1));
}

/** The agent's last words in a turn, and the user's answer to them. */
export function quoteHandover(excerpt: Excerpt): Quote[] {
  const reply = eventsOf(excerpt, "user_input").at(-1)?.text ?? excerpt.reply;
  return [...quoteOf("agent", eventsOf(excerpt, "assistant_text").at(-1)?.text), ...quoteOf("user", reply)];
}
