import type { JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { type Captured, capturedOutput } from "../../io/captured-output.js";
import { CoverageLog } from "../../io/coverage-log.js";
import type { IsRecord } from "../../io/mixed-line.js";

/** Saved output may hold several runs, one after another. The runs that share a session id are one session. */

const LINES_TO_RECOGNIZE = 2000;

export interface RunMarks {
  isRecord: IsRecord;
  /** The session's id, if this record gives it. Later records without an id belong to that session. */
  sessionIdIn(record: JsonObject): string | undefined;
  /** True for a record that can carry an id under which nothing else is printed. */
  isAside?(record: JsonObject): boolean;
}

type Run = NonNullable<Session["run"]>;

/** Without `toTheEnd`, a file that shows no run in its first lines is taken to hold none. */
export function runsIn(path: string, marks: RunMarks, toTheEnd: boolean): Run[] {
  const runs = new Map<string, Run>();
  const shown = new Set<string>();
  let current: Run | undefined;
  for (const { record, line, offset } of capturedOutput(path, marks.isRecord)) {
    const id = record && marks.sessionIdIn(record);
    if (!id && !current && !toTheEnd && line > LINES_TO_RECOGNIZE) break;
    if (!id) continue;
    if (!marks.isAside?.(record)) shown.add(id);
    if (id === current?.id) continue;
    if (current) current.lastLine = line;
    const from = current ? { offset, lines: line - 1 } : undefined;
    current = runs.get(id) ?? { id, from, lastLine: Infinity };
    current.lastLine = Infinity;
    runs.set(id, current);
  }
  return [...runs.values()].filter(({ id }) => shown.has(id) || shown.size === 0);
}

/** The records and the other text of one session. What is broken is noted in the coverage. */
export function* outputOf({ path, run }: Session, marks: RunMarks, coverage = new CoverageLog()): Generator<Captured> {
  let owner = run?.from ? undefined : run?.id;
  let read = run?.from?.offset ?? 0;
  for (const piece of capturedOutput(path, marks.isRecord, run?.from)) {
    const { record, broken, isLast, line, offset, end = offset } = piece;
    if (run && line > run.lastLine) break;
    owner = (record && marks.sessionIdIn(record)) ?? owner;
    const bytes = end - read;
    read = end;
    if (run && owner !== run.id) continue;
    coverage.bytes += bytes;
    if (record) coverage.records++;
    if (!broken) yield piece;
    else if (isLast) coverage.tornTail = true;
    else coverage.corrupt({ path, line, offset, cause: "not valid JSON" });
  }
}
