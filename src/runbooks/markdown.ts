/** The parts of a runbook's Markdown that have a meaning: sections, fenced blocks and bullets. */

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

export interface FencedBlock {
  /** The line of the opening fence. */
  line: number;
  language: string;
  text: string;
  section: string;
  closed: boolean;
}

export interface Outline {
  summary: string;
  sections: Set<string>;
  blocks: FencedBlock[];
  /** The bullets of CLASSIFY, each with its indented lines. */
  steps: string[];
}

const SECTION_NAME = /^[*_]*(healthy|inspect|classify)\b/i;

const lineCount = (text: string): number => text.split("\n").length - 1;
const asOneLine = (text: string): string =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
const isFenced = (token: Token): token is Tokens.Code => token.type === "code" && !token.codeBlockStyle;

/** The lines of the front matter are emptied, so that later lines keep their numbers. */
function withoutFrontMatter(markdown: string): string {
  const end = /^---\n+\w+:/.test(markdown) ? markdown.indexOf("\n---\n") : -1;
  return end < 0 ? markdown : "\n".repeat(lineCount(markdown.slice(0, end)) + 1) + markdown.slice(end + 4);
}

/** The fenced blocks in a token that starts on `line`, those inside lists too. */
function blocksIn(token: Token, line: number, section: string): FencedBlock[] {
  if (isFenced(token)) {
    const [, mark = "", language = ""] = /^\s*(`+|~+)\s*(\w*)/.exec(token.raw) ?? [];
    const closed = token.raw.trimEnd().split("\n").slice(1).at(-1)?.trim().startsWith(mark) === true;
    return [{ line, language: language.toLowerCase(), text: `${token.text}\n`, section, closed }];
  }
  const children: Token[] =
    token.type === "list" ? token.items : token.type === "list_item" ? (token.tokens ?? []) : [];
  let next = line;
  return children.flatMap((child) => {
    const start = next;
    next += lineCount(child.raw);
    return blocksIn(child, start, section);
  });
}

function stepOf({ tokens }: Tokens.ListItem): string {
  const fence = tokens.findIndex(isFenced);
  return asOneLine(
    tokens
      .slice(0, fence < 0 ? undefined : fence)
      .map(({ raw }) => raw)
      .join("\n"),
  );
}

export function outlineOf(markdown: string): Outline {
  const outline: Outline = { summary: "", sections: new Set(), blocks: [], steps: [] };
  let section = "";
  let sectionLevel = 0;
  let line = 1;
  // Text that is copied from a web page has no-break spaces, which neither YAML nor a pattern takes for spaces.
  const source = withoutFrontMatter(markdown.replaceAll("\u00a0", " "));
  for (const token of new Lexer({ gfm: false }).blockTokens(source) as MarkedToken[]) {
    if (token.type === "heading") {
      const name = SECTION_NAME.exec(token.text)?.[1]?.toUpperCase();
      if (name || token.depth <= sectionLevel) [section, sectionLevel] = [name ?? "other", token.depth];
      if (name) outline.sections.add(name);
    } else if (token.type === "list" && section === "CLASSIFY") outline.steps.push(...token.items.map(stepOf));
    else if (token.type === "paragraph" && section === "") outline.summary ||= asOneLine(token.text);
    outline.blocks.push(...blocksIn(token, line, section));
    line += lineCount(token.raw);
  }
  return outline;
}
