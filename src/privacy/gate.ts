import { jsonParts } from "../util/json-parts.js";
import { redactKeys, redactSecrets, redactUnderKey } from "./secrets.js";

/** Controls other than tab and newline, and the characters that reorder text or break lines unseen. */
const UNSAFE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;
const MAX_DEPTH = 200;
const MAX_REMEMBERED = 10_000;
const MAX_REMEMBERED_LENGTH = 200;
/** In JSON the other controls are escaped already. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

function spelledOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

const withoutControls = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, spelledOut);

/** Text that is safe to show: no secret, and nothing that a terminal would act on. */
export function safeText(text: string): string {
  return withoutControls(redactSecrets(text));
}

const ownData = new WeakSet<object>();

/**
 * Marks data that the tool made itself, of values that were redacted as they entered it. Guessing at secrets in it
 * could only spoil an id or a command. A copy does not have the mark, so nothing that is added later goes unchecked.
 */
export function madeHere<Data extends object>(data: Data): Data {
  ownData.add(data);
  return data;
}

type Convert = (text: string) => string;

function remembering(convert: Convert): Convert {
  const converted = new Map<string, string>();
  return (text) => {
    if (text.length >= MAX_REMEMBERED_LENGTH) return convert(text);
    let result = converted.get(text);
    if (result === undefined) {
      if (converted.size >= MAX_REMEMBERED) converted.clear();
      result = convert(text);
      converted.set(text, result);
    }
    return result;
  };
}

interface Converters {
  key: Convert;
  value: Convert;
  /** The converters for data that is marked by `madeHere`. Absent inside such data. */
  own?: Converters;
}

/** What does not change is shared with the input, and is not copied. */
function visit(value: unknown, convert: Converters, depth: number): unknown {
  if (typeof value === "string") return convert.value(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return "[nested too deeply]";
  if (convert.own && ownData.has(value)) return visit(value, convert.own, depth);
  if (!Array.isArray(value)) return visitFields(value as Record<string, unknown>, convert, depth);
  const items = value.map((item) => visit(item, convert, depth + 1));
  return items.every((item, index) => item === value[index]) ? value : items;
}

function visitFields(fields: Record<string, unknown>, convert: Converters, depth: number): unknown {
  let changed: [string, unknown][] | undefined;
  let index = 0;
  for (const key in fields) {
    const item = fields[key];
    const newKey = convert.key(key);
    const newItem = visit(
      typeof item === "string" && convert.own ? redactUnderKey(key, item) : item,
      convert,
      depth + 1,
    );
    if (newKey !== key || newItem !== item) {
      changed ??= Object.entries(fields);
      changed[index] = [newKey, newItem];
    }
    index++;
  }
  return changed ? Object.fromEntries(changed) : fields;
}

/**
 * Converts every key and string of plain data. Keys recur in all data, and are remembered for good. Values are
 * remembered for one call, since a short one may be a slice that keeps a long text in memory.
 */
function onAllStrings(finish: Convert): <Data>(data: Data) => Data {
  const convert: Convert = (text) => finish(redactSecrets(text));
  const key = remembering(convert);
  const own: Converters = { key, value: (text) => finish(redactKeys(text)) };
  return (data) => visit(data, { key, value: remembering(convert), own }, 0) as typeof data;
}

/** Plain data in which every key and string has passed `safeText`. Renderers take this. */
export const safeData = onAllStrings(withoutControls);

/** Plain data without secrets, its other characters as they were. For formats with their own escapes. */
export const redactedData = onAllStrings((text) => text);

/** JSON without secrets. Unsafe characters are escaped, so a parser gets them back and a terminal never sees them. */
export function safeJson(data: unknown, indent?: number): string {
  return JSON.stringify(redactedData(data), null, indent).replace(UNSAFE_IN_JSON, spelledOut);
}

/** `safeJson(data, 2)` in parts, so that the text of a result with thousands of sessions is never in memory whole. */
export function* safeJsonParts(data: unknown): Generator<string> {
  for (const part of jsonParts(redactedData(data))) yield part.replace(UNSAFE_IN_JSON, spelledOut);
}

export const flattened = (text: string): string => text.replace(/\s+/g, " ").trim();

interface Cut {
  /** How many characters are kept of the start, and of the end. */
  head?: number;
  tail?: number;
  /** A text that is longer by no more than this stays whole. */
  slack?: number;
  /** `head` counts bytes of UTF-8. */
  inBytes?: boolean;
  /** Applied to the redacted text before it is measured. */
  tidy?(text: string): string;
  /** What stands for the part that is left out. */
  gap?(whole: string): string;
}

/** The one way to cut a text from a log. It redacts first, since half a secret is no longer recognised. */
export function shorten(text: string, { head = 0, tail = 0, slack = 0, inBytes, tidy = String, gap }: Cut): string {
  const whole = tidy(redactSecrets(text));
  if ((inBytes ? Buffer.byteLength(whole) : whole.length) <= head + tail + slack) return whole;
  const start = whole.slice(0, inBytes ? new TextEncoder().encodeInto(whole, new Uint8Array(head)).read : head);
  const end = whole.slice(whole.length - tail);
  // No character is cut in two.
  return start.replace(/[\ud800-\udbff]$/, "") + (gap?.(whole) ?? "…") + end.replace(/^[\udc00-\udfff]/, "");
}

/** The start of a text, safe and on one line. */
export function shortLine(text: string, length: number): string {
  return shorten(text, { head: length - 1, slack: 1, tidy: (whole) => flattened(withoutControls(whole)) });
}
