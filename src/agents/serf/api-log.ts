import { asCount, asText, type JsonObject } from "../../core/json.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { hasOnlyGrown } from "../../io/file-mark.js";
import { type Cursor, RecordReader } from "../../io/records.js";
import { addTo } from "../../util/tally.js";
import { ATTEMPT, recordFault, SETTLEMENT } from "./api-schema.js";
import { attemptOf, type LoggedAttempt } from "./attempts.js";
import { optionalText } from "./fields.js";
import type { Settlement } from "./go-schema.js";
import { isStrict } from "./strict.js";

/** How far past an attempt its settlement is sought. It is nearly always the next line. */
const MAX_WAITING = 1000;
const SKIM = { omit: ["request.body", "request.headers", "response.body"] };

function settlementOf(record: JsonObject): Settlement {
  return {
    attempt_group_id: asText(record.attempt_group_id),
    final_attempt_id: optionalText(record.final_attempt_id),
    final_attempt_count: asCount(record.final_attempt_count),
    outcome: asText(record.outcome),
    forensic_incomplete: record.forensic_incomplete === true,
    settled_at: asText(record.settled_at),
  };
}

/** How far an API log has been read. */
export interface ApiLogPlace {
  cursor: Cursor;
  /** Read, and not yet handed on. */
  waiting: LoggedAttempt[];
  /** The groups that were handed on as unsettled at the end of the log, and whether that end was torn. */
  unsettled: Map<string, boolean>;
}

/** The attempts of an API log in order, each joined to the settlement of its group. */
export class ApiLog {
  readonly #reader: RecordReader;
  readonly #reading: CoverageLog;
  readonly #onSettlement: ((settlement: Settlement) => void) | undefined;
  readonly #waiting: LoggedAttempt[];
  readonly #unsettled: ApiLogPlace["unsettled"];
  #ended = false;
  #torn = false;

  constructor(path: string, reading: CoverageLog, onSettlement?: (settlement: Settlement) => void, from?: ApiLogPlace) {
    this.#reader = new RecordReader(path, reading, {
      newlineCommits: true,
      skim: SKIM,
      from: from?.cursor,
      marks: true,
    });
    this.#waiting = from?.waiting ?? [];
    this.#unsettled = from?.unsettled ?? new Map();
    this.#reading = reading;
    this.#onSettlement = onSettlement;
  }

  peek(): LoggedAttempt | undefined {
    const waiting = this.#waiting;
    while (!this.#ended && waiting[0]?.recorded.settlement !== "settled" && waiting.length < MAX_WAITING) {
      const record = this.#reader.next();
      if (record) this.#decode(record);
      else this.#end();
    }
    return waiting[0];
  }

  next(): LoggedAttempt | undefined {
    const attempt = this.peek() && this.#waiting.shift();
    if (attempt?.recorded.settlement !== "unsettled" || !this.#ended) return attempt;
    this.#unsettled.set(attempt.groupId, this.#torn);
    if (this.#torn) attempt.recorded.settlement = "unknown_outside_range";
    return attempt;
  }

  /** Undefined for a log that cannot be read from an offset. */
  place(): ApiLogPlace | undefined {
    const cursor = this.#reader.cursor();
    return cursor && { cursor, waiting: this.#waiting, unsettled: this.#unsettled };
  }

  close(): void {
    this.#reader.close();
  }

  #decode(record: JsonObject): void {
    const { unknownKinds } = this.#reading;
    const strict = isStrict(this.#reading);
    const isKnown = record.kind === ATTEMPT || record.kind === SETTLEMENT;
    const fault = recordFault(record, strict ? "strict" : "usable");
    if (!isKnown && !strict) addTo(unknownKinds, `api: ${asText(record.kind) || "(no kind)"}`);
    else if (fault) this.#reader.reject(fault);
    else if (record.kind === ATTEMPT) this.#waiting.push(attemptOf(record, this.#reader.line));
    else this.#settle(settlementOf(record));
  }

  #settle(settlement: Settlement): void {
    this.#onSettlement?.(settlement);
    for (const attempt of this.#waiting) {
      if (attempt.groupId !== settlement.attempt_group_id) continue;
      attempt.final = attempt.id === settlement.final_attempt_id;
      attempt.recorded.settlement = "settled";
      attempt.recorded.finalAttemptCount = settlement.final_attempt_count;
      attempt.recorded.forensicIncomplete = settlement.forensic_incomplete;
    }
  }

  #end(): void {
    this.#ended = true;
    const { offset, bytesRead } = this.#reader.line;
    this.#torn = offset !== bytesRead;
  }
}

/**
 * Whether what has been appended to an API log leaves true all that was handed on before `place`. It does not if it
 * settles a group that was given as unsettled, or starts with an attempt that belongs among the turns already read.
 */
export function apiLogGoesOn(
  path: string,
  place: ApiLogPlace,
  isOverdue: (attempt: LoggedAttempt) => boolean,
): boolean {
  if (!hasOnlyGrown(path, place.cursor.file)) return false;
  const { cursor, waiting, unsettled } = place;
  const coverage = new CoverageLog();
  let settlesLate = false;
  const onSettlement = (settlement: Settlement): void => {
    settlesLate ||= unsettled.has(settlement.attempt_group_id);
  };
  const appended = new ApiLog(path, coverage, onSettlement, { cursor, waiting: [], unsettled: new Map() });
  try {
    const first = waiting.length === 0 ? appended.next() : undefined;
    if (first && isOverdue(first)) return false;
    while (unsettled.size > 0 && appended.next());
    return !settlesLate && [...unsettled.values()].every((torn) => torn === coverage.tornTail);
  } finally {
    appended.close();
  }
}
