import type { Billing } from "../../core/event.js";
import { asCount, asNumber, type JsonObject } from "../../core/json.js";

/** The `usage` of a response, of a compaction or of an automatic review. Each has its own name for cached tokens. */
export function billingOf(usage: JsonObject): Billing {
  const counts = [usage.cache_read_tokens, usage.cached_tokens, usage.cached_input_tokens].map(asNumber);
  const cache_read = asCount(counts.find(Boolean));
  const logged = asCount(usage.input_tokens);
  // Meta counts cached tokens within the input. More of them than input shows a provider that counts them beside it.
  const input = cache_read > logged ? logged : logged - cache_read;
  return {
    usage: { input, output: asCount(usage.output_tokens), cache_read, cache_write: asCount(usage.cache_write_tokens) },
    cacheUnrecorded: counts.every((count) => count === undefined),
  };
}
