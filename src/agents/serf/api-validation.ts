import { isUtf8 } from "node:buffer";
import { isObject, parseJson } from "../../core/json.js";
import { measureFiles } from "../../io/files.js";
import { LineReader, MAX_LINE_BYTES } from "../../io/lines.js";
import { recordFault } from "./api-schema.js";
import type { Validation } from "./go-schema.js";

const MAX_PROBLEMS = 100;

function lineFault(line: LineReader): string | undefined {
  if (line.oversized) return `longer than ${MAX_LINE_BYTES / 2 ** 20} MiB`;
  if (line.start === line.end) return "an empty line";
  if (!isUtf8(line.buffer.subarray(line.start, line.end))) return "not valid UTF-8";
  const record = parseJson(line.text());
  if (record === undefined) return "not valid JSON";
  return isObject(record) ? recordFault(record, "whole") : "not a JSON object";
}

/** Checks every line of an API log, bodies included. */
export function validateApiLog(path: string): Validation {
  const line = new LineReader(path);
  const problems: Validation["problems"] = [];
  let [sound, faulty] = [0, 0];
  let partialTail: Validation["partial_tail"];
  try {
    while (line.next()) {
      const place = { offset: line.offset, line: line.number };
      const message = line.terminated ? lineFault(line) : undefined;
      if (!line.terminated) partialTail = place;
      else if (message === undefined) sound++;
      else if (faulty++ < MAX_PROBLEMS) problems.push({ ...place, message });
    }
  } finally {
    line.close();
  }
  return {
    file_size: measureFiles([path]).bytes,
    records_ok: sound,
    problems,
    problem_count: faulty,
    problems_truncated: faulty > problems.length,
    partial_tail: partialTail,
    clean: faulty === 0,
  };
}
