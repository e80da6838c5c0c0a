import { createTwoFilesPatch } from "diff";

/** A string, closed or not and in any quotes, a comment, or a word without quotes. It fits JSON and TOML alike. */
const FREE_TEXT = /"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[“”„][^"“”\n]*["“”]?|#.*|[^\s"'“”„#{}[\],:=]+/g;
const QUOTE = /["'“”„]/;
const LITERAL = /^(?:true|false|null|[+-]?[\d._]{1,12})$/i;
const BARE_HEADER = /^\s*\[[\w.[\]-]*\]\s*$/;
const KEY = /^["'“”„]?[\w.$-]{0,40}["'“”]?$/;
const PUBLIC_KEYS =
  /^(?:type|matcher|model|model_provider|transport|mode|theme|sandbox|\w+_(?:mode|policy|effort|level))$/;
const ONE_WORD_COMMAND = /^["'][\w~./-]*["']?\r?$/;

/** Any string in a settings file may be a credential of a shape that no rule knows, so few are shown. */
function maskValues(line: string, isPublic: (text: string) => boolean, maskOf: (text: string) => string): string {
  return line.replace(FREE_TEXT, (text, offset: number) => {
    if (text.startsWith("#")) return "# [hidden]";
    if (isPublic(text) || LITERAL.test(text) || BARE_HEADER.test(line)) return text;
    if (line.startsWith("[") && /^\.[\w.-]*$|^[\w.-]*\.$/.test(text)) return text; // Around a quoted part of a header.
    const isKeyPlace = /^$|[{,]$/.test(line.slice(0, offset).trim());
    if (KEY.test(text) && isKeyPlace && /^\s*[:=]/.test(line.slice(offset + text.length))) return text;
    const key =
      /(\w[\w-]{0,79})["']?\s{0,80}[:=]\s{0,80}$/.exec(line.slice(Math.max(0, offset - 80), offset))?.[1] ?? "";
    if (PUBLIC_KEYS.test(key) || (key === "command" && ONE_WORD_COMMAND.test(text))) return text;
    const quoteIn = (end: string): string => (QUOTE.test(end) ? end : "");
    return `${quoteIn(text.charAt(0))}${maskOf(text)}${quoteIn(text.slice(1).slice(-1))}`;
  });
}

/** A unified diff of the changed lines. */
export function textDiff(path: string, before: string, after: string, shown = (line: string) => line): string {
  const patch = createTwoFilesPatch(path, path, before, after, undefined, undefined, { context: 0 });
  const lines = patch.trimEnd().split(/\r?\n/);
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  return firstHunk < 0 ? "" : [`--- ${path}`, `+++ ${path}`, ...lines.slice(firstHunk).map(shown)].join("\n");
}

/** As `textDiff`, and exact but for the values that are hidden. */
export function settingsDiff(path: string, before: string, after: string, isPublic = (_text: string) => false): string {
  // Without this, a string whose backslashes are doubled would look the same on both sides.
  function maskOf(text: string): string {
    if (!text.includes("\\") || (before.includes(text) && after.includes(text))) return "[hidden]";
    return `[hidden, with ${/\\[^"]/.test(text.replaceAll("\\\\", "")) ? "single" : "doubled"} backslashes]`;
  }
  return textDiff(path, before, after, (line) =>
    /^[+-]/.test(line) ? line.charAt(0) + maskValues(line.slice(1), isPublic, maskOf) : line,
  );
}
