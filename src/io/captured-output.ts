import { isObject, type JsonObject, parseJson } from "../core/json.js";
import type { CoverageLog } from "./coverage-log.js";
import { LineReader } from "./lines.js";

/** A record, or a line of other text, such as one from stderr. */
export type Captured = { line: number; offset: number } & (
  | { record: JsonObject; text?: undefined }
  | { record?: undefined; text: string }
);

const STARTS_AS_JSON = /^\[?\{"/;

/** The text of the indented object that starts on the current line. It ends at a brace with the same indentation. */
function indentedObject(lines: LineReader): string {
  const parts = [lines.text()];
  const closing = lines.text().trimEnd().replace("{", "}");
  while (lines.next()) {
    const text = lines.text();
    if (text.startsWith(closing)) return `${parts.join("")}}`;
    parts.push(text);
  }
  return parts.join("");
}

/** What a program printed: JSON objects, one to a line, indented or in an array, with other lines between them. */
export function* capturedOutput(path: string, coverage: CoverageLog): Generator<Captured> {
  const lines = new LineReader(path);
  try {
    while (lines.next()) {
      const place = { line: lines.number, offset: lines.offset };
      const text = lines.text().trim();
      const isIndented = text === "{";
      if (!(isIndented || lines.oversized || STARTS_AS_JSON.test(text))) {
        if (text !== "") yield { ...place, text };
        continue;
      }
      const value = parseJson(isIndented ? indentedObject(lines) : text.replace(/,$/, ""));
      const records = (Array.isArray(value) ? value : [value]).filter(isObject);
      coverage.records += records.length;
      for (const record of records) yield { ...place, record };
      if (value !== undefined) continue;
      if (lines.terminated) coverage.corrupt({ path, ...place, cause: "not valid JSON" });
      else coverage.tornTail = true;
    }
  } finally {
    coverage.bytes += lines.bytesRead;
    lines.close();
  }
}
