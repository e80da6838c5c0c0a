import type { Agent } from "../../core/agent.js";
import { FileError } from "../../core/errors.js";
import { asArray, asObject, asString, asTime, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { readText } from "../../io/files.js";
import { addTo } from "../../util/tally.js";
import { contentText } from "../kit/content.js";
import { type DecoderContext, type LogFormat, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { wholeReading } from "../kit/whole-reader.js";
import { Messages, type MessagesState, newMessagesState } from "./messages.js";
import { isDocument, workspaceOf } from "./store.js";

/** The reply that the CLI makes up to follow a compaction's summary. */
const STOCK_REPLY = "Got it. Thanks for the additional context!";
const NOTICES = new Set<unknown>(["info", "warning", "error"]);

interface State {
  messages: MessagesState;
  /** `restarted`: a resume or a compaction has begun. `copying`: a compaction is writing what it keeps, under new ids. */
  phase: "talking" | "restarted" | "copying";
  /** The log holds what the terminal showed, which a headless run's does not. */
  hasNotices: boolean;
}

interface Place {
  number: number;
  offset: number;
}

const isStockReply = ({ type, tokens, content }: JsonObject): boolean =>
  type === "gemini" && !tokens && contentText(content) === STOCK_REPLY;

function decoder(state: State, { session, out, coverage }: DecoderContext) {
  const messages = new Messages(state.messages, out);
  /** The first user message after a restart: a summary if the stock reply follows, and else a prompt. */
  let held: (() => void) | undefined;

  function release(): void {
    held?.();
    held = undefined;
  }

  function compacted(arrive: () => void): void {
    held = undefined;
    messages.close();
    arrive();
    out.compaction(out.running ? "auto" : undefined);
  }

  function decodeMessage(message: JsonObject, arrive: () => void): void {
    if (isStockReply(message) && messages.note(message.id)) {
      compacted(arrive);
      state.phase = "copying";
      return;
    }
    release();
    const { phase } = state;
    if (phase === "copying" && !message.tokens && !NOTICES.has(message.type)) return;
    state.phase = "talking";
    if (message.type === "gemini") messages.response(message, arrive);
    else if (message.type === "user") {
      held = () => messages.user(message, arrive);
      if (phase !== "restarted") release();
    } else if (NOTICES.has(message.type)) {
      state.hasNotices = true;
      messages.notice(message, arrive);
    } else addTo(coverage.unknownKinds, asString(message.type) ?? "(no type)");
  }

  /** A snapshot of the history holds copies. Only a summary that is new there tells of something: a compaction. */
  function decodeSnapshot(copies: JsonObject[], arrive: () => void): void {
    if (copies.some((copy) => isStockReply(copy) && !messages.has(copy.id))) compacted(arrive);
    for (const copy of copies) {
      if (copy.tokens && !messages.has(copy.id)) messages.response(copy, arrive);
      else messages.note(copy.id);
    }
  }

  function decode(record: JsonObject, { number, offset }: Place): void {
    const set = asObject(record.$set);
    const arrive = (): void => out.moveTo(number, offset, asTime(record.timestamp ?? record.startTime));
    const title = asString(set.summary ?? record.summary);
    if (title) out.report({ kind: "session_info", title });
    if (record.projectHash !== undefined) {
      if (out.state.seq === 0) {
        arrive();
        out.report({ kind: "session_info", workspace: workspaceOf(session) });
      }
      for (const [index, message] of asArray(record.messages).entries())
        decode(asObject(message), { number: index + 1, offset });
    } else if (record.$patch !== undefined || set.messages !== undefined) {
      decodeSnapshot(asArray(set.messages).map(asObject), arrive);
      state.phase = "talking";
    } else if (set.sessionId !== undefined) state.phase = "restarted";
    else if (record.$set === undefined && record.$rewindTo === undefined) decodeMessage(record, arrive);
  }

  return {
    decode,
    prepareCheckpoint: () => held === undefined,
    finish() {
      release();
      messages.close();
      return state.hasNotices ? [] : (["provider_errors"] as const);
    },
  };
}

const FORMAT = {
  records: [...USUAL_TOPICS, "jobs"],
  usageComes: "after-content",
  lines: {},
  logs: ({ files, path }) => ({ earlier: files.slice(0, -1), current: files.at(-1) ?? path }),
  seenIds: ({ messages }) => [messages.counted, messages.calls],
  newState: (): State => ({ messages: newMessagesState(), phase: "talking", hasNotices: false }),
  decoder,
} satisfies LogFormat<State>;

const logs = logReading<State>(FORMAT);
const documents = wholeReading({
  ...FORMAT,
  read(context) {
    const { session, coverage } = context;
    const document = parseJson(readText(session.path));
    if (!isObject(document)) throw new FileError("read", session.path, "it is not valid JSON");
    coverage.records = asArray(document.messages).length;
    coverage.bytes = session.bytes;
    const { decode, finish } = decoder(FORMAT.newState(), context);
    decode(document, { number: 1, offset: 0 });
    return finish();
  },
});

export const reading: Pick<Agent, "records" | "open" | "reopen"> = {
  ...logs,
  open: (session, sink, options) => (isDocument(session.path) ? documents : logs).open(session, sink, options),
};
