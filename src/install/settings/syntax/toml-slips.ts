import { backslashSlips, PASTED_TEXT, unquotedString, VALUE_SLIPS } from "./common-slips.js";
import { type FaultPlace, inLine, lineOf, replacing, type Slip } from "./slip.js";

const OPEN_STRING = /^\s*[\w.-]+\s*=\s*(["'])[^"'#\\]*[^"'#\\\s](?=\s*$)/;

const isHeader = (line: string): boolean => line.trimStart().startsWith("[");
const isRedefined = ({ code }: FaultPlace): boolean => code.includes("redefine");
const isBadKey = ({ code }: FaultPlace): boolean => code.includes("in key");
const nameIn = (line: string): string => (line.split(/[=#]/)[0] ?? "").trim();

/** The index of the earlier line with the same header, or with the same key in this table. */
function firstDefinition(place: FaultPlace): number | undefined {
  const above = place.lines.slice(0, place.index);
  const first = above.findLastIndex((line) => nameIn(line) === nameIn(lineOf(place)));
  return first >= 0 && (isHeader(lineOf(place)) || first > above.findLastIndex(isHeader)) ? first : undefined;
}

/** A key's line, or a table's lines up to its last setting. */
function definitionAt(lines: readonly string[], index: number): string[] {
  if (!isHeader(lines[index] ?? "")) return lines.slice(index, index + 1);
  const next = lines.findIndex((line, at) => at > index && isHeader(line));
  const table = lines.slice(index, next < 0 ? undefined : next);
  return table.slice(0, table.findLastIndex(nameIn) + 1);
}

function withoutExactRepeat(place: FaultPlace): string[] | undefined {
  const { lines, index } = place;
  const first = firstDefinition(place);
  const textAt = (at: number): string =>
    definitionAt(lines, at)
      .map((line) => line.trim())
      .join("\n");
  if (first === undefined || textAt(first) !== textAt(index)) return undefined;
  return lines.toSpliced(index, definitionAt(lines, index).length);
}

function definedTwice(thing: string, fits: Slip["fits"], remedy: string): Slip {
  return {
    fits,
    cause: `a ${thing} is defined twice`,
    remedy(place) {
      const first = firstDefinition(place);
      return first === undefined ? remedy : `The first is on line ${first + 1}. ${remedy}`;
    },
    mend: { change: `remove the exact repeat of a ${thing}`, lines: withoutExactRepeat },
  };
}

function withComma({ lines, index, before, rest }: FaultPlace): string[] | undefined {
  if (!/^["']/.test(rest)) return undefined;
  if (before.trim())
    return /["'] +$/.test(before.slice(-20)) ? lines.with(index, `${before.trimEnd()}, ${rest}`) : undefined;
  const previous = lines[index - 1] ?? "";
  return /^[^#]*["']\r?$/.test(previous) ? lines.with(index - 1, previous.replace(/\r?$/, ",$&")) : undefined;
}

/** The first that fits counts. */
export const TOML_SLIPS: readonly Slip[] = [
  ...PASTED_TEXT,
  ...backslashSlips(
    "In double quotes a backslash starts an escape. Write twice each one that is meant as it stands, or use forward slashes in a path. If all are meant so, single quotes will do.",
  ),
  {
    fits: ({ code }) => code.includes("not allowed in strings"),
    cause: "a string is not closed",
    remedy: "Close it on the same line.",
    mend: inLine("close a string", (place) => lineOf(place).replace(OPEN_STRING, "$&$1")),
  },
  definedTwice(
    "table",
    (place) => isRedefined(place) && isHeader(lineOf(place)),
    "Put its keys under one header, and remove the other.",
  ),
  definedTwice("key", isRedefined, "Keep the one that you mean, and remove the other."),
  {
    fits: (place) => lineOf(place).trimStart().startsWith("//"),
    cause: "a comment that starts with //",
    remedy: "Start it with #.",
    mend: replacing("start a comment with #", /^\/\//, "#"),
  },
  {
    fits: (place) => isBadKey(place) && place.before.trim() === "" && place.rest.startsWith("{"),
    cause: "JSON in a TOML file",
    remedy: 'Write each object as a [table], with lines of the form key = "value".',
  },
  {
    fits: (place) => isBadKey(place) && isHeader(lineOf(place)),
    cause: "a table's header is malformed",
    remedy: "End it with ], and put any part of its name that is a path, or holds a space or a sign, in single quotes.",
  },
  {
    fits: (place) => isBadKey(place) && place.rest.startsWith(":"),
    cause: "a colon in place of an equals sign",
    remedy: "Write = between the key and its value.",
    mend: inLine("write = after a key", ({ before, rest }) => `${before.trimEnd()} =${rest.slice(1)}`),
  },
  ...VALUE_SLIPS,
  {
    fits: ({ code, rest }) => code.includes("end-of-line") && rest.trim() === ",",
    cause: "a trailing comma",
    remedy: "Remove the comma.",
    mend: replacing("remove a trailing comma", /^,/, ""),
  },
  {
    fits: ({ code }) => code.includes("expected comma"),
    cause: "a comma or a closing bracket is missing",
    remedy: "Add a comma between two items, or close the list before this place.",
    mend: { change: "add a missing comma", lines: withComma },
  },
  {
    fits: ({ code, rest }) => code === "invalid value" && /^\s*(?:#|$)/.test(rest),
    cause: "a value is missing",
    remedy: "Write the value on the line of its key, or remove the key.",
  },
  unquotedString(({ code }) => /invalid value|numeric literal/.test(code)),
];
