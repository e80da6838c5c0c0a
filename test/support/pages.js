// Reads the project's Markdown pages: their links, their anchors and their samples of output.
import fs from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { ROOT } from "./cli.js";

const ELISION = "…";

/** Every token of a page that has one of these types, at any depth. `page` is a path from the project's root. */
function tokensIn(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(fs.readFileSync(path.join(ROOT, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** The links that stay inside the project, each with the path from the root that it leads to. */
export const linksIn = (page) =>
  tokensIn(page, "link", "image")
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [file, anchor] = href.split("#");
      return { href, anchor, target: file ? path.posix.join(path.posix.dirname(page), file) : page };
    });

/** The anchors that GitHub gives the headings. */
export const anchorsIn = (page) =>
  tokensIn(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

export const codeIn = (page, language) =>
  tokensIn(page, "code").flatMap(({ lang, text }) => (lang === language ? text : []));

const linePattern = (line) => (line === ELISION ? "(?:.*\\n)*?" : `${line.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}\\n`);

const wordsOf = (command) => command.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ""));

/**
 * Each `$ agent-doctor` command in a page's `console` blocks, with a pattern for its whole output. A line that holds
 * only "…" stands for any lines.
 */
export const samplesIn = (page) =>
  codeIn(page, "console")
    .flatMap((block) => block.split(/^\$ agent-doctor /m).slice(1))
    .map((sample) => {
      const [command, ...lines] = sample.trimEnd().split("\n");
      return { page, command, args: wordsOf(command), pattern: new RegExp(`^${lines.map(linePattern).join("")}$`) };
    });
