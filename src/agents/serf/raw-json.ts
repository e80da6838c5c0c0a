import { isObject } from "../../core/json.js";
import { byText } from "../../util/collections.js";

const ARGUMENTS_KEY = '"arguments":';
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return json.length;
}

/** Where the value that starts at `start` ends, in a text that is known to be valid JSON. */
function valueEnd(json: string, start: number): number {
  let depth = 0;
  for (let index = start; index < json.length; index++) {
    const character = json[index];
    if (character === '"') index = stringEnd(json, index);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]" ? depth-- === 0 : character === "," && depth === 0) return index;
  }
  return json.length;
}

/** The `arguments` of each call in an entry's line, as they are spelled there. A quoted key has escaped quotes. */
export function rawArguments(line: string): string[] {
  const values: string[] = [];
  for (let key = line.indexOf(ARGUMENTS_KEY); key >= 0; ) {
    const end = valueEnd(line, key + ARGUMENTS_KEY.length);
    values.push(line.slice(key + ARGUMENTS_KEY.length, end).trim());
    key = line.indexOf(ARGUMENTS_KEY, end);
  }
  return values;
}

/** A value as Go writes it: compact, with sorted keys, and with the characters that HTML reserves escaped. */
export function goJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(",")}]`;
  if (isObject(value)) {
    const fields = Object.entries(value).sort(byText(([key]) => key));
    return `{${fields.map(([key, item]) => `${goJson(key)}:${goJson(item)}`).join(",")}}`;
  }
  return JSON.stringify(value).replace(ESCAPED_BY_GO, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
