import type { Tokens } from "../core/event.js";
import type { Cache } from "../facts/cache.js";

/** Dollars for one token of each kind, at the provider's list price for a prompt of ordinary size. */
export type Rates = Tokens;

const SAMPLE = 1000;
/** A scan asks once for each family of sessions. */
const lookedUp = new Map<string, Rates | null>();

async function lookUp(model: string): Promise<Rates | null> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const rate = (usage: Record<string, number>): number => (calcPrice(usage, model)?.total_price ?? Number.NaN) / SAMPLE;
  try {
    const rates = {
      input: rate({ input_tokens: SAMPLE }),
      output: rate({ output_tokens: SAMPLE }),
      cache_read: rate({ input_tokens: SAMPLE, cache_read_tokens: SAMPLE }),
      cache_write: rate({ input_tokens: SAMPLE, cache_write_tokens: SAMPLE }),
    };
    return rates.output > 0 ? rates : null;
  } catch {
    return null;
  }
}

/** The rates of those models that have a known price. The price list is slow to load, so its answers are cached. */
export async function ratesOf(models: Iterable<string>, cache?: Cache): Promise<Map<string, Rates>> {
  const known = new Map<string, Rates>();
  for (const model of new Set(models)) {
    const cached = cache?.get(`price of ${model}`, "list");
    if (!cached && !lookedUp.has(model)) lookedUp.set(model, await lookUp(model));
    const rates: Rates | null = cached ? JSON.parse(cached) : lookedUp.get(model);
    if (!cached) cache?.set(`price of ${model}`, "list", JSON.stringify(rates));
    if (rates) known.set(model, rates);
  }
  return known;
}
