import type { RecordedCost } from "../../core/event.js";
import { asCount, asNumber, asObject, type JsonObject } from "../../core/json.js";

/** The running totals in a `cost-state` record or a headless `result`, subagents included. */
export function costsOf({ modelUsage, hasUnknownModelCost }: JsonObject): RecordedCost[] {
  return Object.entries(asObject(modelUsage)).map(([model, value]) => {
    const totals = asObject(value);
    const usage = {
      input: asCount(totals.inputTokens),
      output: asCount(totals.outputTokens),
      cache_read: asCount(totals.cacheReadInputTokens),
      cache_write: asCount(totals.cacheCreationInputTokens),
    };
    // For a model that it does not know, Claude Code charges another model's rates.
    const isGuess = hasUnknownModelCost === true || !model.includes("claude");
    return { model, usage, usd: isGuess ? 0 : (asNumber(totals.costUSD) ?? 0) };
  });
}
