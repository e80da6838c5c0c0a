import type { Tier, Tokens } from "../../core/event.js";
import { asCount, asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { newRecent, type Recent, remember, remembers } from "../../util/recent.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";

const REMEMBERED_RESPONSES = 5000;
/** A larger number is no time in seconds. */
const LATEST_SECOND = 1e11;

/** By `service_tier`. Fast mode was first called `fast`. */
const TIERS = new Map<unknown, Tier>([
  ["priority", "fast"],
  ["fast", "fast"],
  ["flex", "flex"],
]);

export function tokensOf(usage: JsonObject): Tokens {
  const cache_read = asCount(usage.cached_input_tokens);
  const cache_write = asCount(usage.cache_write_input_tokens);
  const input = Math.max(0, asCount(usage.input_tokens) - cache_read - cache_write);
  return { input, output: asCount(usage.output_tokens), cache_read, cache_write };
}

export interface UsageState {
  model: string | undefined;
  provider: string | undefined;
  tier?: Tier;
  /** What the response that is still arriving has held. */
  textLength: number;
  toolCallCount: number;
  counted: Recent<string, true>;
  hasUsageRecords: boolean;
  /** The last `token_count` followed no content. That shows an empty response only if the turn ends on it. */
  lacksContent?: boolean;
  /** When the latest response was counted, unless a result has come since. */
  countedAt?: number | null;
}

export function newUsageState(): UsageState {
  return {
    model: undefined,
    provider: undefined,
    textLength: 0,
    toolCallCount: 0,
    counted: newRecent(REMEMBERED_RESPONSES),
    hasUsageRecords: false,
  };
}

/** Model attempts, from whichever usage records this version writes. */
export class Usage {
  readonly #out: EventWriter;
  readonly #state: UsageState;

  constructor(state: UsageState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
  }

  /** A thread's settings are logged whole whenever they change, and hold from then on. */
  applySettings({ model_provider_id, service_tier }: JsonObject): void {
    this.#state.provider = asString(model_provider_id) ?? this.#state.provider;
    this.#state.tier = TIERS.get(service_tier);
  }

  usageRecord(payload: JsonObject): void {
    this.#state.hasUsageRecords = true;
    const id = asString(payload.response_id);
    if (id === undefined || this.#isNew(id)) this.#respond(id, asObject(payload.usage), asString(payload.model));
  }

  /** The only usage in older logs, where the same running totals are written more than once. */
  tokenCount(payload: JsonObject, inherited: boolean): void {
    const { total_token_usage: total, last_token_usage: last } = asObject(payload.info);
    if (this.#state.hasUsageRecords || !isObject(total) || !isObject(last)) return;
    const totals = [total.input_tokens, total.cached_input_tokens, total.output_tokens].map(asCount).join("/");
    const spent = asCount(last.input_tokens) + asCount(last.output_tokens) > 0;
    if (this.#isNew(totals) && spent && !inherited) this.#respond(undefined, last, undefined);
  }

  /** The subscription's limits, which come with each `token_count`. */
  rateLimits({ limit_id, primary, secondary }: JsonObject): void {
    for (const { used_percent, window_minutes, resets_at } of [primary, secondary].map(asObject)) {
      const [usedPercent, windowMinutes, second] = [used_percent, window_minutes, resets_at].map(asNumber);
      if (usedPercent === undefined || windowMinutes === undefined) continue;
      const resetsAt = second !== undefined && second > 0 && second < LATEST_SECOND ? second * 1000 : null;
      this.#out.report({ kind: "allowance", limit: asString(limit_id), windowMinutes, usedPercent, resetsAt });
    }
  }

  /** A failure as `{message, codex_error_info}`; the second is a word, or an object with one key. */
  failure(error: JsonObject, final: boolean): void {
    const info = error.codex_error_info;
    const [code, detail] = Object.entries(asObject(info))[0] ?? [asString(info) ?? "", undefined];
    const words = `${asString(error.message) ?? ""}\n${code}`;
    const status = asNumber(asObject(detail).http_status_code);
    this.#out.attempt({
      final,
      model: this.#state.model,
      provider: this.#state.provider,
      error: classifyProviderError(words, status),
    });
  }

  #isNew(key: string): boolean {
    if (remembers(this.#state.counted, key)) return false;
    remember(this.#state.counted, key, true);
    return true;
  }

  #respond(id: string | undefined, usage: JsonObject, model = this.#state.model): void {
    const { provider, tier, textLength, toolCallCount } = this.#state;
    this.#state.lacksContent = !this.#state.hasUsageRecords && textLength + toolCallCount === 0;
    const content = this.#state.lacksContent ? undefined : { textLength, toolCallCount };
    const cacheUnrecorded = asNumber(usage.cached_input_tokens) === undefined;
    this.#out.attempt({ id, final: true, model, provider, tier, usage: tokensOf(usage), cacheUnrecorded, ...content });
    this.#state.textLength = this.#state.toolCallCount = 0;
    this.#state.countedAt = this.#out.state.time;
  }
}
