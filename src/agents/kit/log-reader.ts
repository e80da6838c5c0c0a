import type { Agent, Checkpoint, Reader, ReadOptions } from "../../core/agent.js";
import type { Coverage, Topic } from "../../core/coverage.js";
import { DoctorError } from "../../core/errors.js";
import type { EventSink } from "../../core/event.js";
import type { HookNews } from "../../core/hook.js";
import type { Session } from "../../core/session.js";
import { CoverageLog, type SavedCoverage } from "../../io/coverage-log.js";
import { hasOnlyGrown } from "../../io/file-mark.js";
import { measureFiles } from "../../io/files.js";
import {
  type Cursor,
  type DecodeRecord,
  decodeRecord,
  type RecordOptions,
  RecordReader,
  readRecords,
  type Skim,
} from "../../io/records.js";
import type { Recent } from "../../util/recent.js";
import { keepLatest } from "../../util/recent.js";
import type { UsageOrder } from "./event-writer.js";
import { EventWriter } from "./event-writer.js";
import type { WriterState } from "./writer-state.js";
import { newWriterState } from "./writer-state.js";

/** A running session often ends in an open call, so a checkpoint is also taken about this far before the end. */
const CHECKPOINT_WINDOW_BYTES = 2 ** 16;
/** How long past a deadline a point for a checkpoint is looked for. */
const GRACE_MS = 500;
const EXCERPT_CHUNK_BYTES = 2 ** 14;

/** What the log of every agent records. */
export const USUAL_TOPICS: readonly Topic[] = [
  "tool_calls",
  "prompts",
  "tokens",
  "cache",
  "timestamps",
  "provider_errors",
  "turn_ends",
];

export interface DecoderContext {
  session: Session;
  out: EventWriter;
  coverage: CoverageLog;
  options: ReadOptions;
}

export interface LogDecoder {
  decode: DecodeRecord;
  /** The records of another of the session's logs follow. */
  nextLog?(): void;
  /** Brings the state up to date. False if the decoder remembers something that the state cannot hold. */
  prepareCheckpoint?(): boolean;
  /** All whole lines have been decoded. */
  afterLines?(): void;
  /** Emits what a hook was told. It is not called for a result that the log holds. */
  join?(news: HookNews): void;
  /** Releases the files that the decoder opened, whether or not reading failed. */
  close?(): void;
  /** Emits what holds only if the log ends here, and gives the topics that this log lacks. */
  finish(): readonly Topic[];
}

/** What an agent whose sessions are append-only JSONL files says of them. */
export interface LogFormat<State> {
  records: readonly Topic[];
  usageComes: UsageOrder;
  lines: Pick<RecordOptions, "skim" | "newlineCommits">;
  /** Takes the place of `lines.skim` in a reading that is `spendOnly`. */
  spendSkim?: Skim;
  /** Logs that hold the start of the session, and the one that it goes on in. By default there is only `path`. */
  logs?(session: Session): { earlier: string[]; current: string };
  /** All that the decoder remembers between records: plain data without conversation text. */
  newState(): State;
  decoder(state: State, context: DecoderContext): LogDecoder;
  /** The bounded maps in the state. What they forget is reported, and our hook's bookmark keeps only their latest ids. */
  seenIds?(state: State): Recent<unknown, unknown>[];
  /** For a format that treats damage in its own way. */
  newCoverage?(): CoverageLog;
  /** False if something outside the logs has changed what they meant. */
  stillHolds?(state: State, session: Session): boolean;
}

interface LogCheckpoint<State> {
  /** Which logs were read, and the stamps of the earlier ones. */
  identity: string;
  cursor: Cursor;
  coverage: SavedCoverage;
  writer: WriterState;
  state: State;
}

function logsOf<State>(format: LogFormat<State>, session: Session): { earlier: string[]; current: string } {
  return format.logs?.(session) ?? { earlier: [], current: session.path };
}

/** Undefined while an earlier log is too fresh to have a stamp. */
function identityOf<State>(format: LogFormat<State>, session: Session): string | undefined {
  const { earlier, current } = logsOf(format, session);
  const { stamp } = measureFiles(earlier);
  return stamp === undefined ? undefined : JSON.stringify([session.id, session.stream, current, earlier, stamp]);
}

/** Keeps the first point in the window at which no call is open, and the end if it is such a point too. */
function keepNearEnd(reader: RecordReader, tryToKeep: () => boolean): void {
  let kept = false;
  reader.watchEnd(CHECKPOINT_WINDOW_BYTES, (isLast) => {
    if (!kept || isLast) kept = tryToKeep();
  });
}

class LogReader<State> implements Reader {
  readonly #format: LogFormat<State>;
  readonly #context: DecoderContext;
  readonly #state: State;
  readonly #from: Cursor | undefined;
  #decoder: LogDecoder | undefined;
  #deadline: number | undefined;
  /** Decodes a last record that has no newline yet. */
  #decodeTail: (() => void) | undefined;

  constructor(
    format: LogFormat<State>,
    session: Session,
    sink: EventSink,
    options: ReadOptions,
    saved?: LogCheckpoint<State>,
  ) {
    const out = new EventWriter(saved?.writer ?? newWriterState(), sink, format.usageComes);
    this.#format = format;
    const coverage = format.newCoverage?.() ?? new CoverageLog(saved?.coverage);
    this.#context = { session, out, coverage, options };
    this.#state = saved?.state ?? format.newState();
    this.#from = saved?.cursor;
  }

  advance(keep?: (checkpoint: Checkpoint) => void, deadline?: number): void {
    this.#deadline = deadline;
    this.#decoder ??= this.#readLines(keep);
  }

