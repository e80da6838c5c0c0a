import type { ModelAttempt, Position, Tokens } from "../../core/event.js";
import { asCount, asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { MINUTE_MS } from "../../util/format.js";
import { newRecent, type Recent, remember, remembers } from "../../util/recent.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";

const REMEMBERED_RESPONSES = 5000;
const FAILED_COMPACTION = /^<local-command-stderr>[^\n]{0,30}compaction/i;

type Ending = Pick<
  ModelAttempt,
  | "model"
  | "usage"
  | "finishReason"
  | "cacheLifetimeMs"
  | "longCacheWrite"
  | "tier"
  | "cacheUnrecorded"
  | "cacheOff"
  | "cacheMissReason"
>;

/** A response that is still arriving: the log has one line per content block. */
interface OpenResponse {
  id: string;
  at: Position;
  /** From the latest line. Earlier lines may hold a placeholder output count. */
  ending: Ending;
  hadNulls: boolean;
  textLength: number;
  toolCallCount: number;
  /** The log has marked the end of the run already. */
  endsRun?: boolean;
}

export const responseIdOf = ({ message, uuid }: JsonObject): string =>
  asString(asObject(message).id) ?? asString(uuid) ?? "";

/** An assistant record that the CLI wrote itself. */
export const isSynthetic = ({ message }: JsonObject): boolean => asObject(message).model === "<synthetic>";

export function tokensOf(usage: JsonObject): Tokens {
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cache_read: asCount(usage.cache_read_input_tokens),
    cache_write: asCount(usage.cache_creation_input_tokens),
  };
}

/** `hadNulls`: some proxies give null for the cache counts on a response's first lines, and 0 on its last. */
function endingOf(message: JsonObject, hadNulls: boolean, cacheOff?: boolean): Ending {
  const usage = asObject(message.usage);
  const missReason = asObject(message.diagnostics).cache_miss_reason;
  const longCacheWrite = asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens);
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const lacksCounts = hadNulls || (read ?? written ?? null) === null;
  const cached = asCount(read) + asCount(written);
  return {
    model: asString(message.model),
    usage: isObject(message.usage) ? tokensOf(usage) : undefined,
    finishReason: asString(message.stop_reason),
    cacheLifetimeMs: (longCacheWrite > 0 ? 60 : 5) * MINUTE_MS,
    longCacheWrite,
    tier: usage.speed === "fast" ? "fast" : undefined,
    cacheUnrecorded: lacksCounts && cached === 0,
    cacheOff,
    cacheMissReason: asString(missReason) ?? asString(asObject(missReason).type),
  };
}

export interface ResponsesState {
  counted: Recent<string, true>;
  open: OpenResponse | undefined;
  /** The id of the latest response, open or not. */
  latestId?: string;
  /** The last response stopped at the output limit. The CLI may still ask for the rest. */
  cutOff: boolean;
  /** The last response is in the log, and holds no text and no call. */
  wasEmpty: boolean;
}

export function newResponsesState(): ResponsesState {
  return { counted: newRecent(REMEMBERED_RESPONSES), open: undefined, cutOff: false, wasEmpty: false };
}

/** Turns the lines of each response into one model attempt, and ends the run when a response does. */
export class Responses {
  readonly #out: EventWriter;
  readonly #state: ResponsesState;

  constructor(state: ResponsesState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
  }

  /** The open response has shown only thinking, so that its words or calls may still come. */
  get awaitsContent(): boolean {
    const { open } = this.#state;
    return open !== undefined && open.textLength + open.toolCallCount === 0;
  }

  /** The open response has made a call and has no stop reason yet, so more lines may follow, with its real count. */
  get awaitsEnd(): boolean {
    const { open } = this.#state;
    return open !== undefined && open.toolCallCount > 0 && open.ending.finishReason === undefined;
  }

