/** The mistakes that people make in JSON and TOML alike. */
import { inLine, lineOf, type Site, type Slip } from "./slip.js";

const STRING = /"(?:\\.|[^"\\]){0,2000}"|'[^']{0,2000}'/g;
const CURLY_QUOTE = /[“”„]/g;
const ODD_SPACE = /^[\u00A0\u2000-\u200B\u202F\u3000]+/;
const WINDOWS_PATH_START = /(?:\b[A-Za-z]:|%\w{1,40}%|["\s]\.{1,2})$/;
/** A backslash with the character after it, which takes in a doubled one. */
const ESCAPE = /\\(.)/g;
const ONE_WORD = /^[A-Za-z/~][\w./~@:+-]*(?=\s*(?:[,}\]]|$)|\s+#)/;
const NO_TEXT = /^(?:yes|no|on|off|none|null|nil|undefined)(?![\w-])/i;

/** The line with straight quotes, if its curly ones stand where strings begin and end, and not inside one. */
function straightened(site: Site): string | undefined {
  const line = lineOf(site);
  if (/^[^“”„]{0,500}(?:#|\/\/)/.test(line.replace(STRING, ""))) return undefined; // They are in a comment.
  const straight = line.replace(CURLY_QUOTE, '"');
  const bare = straight.replace(STRING, "\0");
  return straight === line || /"|\0[\w\0]|\w\0/.test(bare) ? undefined : straight;
}

/** In a Windows path every backslash is meant as it stands. Elsewhere that is sure only if none could be an escape. */
function withDoubledBackslashes(site: Site): string | undefined {
  const at = site.before.length;
  return lineOf(site).replace(STRING, (string, offset: number) => {
    const single = [...string.matchAll(ESCAPE)].filter(([, next]) => next !== "\\" && next !== '"');
    if (offset > at || offset + string.length <= at || string.startsWith('"\\\\')) return string;
    const isPath =
      WINDOWS_PATH_START.test(string.slice(0, single[0]?.index).slice(-50)) || /^"[A-Za-z]:\\/.test(string);
    if (!isPath && single.some(([, next = ""]) => "nrtbfuUx/'".includes(next))) return string;
    return string.replace(ESCAPE, (pair, next) => (next === "\\" || next === '"' ? pair : `\\${pair}`));
  });
}

export const backslashSlips = (remedy: string): Slip[] => [
  {
    fits: (site) => /EndOfString|in strings/.test(site.code) && /\\"[\s,\]}]{0,20}$/.test(lineOf(site)),
    cause: "a backslash hides the quote that should close a string",
    remedy,
  },
  {
    fits: ({ code }) => /escape|InvalidUnicode/i.test(code),
    cause: "a backslash that is not doubled",
    remedy,
    mend: inLine("double the backslashes of a string", withDoubledBackslashes),
  },
];

export const PASTED_TEXT: Slip[] = [
  {
    fits: (site) => /^(?:<{7}|={7}|>{7})/.test(lineOf(site)),
    cause: "the marker of a merge conflict",
    remedy: "Keep one side of the conflict, and remove the three marker lines.",
  },
  {
    fits: ({ rest }) => rest.startsWith("```"),
    cause: "the fence of a Markdown code block",
    remedy: "Remove the lines that start with three backticks.",
  },
  {
    fits: ({ rest }) => ODD_SPACE.test(rest),
    cause: "a no-break or invisible space",
    remedy: "Replace it with a plain space.",
    mend: inLine(
      "use plain spaces",
      ({ before, rest }) => before + rest.replace(ODD_SPACE, (run) => " ".repeat(run.length)),
    ),
  },
  {
    fits: (site) => /^[“”„‘’]/.test(site.rest) || straightened(site) !== undefined,
    cause: "curly quotes, as a word processor writes them",
    remedy: 'Replace them with straight quotes (").',
    mend: inLine("use straight quotes", straightened),
  },
];

export const VALUE_SLIPS: Slip[] = [
  {
    fits: ({ rest }) => /^(?:True|TRUE|False|FALSE)\b/.test(rest),
    cause: "true or false with a capital letter",
    remedy: "Write it in lower case.",
    mend: inLine(
      "write true or false in lower case",
      ({ before, rest }) => before + rest.replace(/^\w+/, (word) => word.toLowerCase()),
    ),
  },
  {
    fits: ({ before, rest }) => before.endsWith('"') && /^[\w$/.~%-]/.test(rest),
    cause: "a double quote inside a string",
    remedy: 'Write each quote inside the string as \\".',
  },
];

export const unquotedString = (fits: Slip["fits"]): Slip => ({
  fits,
  cause: "text that is not in double quotes",
  remedy: "Put the text in double quotes. Only numbers, true and false stand without them.",
  mend: inLine("put a text in quotes", ({ before, rest }) =>
    /[:=[,]$/.test(before.trimEnd()) && !NO_TEXT.test(rest) ? before + rest.replace(ONE_WORD, '"$&"') : undefined,
  ),
});
