import type { Billing, Position, ProviderError } from "../../core/event.js";
import { asArray, asCount, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { allTokens } from "../../core/tokens.js";
import { recordedChange } from "../kit/changes.js";
import { contentText, hasBlock, namedBlocks } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { actionOf, hunksIn, resultOf } from "./tools.js";

const SKILL = '<skill name="';
const CACHE_LIFETIME_MS = { short: 300_000, long: 3_600_000 };

export interface MessagesState {
  /** A failed attempt. Only the next record shows whether it was retried. */
  failure: (Billing & { at: Position; error: ProviderError; model?: string; provider?: string }) | undefined;
  /** How the run ends, unless the model is asked again. */
  ending: "completed" | "failed" | undefined;
}

/** There is no usage in the zeros of an attempt that failed. */
function billingOf(value: unknown): Billing {
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, cost } = asObject(value);
  const usage = {
    input: asCount(input),
    output: asCount(output),
    cache_read: asCount(cacheRead),
    cache_write: asCount(cacheWrite),
  };
  if (allTokens(usage) === 0) return {};
  return {
    usage,
    longCacheWrite: asCount(cacheWrite1h),
    cacheUnrecorded: asNumber(cacheRead ?? cacheWrite) === undefined,
    recordedUsd: asNumber(asObject(cost).total),
  };
}

/** Turns pi's messages into events, and tells where runs start and end, which it does not mark. */
export class Messages {
  readonly #state: MessagesState;
  readonly #out: EventWriter;

  constructor(state: MessagesState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
  }

  settleFailure(final: boolean): void {
    if (!this.#state.failure) return;
    const { at, ...attempt } = this.#state.failure;
    this.#state.failure = undefined;
    this.#out.attempt({ ...attempt, final }, at);
  }

  /** No further attempt follows. */
  close(): void {
    this.settleFailure(true);
    if (this.#state.ending) this.#out.endRun(this.#state.ending);
    this.#state.ending = undefined;
  }

  /** A model call outside the conversation: a summary, cache warming, or a tool's own. */
  sideWork(record: JsonObject): void {
    const billing = billingOf(record.usage);
    const [model, provider] = [record.model, record.provider].map(asString);
    if (billing.usage) this.#out.attempt({ final: true, model, provider, sideWork: true, ...billing });
  }

  /** `queued`: it was typed before the record that it follows was written. */
  user({ content }: JsonObject, queued: boolean): void {
    const text = contentText(content);
    // `/skill:name` is replaced by the skill's body, and the user's own words follow that.
    const [name, body] = (text.startsWith(SKILL) && namedBlocks(text, SKILL, '"', "\n</skill>")[0]) || [];
    const typed = name ? `/skill:${name} ${text.slice(text.indexOf("\n</skill>") + 9).trim()}`.trim() : text;
    this.#out.prompt(typed, hasBlock(content, "image"), queued);
    if (name) this.#out.instructions("skill", name, body?.slice(body.indexOf("\n") + 1));
  }

  assistant(message: JsonObject): void {
    const [out, state] = [this.#out, this.#state];
    const [model, provider, stop] = [message.model, message.provider, message.stopReason].map(asString);
    const billing = billingOf(message.usage);
    const { usage, longCacheWrite } = billing;
    this.settleFailure(false);
    state.ending = undefined;
    if (!out.running) out.startRun();
    if (stop === "error") {
      const words = asString(message.errorMessage) ?? "";
      out.failure(words);
      state.failure = { at: out.at, error: classifyProviderError(words), model, provider, ...billing };
      state.ending = "failed";
      return;
    }
    const isWhole = stop !== "aborted" && stop !== "deferred" && stop !== "pending";
    const text = contentText(message.content).trim();
    const calls = asArray(message.content)
      .map(asObject)
      .filter(({ type }) => type === "toolCall");
    if (isWhole || usage || text) {
      out.openEntry("ASSISTANT");
      out.attempt({
        id: asString(message.responseId),
        final: true,
        model,
        provider,
        ...billing,
        latencyMs: asNumber(message.durationMs),
        finishReason: asString(message.rawStopReason) ?? stop,
        cutOff: stop === "length",
        textLength: isWhole ? Buffer.byteLength(text) : undefined,
        toolCallCount: isWhole ? calls.length : undefined,
        cacheLifetimeMs: usage?.cache_write ? CACHE_LIFETIME_MS[longCacheWrite ? "long" : "short"] : undefined,
      });
    }
    if (text) out.assistantText(text);
    if (isWhole) for (const call of calls) this.#call(call, false);
    if (stop === "aborted") out.endRun("cancelled");
    else if (stop === "length" && calls.length === 0) state.ending = "completed";
    else if (isWhole && calls.length === 0) out.endRun("completed");
  }

  toolResult(message: JsonObject): void {
    const out = this.#out;
    out.joinEntry("TOOL_RESULTS");
    const nested = asArray(asObject(message.nestedCalls).calls).map(asObject);
    for (const one of nested) {
      const call = this.#call(one, true);
      const result = resultOf(asString(one.error) ?? "", one.status === "error", call);
      out.toolResult(call.id, one.status === "unfinished" ? { text: "", isError: false, outcome: "running" } : result);
    }
    const id = asString(message.toolCallId) ?? "";
    const [call, details] = [out.openCall(id), asObject(message.details)];
    const result = resultOf(contentText(message.content), message.isError === true, call);
    const isError = result.isError || nested.some(({ status }) => status === "error");
    const truncated = asObject(details.truncation).truncated === true;
    const changes = call?.action.type === "edit" ? recordedChange(call.action, hunksIn(details)) : undefined;
    out.toolResult(id, { ...result, isError, truncated, changes }, asString(message.toolName));
    if (result.outcome === "hook_blocked") out.hookRefusedCall();
    this.sideWork(message);
  }

  #call({ id, name, arguments: input }: JsonObject, nested: boolean): ReturnType<EventWriter["toolCall"]> {
    const tool = asString(name) ?? "unknown";
    return this.#out.toolCall(asString(id) ?? "", tool, input, actionOf(tool, asObject(input)), { nested });
  }
}
