import { FORMAT_VERSION_KIND } from "../../core/coverage.js";
import { asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import type { LineReader } from "../../io/lines.js";
import { recall, remember, remembers } from "../../util/recent.js";
import { addTo } from "../../util/tally.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { hasApprovalLog, readApprovalLog } from "./approval-log.js";
import { isBookkeeping } from "./bookkeeping.js";
import { recordsOfLine } from "./frames.js";
import { decodePayload } from "./payloads.js";
import { newState, type State } from "./state.js";

const FORMAT_VERSION = 1;

function timeOf({ recorded_at }: JsonObject): number | null {
  const microseconds = asNumber(recorded_at);
  return microseconds === undefined ? null : Math.floor(microseconds / 1000);
}

function decoder(state: State, { session, out, coverage }: DecoderContext): LogDecoder {
  const context = { state, out };
  const approvals = readApprovalLog(session, coverage);

  function decodeRecord(record: JsonObject): void {
    const version = record.payload_type === "runtime.session.metadata" ? (asNumber(record.schema_version) ?? 0) : 0;
    if (version > FORMAT_VERSION) addTo(coverage.unknownKinds, `${FORMAT_VERSION_KIND} ${version}`);
    const unread = decodePayload(context, asString(record.payload_type) ?? "(no type)", asObject(record.payload));
    if (unread !== undefined && !isBookkeeping(unread)) addTo(coverage.unknownKinds, unread);
  }

  /** A record of the second log gets the position of the session's own record before it. */
  function decodeApprovalsBefore(time: number): void {
    for (let next = approvals.at(-1); next && (timeOf(next) ?? 0) < time; next = approvals.at(-1)) {
      approvals.pop();
      out.moveTo(out.state.seq, out.state.offset, Math.max(timeOf(next) ?? 0, out.state.time ?? 0) || null);
      decodeRecord(next);
    }
  }

  function decodeOwn(record: JsonObject, line: LineReader): void {
    const [sequence, id] = [asNumber(record.sequence), asString(record.id)];
    const repeats = sequence !== undefined && remembers(state.idAtSequence, sequence);
    if (repeats && id !== undefined && recall(state.idAtSequence, sequence) === id) return;
    if (sequence !== undefined) remember(state.idAtSequence, sequence, id);
    // An approval is about an open call, whatever the clocks say.
    if (out.holdsText) decodeApprovalsBefore(timeOf(record) ?? 0);
    out.moveTo(sequence ?? line.number, line.offset, timeOf(record));
    if (repeats) out.report({ kind: "state_fault", fault: "concurrent_writers" });
    decodeRecord(record);
  }

  return {
    decode(lineRecord, line) {
      for (const record of recordsOfLine(lineRecord)) {
        if (!isObject(record)) {
          const cause = "a frame holds a broken record";
          coverage.corrupt({ path: session.path, line: line.number, offset: line.offset, cause });
          continue;
        }
        const streamId = asObject(record.stream).id;
        const mirrored = streamId !== undefined && streamId !== session.id;
        if (!mirrored && record.retained_marker === undefined) decodeOwn(record, line);
      }
    },
    prepareCheckpoint: () => !hasApprovalLog(session),
    finish() {
      decodeApprovalsBefore(Infinity);
      return [];
    },
  };
}

export const reading = logReading<State>({
  records: [...USUAL_TOPICS, "steering", "jobs", "latency", "retries", "hook_failures"],
  usageComes: "before-content",
  lines: {},
  seenIds: ({ foreseen, approvals, idAtSequence }) => [foreseen, approvals, idAtSequence],
  newState,
  decoder,
  stillHolds: (_, session) => !hasApprovalLog(session),
});
