import { caught, FileError } from "../../core/errors.js";
import { asObject, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { readHead, readRecords } from "../../io/records.js";
import { recordsOfLine } from "./frames.js";

/** Muse writes a subagent's approvals to a second log, which lies among the top-level sessions under the same id. */

const RECORDS_TO_TELL = 12;

const recordsOf = (line: JsonObject): JsonObject[] => recordsOfLine(line).map(asObject);
const kindOf = (record: JsonObject): unknown => asObject(record.payload).kind;

/** In a session's own log, a run starts before the first approval. */
export function isApprovalLog(path: string): boolean {
  const head = caught(FileError, () => readHead(path, RECORDS_TO_TELL));
  const kinds = head instanceof FileError ? [] : head.flatMap(recordsOf).map(kindOf);
  return kinds.includes("approval") && !kinds.includes("run");
}

export const hasApprovalLog = (session: Session): boolean => session.files.length > 1;

/** The approvals in a session's second log, the latest first. */
export function readApprovalLog({ files: [, path] }: Session, coverage: CoverageLog): JsonObject[] {
  const records: JsonObject[] = [];
  if (path) coverage.sideFile(() => readRecords(path, coverage, {}, (line) => records.push(...recordsOf(line))));
  return records.filter((record) => kindOf(record) === "approval").reverse();
}
