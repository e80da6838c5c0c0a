import type { Settlement } from "../../core/inspection.js";
import { asCount, type JsonObject } from "../../core/json.js";
import { RecordReader } from "../../io/records.js";
import { addTo } from "../../util/tally.js";
import { ATTEMPT, recordFault, SETTLEMENT } from "./api-schema.js";
import { attemptOf, type LoggedAttempt } from "./attempts.js";
import { optionalText, text } from "./fields.js";
import type { Reading } from "./reading.js";

/** How far past an attempt its settlement is sought. It is nearly always the next line. */
const MAX_WAITING = 1000;
const SKIM = { omit: ["request.body", "request.headers", "response.body"] };

function settlementOf(record: JsonObject): Settlement {
  return {
    attempt_group_id: text(record.attempt_group_id),
    final_attempt_id: optionalText(record.final_attempt_id),
    final_attempt_count: asCount(record.final_attempt_count),
    outcome: text(record.outcome),
    forensic_incomplete: record.forensic_incomplete === true,
    settled_at: text(record.settled_at),
  };
}

/** The attempts of an API log in order, each joined to the settlement of its group. */
export class ApiLog {
  readonly #reader: RecordReader;
  readonly #reading: Reading;
  readonly #onSettlement: ((settlement: Settlement) => void) | undefined;
  readonly #waiting: LoggedAttempt[] = [];
  #ended = false;

  constructor(path: string, reading: Reading, onSettlement?: (settlement: Settlement) => void) {
    this.#reader = new RecordReader(path, reading, { newlineCommits: true, skim: SKIM });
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
    return this.peek() && this.#waiting.shift();
  }

  close(): void {
    this.#reader.close();
  }

  #decode(record: JsonObject): void {
    const { strict, unknownKinds } = this.#reading;
    const isKnown = record.kind === ATTEMPT || record.kind === SETTLEMENT;
    const fault = recordFault(record, strict ? "strict" : "usable");
    if (!isKnown && !strict) addTo(unknownKinds, `api: ${text(record.kind) || "(no kind)"}`);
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
    if (offset === bytesRead) return;
    for (const { recorded } of this.#waiting)
      if (recorded.settlement === "unsettled") recorded.settlement = "unknown_outside_range";
  }
}
