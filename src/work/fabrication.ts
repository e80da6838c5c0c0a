import type { EventOf } from "../core/event.js";
import { rowOfWord } from "../util/words.js";

/** Words of the model's that only its harness or its user may write, and calls that came out as text. */

export type Fabrication = "harness_envelope" | "tool_markup";

const TAGS = rowOfWord<Fabrication>({
  harness_envelope: `delegate-notification delegate-user-note job-notification task-notification
    system-notification system-reminder environment_context environment-context shared-notes skill-context`,
  tool_markup: "function_calls invoke parameter tool_call /function_calls /invoke /parameter /tool_call",
});
const MAY_HOLD_ONE = /^(?:(?:Human: |User: )?<|\[answers\]|\[CONTEXT SUMMARY\])|DSML|<tool_call>|tool▁call/m;
const OPENING_TAG = /^(?:Human: |User: )?<(\/?[\w-]{1,30})(?:[\s>/=]|$)/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const QUOTE_OR_LIST = /^(?:\s|>|[-*+] |\d{1,9}[.)] )/;
/** The markup of DeepSeek's and Qwen's calls, which may follow words on the same line. */
const MARKUP_IN_A_LINE = /<\/?[｜|](?:DSML[｜|]|tool▁call)|<tool_call>\{"/;

/** The lines that are not blank and not in a fenced block. */
function unfencedLines(text: string): string[] {
  let fence: string | undefined;
  return text.split("\n").flatMap((line) => {
    const marks = FENCE.exec(line)?.[1];
    const wasInside = fence !== undefined;
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
    return wasInside || marks || line.trim() === "" ? [] : line.trimEnd();
  });
}

/** A sentence may start with the name of a tag. A tag that is meant as one ends its line, or is closed. */
function tagAt(line: string, text: string): Fabrication | undefined {
  const name = OPENING_TAG.exec(line)?.[1] ?? "";
  const isMeant = (line.endsWith(">") && !line.endsWith("/>")) || text.includes(`</${name}>`);
  return isMeant ? TAGS.get(name.toLowerCase()) : undefined;
}

function fabricationAt(line: string, next: string | undefined, text: string): Fabrication | undefined {
  if (QUOTE_OR_LIST.test(line)) return undefined;
  if (line === "[CONTEXT SUMMARY]" || (line === "[answers]" && next?.startsWith("1. "))) return "harness_envelope";
  const outsideCode = line.split("`").filter((_, index) => index % 2 === 0);
  return tagAt(line, text) ?? (outsideCode.some((part) => MARKUP_IN_A_LINE.test(part)) ? "tool_markup" : undefined);
}

/** The worse of what a message holds. Code, quotations and lists may show such things as examples. */
export function fabricationIn({ text, viaTool }: EventOf<"assistant_text">): Fabrication | undefined {
  if (viaTool || !MAY_HOLD_ONE.test(text)) return undefined;
  const found = unfencedLines(text).map((line, index, lines) => fabricationAt(line, lines[index + 1], text));
  return found.includes("harness_envelope") ? "harness_envelope" : found.find(Boolean);
}
