/** Text from a log or a file, put into Markdown so that it stays text. */

/** One line that can start no link, image, tag, code span or heading. */
export const plainText = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*[\]<>]|^#/g, "\\$&");

/** One line as a code span, inside more backticks than any run in it has. */
export function codeSpan(line: string): string {
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const space = longest > 0 || line === "" ? " " : "";
  return fence + space + line + space + fence;
}

/**
 * The lines of a block quote. It keeps emphasis and code, which read well in a terminal too, and starts no tag, link
 * or image. It needs a blank line after it, or the next line would continue it.
 */
export function blockQuote(text: string): string[] {
  const escaped = text.replace(/\\+[<\]]?|<(?=[^\s=])|\](?=[(:])/g, (found) =>
    found.endsWith("\\") ? found : found.replace(/./g, "\\$&"),
  );
  return escaped.split("\n").map((line) => `> ${line}`.trimEnd());
}
