import type { Position, Tokens } from "../../core/event.js";
import { asCount, asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { MINUTE_MS } from "../../util/format.js";
import { newRecent, remember, remembers } from "../../util/recent.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";

const REMEMBERED_RESPONSES = 5000;
const FAILED_COMPACTION = /^<local-command-stderr>[^\n]{0,30}compaction/i;

/** A response that is still arriving: the log has one line per content block. */
export interface OpenResponse {
  id: string;
  at: Position;
  /** The latest line's message. Earlier lines may hold a placeholder output count. */
  message: JsonObject;
  textLength: number;
  toolCallCount: number;
}

function tokensOf(usage: JsonObject): Tokens {
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cache_read: asCount(usage.cache_read_input_tokens),
    cache_write: asCount(usage.cache_creation_input_tokens),
  };
}

/** Turns the lines of each response into one model attempt, and ends the run when a response does. */
export class Responses {
  readonly #out: EventWriter;
  readonly #counted = newRecent<string, true>(REMEMBERED_RESPONSES);
  #open: OpenResponse | undefined;
  /** The last response stopped at the output limit. The CLI may still ask for the rest. */
  cutOff = false;
  /** The last response is in the log, and holds no text and no call. */
  wasEmpty = false;

  constructor(out: EventWriter) {
    this.#out = out;
  }

  /** The open response with this id, if there is one. Any other is closed first. */
  continuing(id: string): OpenResponse | undefined {
    if (this.#open?.id !== id) this.close();
    return this.#open;
  }

  open(id: string, message: JsonObject): OpenResponse {
    this.#open = { id, at: this.#out.at, message, textLength: 0, toolCallCount: 0 };
    return this.#open;
  }

  /** `askedAgain`: the CLI goes on with the run although this response would have ended it. */
  close(askedAgain = false): void {
    if (!this.#open) return;
    const { id, at, message, textLength, toolCallCount } = this.#open;
    this.#open = undefined;
    if (remembers(this.#counted, id)) return;
    remember(this.#counted, id, true);
    const usage = asObject(message.usage);
    const finishReason = asString(message.stop_reason);
    const missReason = asObject(message.diagnostics).cache_miss_reason;
    const longLived = asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) > 0;
    // Without a stop reason, no text may only mean that the rest of the response was never written.
    const complete = finishReason !== undefined || textLength + toolCallCount > 0;
    this.cutOff = finishReason === "max_tokens";
    this.wasEmpty = complete && textLength + toolCallCount === 0;
    this.#out.attempt(
      {
        id,
        final: true,
        model: asString(message.model),
        provider: "anthropic",
        usage: isObject(message.usage) ? tokensOf(usage) : undefined,
        finishReason,
        cutOff: this.cutOff,
        textLength: complete ? textLength : undefined,
        toolCallCount: complete ? toolCallCount : undefined,
        cacheLifetimeMs: (longLived ? 60 : 5) * MINUTE_MS,
        cacheMissReason: asString(missReason) ?? asString(asObject(missReason).type),
      },
      at,
    );
    const goesOn = toolCallCount > 0 || this.cutOff || finishReason === "tool_use" || finishReason === "pause_turn";
    if (complete && !goesOn && !askedAgain) this.#out.endRun("completed");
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
    this.cutOff = false;
    this.#out.openEntry("TURN_FAILURE", "system");
    this.#out.emit({ kind: "notice", at: this.#out.at, text });
    this.#out.attempt({ final: true, provider: "anthropic", error });
    this.#out.endRun(error.class === "cancelled" ? "cancelled" : "failed");
  }
}
