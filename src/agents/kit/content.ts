import type { Answer } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject } from "../../core/json.js";
import { alternatives } from "../../util/pattern.js";

/** The text of a message's content: a string, or a list of blocks of which some have `text`. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  let text = "";
  for (const block of asArray(content)) {
    const part = asString(asObject(block).text);
    if (part) text = text === "" ? part : `${text}\n${part}`;
  }
  return text;
}

/** The text between the first `opening` and the next `closing`. */
export function between(text: string, opening: string, closing: string): string | undefined {
  const start = text.indexOf(opening);
  const end = start < 0 ? -1 : text.indexOf(closing, start + opening.length);
  return end < 0 ? undefined : text.slice(start + opening.length, end);
}

export const tag = (text: string, name: string): string | undefined => between(text, `<${name}>`, `</${name}>`);

/** The name and the body of each block of the form `<opening><name><afterName><body><closing>`. */
export function namedBlocks(text: string, opening: string, afterName: string, closing: string): [string, string][] {
  return text
    .split(opening)
    .slice(1)
    .flatMap((block): [string, string][] => {
      const body = between(block, afterName, closing);
      return body === undefined ? [] : [[block.slice(0, block.indexOf(afterName)), body.trim()]];
    });
}

export const hasBlock = (content: unknown, type: string): boolean =>
  asArray(content).some((block) => asObject(block).type === type);

/** What the chosen options say of themselves. Some agents join several labels into one reply, with commas. */
function descriptionsOf(replies: readonly string[], options: unknown): string[] {
  const isChosen = (label: unknown): boolean =>
    typeof label === "string" && replies.some((reply) => `, ${reply}, `.includes(`, ${label}, `));
  return asArray(options)
    .map(asObject)
    .flatMap(({ label, description }) => (isChosen(label) && asString(description)) || []);
}

/** Pairs the `questions` of a call with the user's replies. A reply is a text, or a list of chosen options. */
export function answersTo(questions: unknown, replyTo: (asked: JsonObject, index: number) => unknown): Answer[] {
  return asArray(questions)
    .map(asObject)
    .flatMap((asked, index) => {
      const replies = [replyTo(asked, index)].flat().flatMap((reply) => asString(reply) || []);
      const answer = [replies.join(", "), ...descriptionsOf(replies, asked.options)].join("\n");
      return replies.length > 0 ? { question: asString(asked.question) ?? "", answer } : [];
    });
}

export const approvedPlan = (plan: unknown): Answer[] => [{ question: asString(plan) ?? "", answer: "yes" }];

/** A working server may use such words of its own database, so they count only as a whole line. */
const LINK_LOST = /^[ \t]*(?:tool failed: )?(?:Error: )?(?:(?:connection|transport) closed|not connected)\.?$/im;
const SERVER_DOWN = new RegExp(
  alternatives([
    /no such tool available/,
    /mcp error -3200[01]/,
    /(?:unknown|failed to (?:connect to|start)) mcp server/,
    /(?:\bmcp (?:server|client|transport|connection)|calling "tools\/call")[^\n]{0,80}(?:clos(?:ed|ing)|\bEOF|broken pipe|disconnected|unavailable|not (?:found|running|connected)|failed to (?:connect|start))/,
  ]),
  "i",
);

/** Whether a failed MCP call shows a server that is gone, and not an error from one that works. */
export function showsServerDown(errorText: string): boolean {
  return errorText.length < 400 && (LINK_LOST.test(errorText) || SERVER_DOWN.test(errorText));
}

/** The types of a response's blocks that are not among the known ones, named for the coverage. */
export function unknownBlocks(content: unknown, known: RegExp): string[] {
  return asArray(content).flatMap((block) => {
    const type = asString(asObject(block).type);
    return type === undefined || known.test(type) ? [] : `block/${type}`;
  });
}