  isCounted(id: string): boolean {
    return remembers(this.#state.counted, id);
  }

  /** Says whether this is the id of the latest response. Any other closes the open one. */
  continues(id: string): boolean {
    if (this.#state.open?.id !== id) this.close();
    return this.#state.latestId === id;
  }

  /** The mark of a run's end can lie between a response's thinking and its words. Says whether the end is put off. */
  endRunAfterContent(): boolean {
    if (this.#state.open && this.awaitsContent) this.#state.open.endsRun = true;
    return this.awaitsContent;
  }

  /** Takes in a line of the open response, or the first of a new one. */
  addLine(id: string, message: JsonObject, cacheOff?: boolean): OpenResponse {
    const hadNulls = this.#state.open?.hadNulls || asObject(message.usage).cache_read_input_tokens === null;
    const ending = endingOf(message, hadNulls, cacheOff);
    this.#state.open ??= { id, at: this.#out.at, ending, hadNulls, textLength: 0, toolCallCount: 0 };
    this.#state.latestId = id;
    this.#state.open.hadNulls = hadNulls;
    this.#state.open.ending = ending;
    return this.#state.open;
  }

  /** `runGoesOn`: the next record shows that this response did not end the run. */
  close(runGoesOn = false): void {
    if (!this.#state.open) return;
    const { id, at, ending, textLength, toolCallCount, endsRun } = this.#state.open;
    this.#state.open = undefined;
    if (this.isCounted(id)) return;
    remember(this.#state.counted, id, true);
    const { finishReason } = ending;
    // Without a stop reason, no text may only mean that the rest of the response was never written.
    const complete = finishReason !== undefined || textLength + toolCallCount > 0;
    this.#state.cutOff = finishReason === "max_tokens";
    this.#state.wasEmpty = complete && textLength + toolCallCount === 0;
    const { cutOff } = this.#state;
    // Spelled out, as in the writer: merging objects here slows the whole reading.
    const { model, usage, cacheLifetimeMs, longCacheWrite, tier, cacheUnrecorded, cacheOff, cacheMissReason } = ending;
    this.#out.attempt(
      {
        id,
        final: true,
        model,
        provider: "anthropic",
        usage,
        finishReason,
        cutOff,
        textLength: complete ? textLength : undefined,
        toolCallCount: complete ? toolCallCount : undefined,
        cacheLifetimeMs,
        longCacheWrite,
        tier,
        cacheUnrecorded,
        cacheOff,
        cacheMissReason,
      },
      at,
    );
    const goesOn =
      toolCallCount > 0 || this.#state.cutOff || finishReason === "tool_use" || finishReason === "pause_turn";
    if ((complete || endsRun) && !goesOn && !runGoesOn) this.#out.endRun("completed");
  }

  /** The run ends without a last answer: at a limit, on a hook's word, or with a tool that delivers the result. */
  endRun(outcome: "completed" | "cancelled"): void {
    this.close();
    this.#out.endRun(outcome);
  }

  /** What a slash command printed. That is the only trace of a `/compact` whose request was too long. */
  commandOutput(text: string): void {
    if (!FAILED_COMPACTION.test(text)) return;
    const error = classifyProviderError(text);
    if (error.class !== "context_overflow") return;
    this.close();
    this.#out.attempt({ final: true, provider: "anthropic", error });
  }

  /** A `system` record of subtype `api_error`: an attempt that will be retried. */
  retry(record: JsonObject): void {
    const error = asObject(record.error);
    const words =
      asString(error.message) ?? asString(error.formatted) ?? JSON.stringify(record.error ?? record.cause ?? "");
    this.#out.attempt({
      final: false,
      provider: "anthropic",
      error: classifyProviderError(words, asNumber(error.status)),
    });
  }

  /** A synthetic assistant record with `isApiErrorMessage`: the call failed for good. */
  fail(record: JsonObject): void {
    const text = contentText(asObject(record.message).content);
    const words = [text, record.apiError, record.error, record.errorDetails].filter((part) => typeof part === "string");
    const error = classifyProviderError(words.join("\n"), asNumber(record.apiErrorStatus));
    this.#state.cutOff = false;
    this.#out.failRun(text, { provider: "anthropic", error });
  }
}