  join(news: HookNews): void {
    this.#decodeTail?.();
    this.#decodeTail = undefined;
    if (news.kind === "stop" || !this.#context.out.state.answered.includes(news.callId)) this.#decoder?.join?.(news);
  }

  finish(): Coverage {
    this.#decoder ??= this.#readLines(undefined);
    this.#decodeTail?.();
    const gaps = this.#context.out.withGaps(this.#decoder.finish());
    const coverage = this.#context.coverage.finish(this.#format.records, gaps);
    const { staleCalls, jobs } = this.#context.out.state;
    const bounded = [staleCalls, jobs, ...(this.#format.seenIds?.(this.#state) ?? [])];
    const forgotten = bounded.reduce((sum, ids) => sum + ids.forgotten, 0);
    return forgotten > 0 ? { ...coverage, dropped: { ...coverage.dropped, remembered_ids: forgotten } } : coverage;
  }

  #readLines(keep: ((checkpoint: Checkpoint) => void) | undefined): LogDecoder {
    const { session, coverage, options } = this.#context;
    const { earlier, current } = logsOf(this.#format, session);
    // A reading that leaves something out is no start for a full one.
    const identity = keep && !Object.values(options).some(Boolean) ? identityOf(this.#format, session) : undefined;
    const decoder = this.#format.decoder(this.#state, this.#context);
    let reader: RecordReader | undefined;
    try {
      for (const path of this.#from ? [] : earlier) {
        readRecords(path, coverage, this.#format.lines, decoder.decode);
        decoder.nextLog?.();
      }
      const from = this.#from ?? (earlier.length === 0 ? this.#skipAhead(current, decoder) : undefined);
      reader = new RecordReader(current, coverage, { ...this.#lineOptions(), from, marks: identity !== undefined });
      const tryToKeep = keep && identity ? this.#checkpointer(reader, decoder, identity, keep) : undefined;
      if (tryToKeep) keepNearEnd(reader, tryToKeep);
      this.#decodeWholeLines(reader, decoder.decode, tryToKeep);
      decoder.afterLines?.();
    } finally {
      reader?.close();
      decoder.close?.();
    }
    return decoder;
  }

  #lineOptions(): RecordOptions {
    const { lines, spendSkim } = this.#format;
    const { startAt, spendOnly } = this.#context.options;
    if (startAt !== undefined) return { ...lines, chunkBytes: EXCERPT_CHUNK_BYTES };
    return spendOnly && spendSkim ? { ...lines, skim: spendSkim } : lines;
  }

  /** Where to go on for `startAt`. The first record is decoded before that, since it tells a decoder the format. */
  #skipAhead(path: string, decoder: LogDecoder): RecordOptions["from"] {
    const { coverage, options } = this.#context;
    if (!options.startAt) return undefined;
    const head = new RecordReader(path, coverage, { ...this.#lineOptions(), marks: true });
    try {
      const record = head.next();
      const cursor = head.cursor();
      if (!record || !cursor || cursor.offset > options.startAt) return undefined;
      decodeRecord(head, record, decoder.decode);
      return { ...cursor, offset: options.startAt };
    } finally {
      head.close();
    }
  }

  #decodeWholeLines(reader: RecordReader, decode: DecodeRecord, tryToKeep: (() => boolean) | undefined): void {
    const deadline = this.#deadline;
    let record = reader.next();
    for (; record && reader.line.terminated; record = reader.next()) {
      decodeRecord(reader, record, decode);
      if (deadline !== undefined && Date.now() > deadline && (tryToKeep?.() || Date.now() > deadline + GRACE_MS))
        throw new DoctorError("the log was not read to its end in time");
    }
    const tail = record;
    if (tail) this.#decodeTail = () => decodeRecord(reader, tail, decode);
  }

  /** A function that tries to take a checkpoint, and says whether it could. It cannot while a call is open. */
  #checkpointer(
    reader: RecordReader,
    decoder: LogDecoder,
    identity: string,
    keep: (checkpoint: Checkpoint) => void,
  ): () => boolean {
    const { session, out, coverage } = this.#context;
    // The next reader meets a torn tail again, unless it is in an earlier log.
    const tornTail = coverage.tornTail && logsOf(this.#format, session).earlier.length > 0;
    return () => {
      const cursor = out.holdsText ? undefined : reader.cursor();
      if (!cursor?.lines || decoder.prepareCheckpoint?.() === false) return false;
      keep({
        identity,
        cursor,
        coverage: { ...coverage.save(), tornTail },
        writer: out.state,
        state: this.#state,
      } satisfies LogCheckpoint<State>);
      return true;
    };
  }
}

/** The reading side of an agent, with reading on from a checkpoint. */
export function logReading<State>(
  format: LogFormat<State>,
): Required<Pick<Agent, "records" | "open" | "reopen" | "trim">> {
  return {
    records: format.records,
    open: (session, sink, options = {}) => new LogReader(format, session, sink, options),
    trim(checkpoint, maxIds) {
      for (const ids of format.seenIds?.((checkpoint as LogCheckpoint<State>).state) ?? []) keepLatest(ids, maxIds);
    },
    reopen(session, sink, checkpoint, trusting) {
      const saved = checkpoint as LogCheckpoint<State>;
      const holds =
        saved.identity === identityOf(format, session) &&
        hasOnlyGrown(logsOf(format, session).current, saved.cursor.file, trusting) &&
        format.stillHolds?.(saved.state, session) !== false;
      return holds ? new LogReader(format, session, sink, {}, saved) : undefined;
    },
  };
}
