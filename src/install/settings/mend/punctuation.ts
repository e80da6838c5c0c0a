import { indentAt, lineEnding, splice } from "../json-text.js";
import type { TextEdit } from "../syntax/fault.js";

interface Token {
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
  /** The white space that starts its line. */
  indent: string;
}

/** A brace or bracket that has not been closed yet. */
interface Opening {
  token: Token;
  /** The brace ends its line, so the members stand on lines of their own. */
  isBlock: boolean;
  memberIndent?: string;
}

const JSON_TOKEN = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\],:]|[^\s"{}[\],:/]+|\S/g;
const ENDS_VALUE = /^(?:".*"|[}\]]|true|false|null|-?[\d.]+)$/;

const opens = ({ text }: Token): boolean => text === "{" || text === "[";
const closes = ({ text }: Token): boolean => text === "}" || text === "]";

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: token, index: start } of text.matchAll(JSON_TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    const previous = tokens.at(-1);
    const startsLine = !previous || text.slice(previous.end, start).includes("\n");
    const indent = startsLine ? indentAt(text, start) : previous.indent;
    tokens.push({ text: token, start, end: start + token.length, startsLine, indent });
  }
  return tokens;
}

function mendComma(text: string, tokens: readonly Token[]): TextEdit | undefined {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (token.text === "," && next && closes(next))
      return { text: splice(text, token.start, token.end), change: "remove a trailing comma" };
    if (ENDS_VALUE.test(token.text) && next?.startsLine && /^["{]/.test(next.text))
      return { text: splice(text, token.end, token.end, ","), change: "add a missing comma" };
  }
  return undefined;
}

/** Whether a line that starts with this token is indented as a line of that object or list would be. */
function fitsIn(opening: Opening, token: Token): boolean {
  if (closes(token)) return token.indent === opening.token.indent;
  opening.memberIndent ??= token.indent;
  return token.indent === opening.memberIndent && token.indent.length > opening.token.indent.length;
}

/** The first place at which the indentation and the braces disagree, or the end if something is still open there. */
function firstMisfit(tokens: readonly Token[]): { index: number; open: Opening[] } | undefined {
  const open: Opening[] = [];
  for (const [index, token] of tokens.entries()) {
    const innermost = open.at(-1);
    if (innermost && token.startsLine && !fitsIn(innermost, token)) return { index, open };
    if (opens(token)) open.push({ token, isBlock: tokens[index + 1]?.startsLine === true });
    else if (closes(token)) open.pop();
  }
  return open.length > 0 ? { index: tokens.length, open } : undefined;
}

/**
 * A brace in the wrong place moves every later setting into another key, and the file still parses. So a brace is
 * added only where the indentation shows that it stood, and only if all of the indentation then fits.
 */
function mendBrace(text: string, tokens: readonly Token[]): TextEdit | undefined {
  if (tokens.filter(opens).length !== tokens.filter(closes).length + 1) return undefined;
  const { index = 0, open = [] } = firstMisfit(tokens) ?? {};
  const [lost, next] = [open.at(-1), tokens[index]];
  const last = tokens.slice(0, index).findLast((token) => token.text !== ",");
  if (!lost || !last || !ENDS_VALUE.test(last.text)) return undefined;
  // With a comma at the end, the file may have been cut short, and closing it would hide the loss.
  if (!next && last !== tokens.at(-1)) return undefined;
  const isOnlyObject = tokens.filter((token) => token.text === "{").length === 1 && !next;
  if (!lost.isBlock && !isOnlyObject) return undefined;
  const [closing, name] = lost.token.text === "{" ? ["}", "brace"] : ["]", "bracket"];
  const lastLineBreak = next || text.slice(last.end).includes("\n") ? "" : lineEnding(text);
  const mended = splice(text, last.end, last.end, lineEnding(text) + lost.token.indent + closing) + lastLineBreak;
  return firstMisfit(tokensOf(mended)) ? undefined : { text: mended, change: `add the closing ${name}` };
}

/** Whether a line of an inner object or list stands as far left as the line that opened it, unlike the lines before. */
function looksMisnested(tokens: readonly Token[]): boolean {
  const open: { indent: number; isIndented?: boolean }[] = [];
  for (const token of tokens) {
    const innermost = open.at(-1);
    if (innermost && open.length > 1 && token.startsLine && !closes(token)) {
      const isIndented = token.indent.length > innermost.indent;
      innermost.isIndented ??= isIndented;
      if (innermost.isIndented && !isIndented) return true;
    }
    if (opens(token)) open.push({ indent: token.indent.length });
    else if (closes(token)) open.pop();
  }
  return false;
}

/** Mends one slip of punctuation in JSON that can be read in only one way. */
export function mendPunctuation(text: string): TextEdit | undefined {
  const tokens = tokensOf(text);
  // With a brace out of place, a comma would make the file parse with settings under the wrong key.
  return mendBrace(text, tokens) ?? (looksMisnested(tokens) ? undefined : mendComma(text, tokens));
}
