import { withLines } from "./lines.js";

const SAMPLE_LENGTH = 2 ** 20;
const PRETTY_PRINTED = "its JSON is spread over many lines (pretty-printed); `jq -c .` gives one record to a line";

/** Why a file gave no JSON lines, for the ways in which a copied log is commonly spoilt. */
export function whyNoRecords(path: string): string | undefined {
  const start = withLines(path, {}, (lines) =>
    lines.next() ? lines.text().slice(0, SAMPLE_LENGTH).trim() : undefined,
  );
  if (start === undefined) return "it is empty";
  if (/^\0?[{[]\0[^\0]/.test(start)) return "it looks like UTF-16 without a byte order mark; save it as UTF-8";
  if (/^\{.*\}\r\{/.test(start)) return "its lines end in a carriage return alone; save it with LF or CRLF";
  if (/^\[(?:$|\s*\{)/.test(start)) return "it is a JSON array; `jq -c '.[]'` gives one record to a line";
  if (start.startsWith("SQLite format 3"))
    return "it is a database of many sessions; give its folder as --state-dir, and name a session by its id";
  return start === "{" ? PRETTY_PRINTED : undefined;
}

/** Tells a pretty-printed file from a log whose first line was cut after one character. */
export function isIndentedAfterFirstLine(path: string): boolean {
  return withLines(path, {}, (lines) => lines.next() && lines.next() && /^[ \t]/.test(lines.text()));
}
