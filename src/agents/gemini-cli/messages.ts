import type { Billing, Position } from "../../core/event.js";
import { asArray, asCount, asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { newRecent, type Recent, recall, remember } from "../../util/recent.js";
import { between, contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { type CallsState, decodeCalls, decodeContextFiles } from "./calls.js";

const REMEMBERED = 5000;
const NUDGE = /^(?:\[?System: |Please continue\.$)/;
const INJECTED = /^(?:<session_context>|<hook_context>|Binary content |This is the Gemini CLI\.)/;
const USER_SHELL = "I ran the following shell command:\n```sh\n";
const SHELL_RESULT = "This produced the following result:\n```\n";
const TURN_LIMIT = /^The session has reached the maximum number of turns: (\d+)/;

/** The latest response. It is written again as its calls start and end. */
interface OpenResponse {
  id: string;
  at: Position;
  model?: string;
  billing?: Billing;
  textLength: number;
  toolCallCount: number;
  /** Its content is an empty list. An empty string may yet be followed by calls. */
  isEmpty: boolean;
}

export interface MessagesState {
  /** For each message, whether its usage has been counted. */
  counted: Recent<string, boolean>;
  calls: CallsState;
  open: OpenResponse | undefined;
  /** The notice of a cutoff comes just before its response. */
  cutOff: boolean;
}

export function newMessagesState(): MessagesState {
  return { counted: newRecent(REMEMBERED), calls: newRecent(REMEMBERED), open: undefined, cutOff: false };
}

function billingOf(tokens: unknown): Billing | undefined {
  if (!isObject(tokens)) return undefined;
  const cached = asCount(tokens.cached);
  const output = asCount(tokens.output) + asCount(tokens.thoughts);
  const usage = { input: Math.max(0, asCount(tokens.input) - cached), output, cache_read: cached, cache_write: 0 };
  return { usage, cacheUnrecorded: asNumber(tokens.cached) === undefined };
}

/** Turns messages into events, each once however often it is written. `arrive` moves the writer to the message. */
export class Messages {
  readonly #state: MessagesState;
  readonly #out: EventWriter;

  constructor(state: MessagesState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
  }

  has(id: unknown): boolean {
    return recall(this.#state.counted, asString(id) ?? "") !== undefined;
  }

  /** Takes note of a message, and says whether it is new. */
  note(id: unknown): boolean {
    const isNew = !this.has(id);
    if (isNew && typeof id === "string") remember(this.#state.counted, id, false);
    return isNew;
  }

  /** Counts the latest response. One without calls ends its run, unless `runGoesOn`. */
  close(runGoesOn = false): void {
    const { open, cutOff, counted } = this.#state;
    if (!open) return;
    const { id, at, model, billing, textLength, toolCallCount, isEmpty } = open;
    this.#state.open = undefined;
    this.#state.cutOff = false;
    const isWhole = isEmpty || textLength + toolCallCount > 0;
    if (billing) remember(counted, id, true);
    const sizes = isWhole ? { textLength, toolCallCount } : {};
    this.#out.attempt({ id, final: true, provider: "google", model, cutOff, ...billing, ...sizes }, at);
    if (isWhole && toolCallCount === 0 && !runGoesOn) this.#out.endRun("completed");
  }

  user(message: JsonObject, arrive: () => void): void {
    const out = this.#out;
    const parts = asArray(message.content).map(asObject);
    if (!this.note(message.id) || parts.some(({ functionResponse }) => functionResponse)) return;
    // The CLI's own nudge can have a `displayContent` of results, without any text.
    const text = contentText(message.displayContent) || contentText(message.content);
    const isNudge = NUDGE.test(text);
    this.close(isNudge);
    arrive();
    if (text.startsWith(USER_SHELL)) {
      out.notice(text);
      const printed = text.slice(text.indexOf(SHELL_RESULT) + SHELL_RESULT.length).replace(/\n```$/, "");
      const exitCode = asNumber(/^Command exited with code (\d+)\./.exec(printed)?.[1]);
      out.userShell(between(text, USER_SHELL, "\n```") ?? "", printed, exitCode);
    } else if (isNudge || INJECTED.test(text)) {
      out.notice(text);
      decodeContextFiles(text, out);
    } else
      out.prompt(
        text,
        parts.some(({ inlineData }) => inlineData),
        text.startsWith("User steering update:"),
      );
  }

  response(message: JsonObject, arrive: () => void): void {
    const [out, state] = [this.#out, this.#state];
    const id = asString(message.id) ?? "";
    const [billing, model] = [billingOf(message.tokens), asString(message.model)];
    const calls = asArray(message.toolCalls).map(asObject);
    // The CLI's own fillers and copies have no usage, model or calls.
    if (!billing && !model && calls.length === 0) return;
    const allCancelled = calls.length > 0 && calls.every(({ status }) => status === "cancelled");
    if (this.note(id)) {
      this.close(true);
      arrive();
      // A call that the user cancelled can be written after the notice that ended its run.
      if (!out.running && !allCancelled) out.startRun();
      out.openEntry("ASSISTANT");
      const text = contentText(message.content).trim();
      const isEmpty = Array.isArray(message.content) && message.content.length === 0;
      state.open = { id, at: out.at, textLength: Buffer.byteLength(text), toolCallCount: 0, isEmpty };
      if (text) out.assistantText(text);
    }
    if (state.open?.id === id) Object.assign(state.open, { model, billing, toolCallCount: calls.length });
    else if (billing && !recall(state.counted, id)) {
      remember(state.counted, id, true);
      out.attempt({ final: true, provider: "google", model, sideWork: true, ...billing });
    }
    const ended = decodeCalls(id, calls, state.calls, out);
    const answered = ended.some(({ name, status }) => name === "complete_task" && status === "success");
    if (answered || (ended.length > 0 && allCancelled)) {
      this.close();
      out.endRun(answered ? "completed" : "cancelled");
    }
  }

  /** What the terminal showed: `info`, `warning` or `error`. */
  notice(message: JsonObject, arrive: () => void): void {
    const out = this.#out;
    const text = contentText(message.content);
    if (!this.note(message.id) || text === "") return;
    const failed = message.type === "error" && text.startsWith("[API Error");
    const cancelled = /^(?:Request cancelled|User cancelled the request|Agent execution (?:stopped|blocked))/.test(
      text,
    );
    const turns = TURN_LIMIT.exec(text)?.[1];
    if (failed || cancelled || turns) this.close(true);
    arrive();
    if (failed) {
      const status = asNumber(/\\?"code\\?": ?([45]\d\d)/.exec(text)?.[1]);
      out.failRun(text, { provider: "google", error: classifyProviderError(text, status) });
      return;
    }
    out.notice(text);
    if (text.includes("Response truncated due to token limits")) {
      if (this.#state.open?.toolCallCount) this.close();
      this.#state.cutOff = true;
    } else if (turns) out.limitReached("turns", Number(turns));
    else if (cancelled) out.endRun("cancelled");
  }
}
