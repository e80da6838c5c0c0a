import { isObject, type JsonObject } from "../../core/json.js";
import { CoverageLog } from "../../io/coverage-log.js";
import type { LineReader } from "../../io/lines.js";
import { readRecords } from "../../io/records.js";

/** Anthropic's limit for one image, in base64 characters. */
export const MAX_IMAGE_LENGTH = 5 * 2 ** 20;
/** About a whole context window of text. */
export const MAX_TEXT_LENGTH = 1_000_000;
const KEPT_TEXT_LENGTH = 20_000;

export const UNKNOWN_OUTCOME =
  "The outcome of this call is unknown: its result was not recorded. Check what it did before you repeat it.";
export const IMAGE_REMOVED = "[An image was removed when this session was repaired.]";
export const MEDIA_REMOVED = "[A file was removed when this session was repaired.]";

/** With the `u` flag, a whole pair is one character and does not match. */
const LONE_SURROGATE = /[\ud800-\udfff]/gu;
const MAX_DEPTH = 100;

/** The same data with U+FFFD for each half of a surrogate pair, which makes a request invalid JSON. */
export function wellFormed<Data>(data: Data, onFound: () => void): Data {
  const mend = (value: unknown, depth: number): unknown => {
    if (typeof value === "string") {
      const mended = value.replace(LONE_SURROGATE, "\uFFFD");
      if (mended !== value) onFound();
      return mended;
    }
    if (depth > MAX_DEPTH) return value;
    if (Array.isArray(value)) return value.map((item) => mend(item, depth + 1));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map((entry) => entry.map((part) => mend(part, depth + 1))));
  };
  return mend(data, 0) as Data;
}

export function shortened(text: string): string {
  const start = text.slice(0, KEPT_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, "");
  return `${start}\n[The rest was removed when this session was repaired.]`;
}

/** Whole records, with nothing skimmed. Broken lines are passed over: the ordinary reading has reported them. */
export function eachRecord(path: string, visit: (record: JsonObject, line: LineReader) => void): void {
  readRecords(path, new CoverageLog(), {}, visit);
}
