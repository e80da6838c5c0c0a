import { lineEnding, splice } from "../../install/settings/json-text.js";
import { flattened } from "../../privacy/gate.js";

/** Adds whole lines to a file of instructions, rules or TOML, and takes them out again. */

/** Without a heading of their own, the lines would be read as a part of the user's last section. */
const HEADING = "## Remedies from agent-doctor";

const LIST_ITEM = /^[-*+] [^\n]{1,2000}(?:\n[ \t][^\n]{1,2000}){0,20}\n?/gm;

const withEnding = (lines: string, text: string): string => lines.replaceAll("\n", lineEnding(text));

/** Where these whole lines stand, with either line end. The file's last line may have lost its own. */
function rangeOf(lines: string, text: string): [from: number, to: number] | undefined {
  for (const ending of ["\n", "\r\n"]) {
    const written = `${lines}\n`.replaceAll("\n", ending);
    const from = `\n${text}${ending}`.indexOf(`\n${written}`);
    if (from >= 0) return [from, Math.min(text.length, from + written.length)];
  }
  return undefined;
}

export interface AddedLines {
  text: string;
  /** The lines as they were written, with `\n` between them. */
  lines: string;
  /** What else had to be put in before them: a heading, or the end of the file's last line. */
  opening: string;
}

function appended(text: string, lines: string, heading = ""): AddedLines {
  const opening = (text === "" || text.endsWith("\n") ? "" : "\n") + heading;
  return { text: text + withEnding(`${opening}${lines}\n`, text), lines, opening };
}

const insertedAt = (text: string, at: number, lines: string): AddedLines => ({
  text: splice(text, at, at, withEnding(`${lines}\n`, text)),
  lines,
  opening: "",
});

export function withLines(text: string, target: string, remedy: string): AddedLines {
  // In TOML, a key after the first table would belong to that table. No harmless key has a table of its own.
  if (target.endsWith(".toml")) return insertedAt(text, 0, remedy);
  if (!target.endsWith(".md")) return appended(text, remedy);
  const [, listStart] = rangeOf(`${HEADING}\n`, text) ?? [];
  if (listStart !== undefined) return insertedAt(text, listStart, `- ${remedy}`);
  return appended(text, `- ${remedy}`, `${text === "" ? "" : "\n"}${HEADING}\n\n`);
}

/** A formatter may have wrapped an item of a list, or changed its mark. */
function rangeOfItem(line: string, text: string): [from: number, to: number] | undefined {
  const item = [...text.matchAll(LIST_ITEM)].find(([written]) => `- ${flattened(written.slice(1))}` === line);
  return item && [item.index, item.index + item[0].length];
}

export function withoutLines(text: string, lines: string): string {
  const range = rangeOf(lines, text) ?? rangeOfItem(lines, text);
  return range ? splice(text, ...range) : text;
}

/** What the user has written after the opening keeps a line of its own, and a list of theirs keeps the heading. */
export function withoutOpening(text: string, opening: string): string {
  const withReturns = opening.replaceAll("\n", "\r\n");
  const written = text.includes(withReturns) ? withReturns : opening;
  if (text.endsWith(written)) return text.slice(0, text.length - written.length);
  const at = opening.includes(HEADING) ? text.lastIndexOf(written) : -1;
  if (at < 0 || /^[-*+] /.test(text.slice(at + written.length))) return text;
  return splice(text, at, at + written.length, at === 0 || text[at - 1] === "\n" ? "" : lineEnding(text));
}
