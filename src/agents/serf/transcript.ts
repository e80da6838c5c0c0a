import { FORMAT_VERSION_KIND } from "../../core/coverage.js";
import { DoctorError } from "../../core/errors.js";
import { asText, isObject, type JsonObject } from "../../core/json.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import type { LineReader } from "../../io/lines.js";
import { type DecodeRecord, readRecords } from "../../io/records.js";
import { addTo } from "../../util/tally.js";
import { isStrict } from "./strict.js";

const FORMAT_VERSION = 2;
const ENTRY_KEYS = new Set(["kind", "seq", "turn", "machinery_flagged"]);
const SKIM = { omit: ["thinking", "image", "audio", "document"].map((part) => `turn.message.content.${part}`) };

export const TRANSCRIPT_LINES = { newlineCommits: true, skim: SKIM };

/** A compaction writes the turns that it keeps once more, after its summary. */
export const isCopy = (turn: JsonObject): boolean => turn.original_ordinal != null;

export interface TranscriptSink {
  header?(header: JsonObject, line: LineReader): void;
  entry(turn: JsonObject, record: JsonObject, line: LineReader): void;
}

/** Hands on a transcript's header and turns. What a newer or older version may have written is damage only if strict. */
export function transcriptDecoder(
  state: { started: boolean },
  reading: CoverageLog,
  sink: TranscriptSink,
): DecodeRecord {
  return (record, line) => {
    const reject = (cause: string): void =>
      reading.corrupt({ path: line.path, line: line.number, offset: line.offset, cause });
    const unknown = (what: string): void =>
      isStrict(reading) ? reject(`unsupported ${what}`) : addTo(reading.unknownKinds, what);
    const isFirst = !state.started;
    state.started = true;
    if (isFirst && record.kind === "header") {
      if (record.format_version !== FORMAT_VERSION)
        unknown(`${FORMAT_VERSION_KIND} ${JSON.stringify(record.format_version)}`);
      return sink.header?.(record, line);
    }
    if (isFirst && (line.number === 1 || isStrict(reading))) reject("the header is missing");
    if (record.kind !== "entry") return unknown(`record ${asText(record.kind) || "(no kind)"}`);
    const strayKey = isStrict(reading) ? Object.keys(record).find((key) => !ENTRY_KEYS.has(key)) : undefined;
    if (strayKey !== undefined) unknown(`key ${strayKey}`);
    if (isObject(record.turn)) sink.entry(record.turn, record, line);
    else reject("an entry without a turn");
  };
}

/** A strict reading refuses a transcript without any record. */
export function requireStart(path: string, { started }: { started: boolean }, reading: CoverageLog): void {
  if (!started && isStrict(reading)) throw new DoctorError(`${path}: the header is missing`);
}

export function readTranscript(path: string, reading: CoverageLog, sink: TranscriptSink): void {
  const state = { started: false };
  readRecords(path, reading, TRANSCRIPT_LINES, transcriptDecoder(state, reading, sink));
  requireStart(path, state, reading);
}
