import { backslashSlips, PASTED_TEXT, unquotedString, VALUE_SLIPS } from "./common-slips.js";
import { replacing, type Slip } from "./slip.js";

/** Not a code of the parser's, which blames what follows the comma. */
export const TRAILING_COMMA = "TrailingComma";
const BARE_KEY = /^[A-Za-z_$][\w$-]*(?=\s*:(?![/\\]))/;

/** `mendPunctuation` mends the commas and braces among these, since that takes a look at the whole file. */
const BY_CODE: [code: string, cause: string, remedy: string][] = [
  [TRAILING_COMMA, "a trailing comma", "Remove the comma."],
  ["CommaExpected", "a comma is missing", "Add a comma after the value before this place."],
  ["ColonExpected", "a colon is missing", "Add a colon after the key."],
  ["CloseBraceExpected", "a closing brace is missing", "Add the } where its object ends."],
  ["CloseBracketExpected", "a closing bracket is missing", "Add the ] where its list ends."],
  ["PropertyNameExpected", "a key in double quotes was expected", "Write the key, or remove the stray comma or brace."],
  ["ValueExpected", "a value is missing", "Write the value, or remove its key or the stray comma."],
  ["EndOfFileExpected", "there is more after the closing brace", "Put all settings inside one pair of braces."],
  ["UnexpectedEndOfString", "a string is not closed", "Close it on the same line. A line break in it is written \\n."],
  ["InvalidCharacter", "a tab or control character inside a string", "Write a tab as \\t, and remove any other."],
];

/** The first that fits counts. */
export const JSON_SLIPS: readonly Slip[] = [
  ...PASTED_TEXT,
  ...backslashSlips(
    "Write each backslash twice unless it starts an escape such as \\n, or use forward slashes in a path.",
  ),
  {
    fits: ({ code, rest }) => code === "InvalidCommentToken" || rest.startsWith("#"),
    cause: "a comment, which JSON does not allow",
    remedy: "Remove the comment.",
  },
  {
    fits: ({ rest }) => rest.startsWith("'"),
    cause: "single quotes, which JSON does not allow",
    remedy: "Use double quotes.",
    mend: replacing("use double quotes", /^'([^'"\\]*)'(?=\s*(?:[:,}\]]|$))/, '"$1"'),
  },
  {
    fits: ({ rest }) => rest.startsWith("="),
    cause: "an equals sign in place of a colon",
    remedy: "Write a colon between the key and its value.",
    mend: replacing("write a colon after a key", /^=/, ":"),
  },
  ...VALUE_SLIPS,
  {
    fits: ({ code, before, rest }) =>
      code === "InvalidSymbol" && !before.trimEnd().endsWith(":") && BARE_KEY.test(rest),
    cause: "a key that is not in double quotes",
    remedy: "Put the key in double quotes.",
    mend: replacing("put a key in quotes", BARE_KEY, '"$&"'),
  },
  unquotedString(({ code }) => code === "InvalidSymbol"),
  ...BY_CODE.map(([code, cause, remedy]): Slip => ({ fits: (place) => place.code === code, cause, remedy })),
];
