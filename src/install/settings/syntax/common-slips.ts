/** The mistakes that people make in JSON and TOML alike. */
import { DOUBLING, doubledIfSure } from "./backslashes.js";
import { type FaultPlace, inLine, lineOf, type Slip } from "./slip.js";

const STRING = /"(?:\\.|[^"\\]){0,2000}"|'[^']{0,2000}'/g;
const CURLY_QUOTE = /[“”„]/g;
const ODD_SPACE = /^[\u00A0\u2000-\u200B\u202F\u3000]+/;
const ONE_WORD = /^[A-Za-z/~][\w./~@:+-]*(?=\s*(?:[,}\]]|$)|\s+#)/;
/** Words that may stand for a switch, a number or no value, so that quotes would change what was meant. */
const OTHER_TYPE_WORD =
  /^(?:yes|no|on|off|none|nil|undefined|inf|infinity|infinite|nan|zero|one|two|three|four|five|six|seven|eight|nine|ten)$/;

/** Whether the word has the letters of another, but for a slip of one finger. */
function isTypoOf(word: string, meant: string): boolean {
  const extra = [...meant].reduce((left, letter) => left.replace(letter, ""), word).length;
  const missing = meant.length - (word.length - extra);
  return extra + missing <= (word[0] === meant[0] ? 2 : 1);
}

function mayBeOtherType({ rest }: FaultPlace): boolean {
  const word = ONE_WORD.exec(rest)?.[0].toLowerCase() ?? "";
  return (
    /^\d/.test(rest) ||
    OTHER_TYPE_WORD.test(word) ||
    ["true", "false", "null"].some((literal) => isTypoOf(word, literal))
  );
}

/** The line with straight quotes, if its curly ones stand where strings begin and end, and not inside one. */
function straightened(place: FaultPlace): string | undefined {
  const line = lineOf(place);
  if (/^[^“”„]{0,500}(?:#|\/\/)/.test(line.replace(STRING, ""))) return undefined; // They are in a comment.
  const straight = line.replace(CURLY_QUOTE, '"');
  const bare = straight.replace(STRING, "\0");
  return straight === line || /"|\0[\w\0]|\w\0/.test(bare) ? undefined : straight;
}

function withDoubledBackslashes(place: FaultPlace): string {
  const at = place.before.length;
  return lineOf(place).replace(STRING, (string, offset: number) =>
    offset <= at && at < offset + string.length ? doubledIfSure(string) : string,
  );
}

export const backslashSlips = (remedy: string): Slip[] => [
  {
    fits: (place) => /EndOfString|in strings/.test(place.code) && /\\"[\s,\]}]{0,20}$/.test(lineOf(place)),
    cause: "a backslash hides the quote that should close a string",
    remedy,
  },
  {
    fits: ({ code }) => /escape|InvalidUnicode/i.test(code),
    cause: "a backslash that is not doubled",
    remedy,
    mend: inLine(DOUBLING, withDoubledBackslashes),
  },
];

export const PASTED_TEXT: Slip[] = [
  {
    fits: (place) => /^(?:<{7}|={7}|>{7})/.test(lineOf(place)),
    cause: "the marker of a merge conflict",
    remedy: "Keep one side of the conflict, and remove the three marker lines.",
  },
  {
    fits: ({ rest }) => rest.startsWith("```"),
    cause: "the fence of a Markdown code block",
    remedy: "Remove the lines that start with three backticks.",
  },
  {
    fits: ({ rest }) => /^(?:\.{3}|…)/.test(rest),
    cause: "three dots, which in an example stand for what is left out",
    remedy: "Remove them, with any comma that is then left over.",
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
    fits: (place) => /^[“”„‘’]/.test(place.rest) || straightened(place) !== undefined,
    cause: "curly quotes, as a word processor writes them",
    remedy: 'Replace them with straight quotes (").',
    mend: inLine("use straight quotes", straightened),
  },
];

export const VALUE_SLIPS: Slip[] = [
  {
    fits: ({ rest }) => /^(?:true|false|null|\d{1,20})?;/.test(rest),
    cause: "a semicolon",
    remedy: "Write a comma if another item of the same list or object follows, and else remove it.",
  },
  {
    fits: ({ before, rest }) => /^-?0\d{1,20}(?![\w:.-])/.test((/[:=[,\s](-?0)$/.exec(before)?.[1] ?? "") + rest),
    cause: "a number that starts with a zero",
    remedy: "Remove the zero, or put the digits in double quotes if they are text.",
  },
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

export const QUOTING = "put a text in quotes";

export const unquotedString = (fits: Slip["fits"]): Slip => ({
  fits,
  cause: "text that is not in double quotes",
  remedy: (place) =>
    mayBeOtherType(place)
      ? "Write true, false or a number in digits, or put the word in double quotes if it is text."
      : "Put the text in double quotes. Only numbers, true and false stand without them.",
  mend: inLine(QUOTING, (place) =>
    /[:=[,]$/.test(place.before.trimEnd()) && !mayBeOtherType(place)
      ? place.before + place.rest.replace(ONE_WORD, '"$&"')
      : undefined,
  ),
});
