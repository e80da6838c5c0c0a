import type { ToolCall, ToolResult } from "../../core/event.js";
import { isObject, toJsonText } from "../../core/json.js";
import { digest } from "../../util/digest.js";
import { hasFailed } from "../../work/failure.js";

/** Arguments in which the model explains itself, or says how long to wait and how much to show. */
const INCIDENTAL = new Set([
  "description",
  "justification",
  "purpose",
  "reason",
  "rationale",
  "explanation",
  "intent",
  "thought",
  "timeout",
  "timeout_ms",
  "yield_time_ms",
  "max_output_tokens",
  "run_in_background",
]);
const COMPARED_CHARS = 2000;

const MEASURED_DURATION = /\b\d+\.\d+ ?(?:[mµn]?s|sec(?:ond)?s?)\b|\b\d+ ?(?:ms|milliseconds)\b|duration_ms:? [\d.]+/g;
const MOMENT = /\d{4}-\d\d-\d\d[T ]?[\d:._]*Z?|\b\d\d?:\d\d:\d\d(?:\.\d+)?|\b\d+ ?(?:s|secs?|seconds)\b/g;
/** `12:07` alone may be a line and a column, so it needs its seconds, or words that make it a time. */
const TIME_OF_DAY = /(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?| ?[AP]M\b)|(?<=\bat |\[)\d\d?:\d\d\b/g;
const SLEEPS = /\bsleep \d/;
const FRESH_ID =
  /\b(?:0x)?(?=[a-f-]{0,40}\d)[0-9a-f-]{6,}\b|\b(?:pid|process|port|node|attempt)[ :=]{1,4}\d+|(?<=\w[[(])\d{3,7}(?=[\])])|^\[?\d{3,7}\]?(?=[ :])|(?<=: )\d{3,7}(?= [A-Z])|\/tmp\/\S+|\b(?:req|call|job|toolu|msg)_\w+/gim;

const WAIT_OR_LIMIT = /(\b(?:sleep|timeout) |\| ?(?:head|tail) (?:-n ?|-))\d{1,6}/g;

export const withoutWaits = (text: string, action: ToolCall["action"]): string =>
  action.type === "shell" ? text.replace(WAIT_OR_LIMIT, "$1") : text;

/** Calls that differ only in a description or a time limit get one key. A call that is nested too deeply to spell out is like no other. */
export function callKey({ id, name, input, action }: ToolCall): string {
  if (!isObject(input)) return `${name} ${toJsonText(input, id)}`;
  let key = name;
  for (const field of Object.keys(input).sort()) {
    const value = input[field];
    if (!INCIDENTAL.has(field))
      key += `\0${field}\0${typeof value === "string" ? withoutWaits(value, action) : toJsonText(value, id)}`;
  }
  return key;
}

function ends(text: string): string {
  return text.length <= 2 * COMPARED_CHARS ? text : text.slice(0, COMPARED_CHARS) + text.slice(-COMPARED_CHARS);
}

export const waits = ({ action }: ToolCall): boolean =>
  action.type === "wait" || (action.type === "shell" && SLEEPS.test(action.command));

/** Failures are compared without times and ids. A success keeps its ids, and that of a poll its times too, since they show progress. */
export function resultKey(result: ToolResult): string {
  const { text, call } = result;
  const failed = hasFailed(result);
  let steady = (failed ? ends(text) : text).replace(MEASURED_DURATION, "");
  if (failed) steady = steady.replace(MOMENT, "").replace(FRESH_ID, "");
  if (failed || !call || !waits(call)) steady = steady.replace(TIME_OF_DAY, "");
  return `${result.outcome} ${result.exitCode} ${digest(steady)}`;
}
