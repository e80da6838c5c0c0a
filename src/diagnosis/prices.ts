import type { Environment } from "../core/environment.js";
import type { Tokens } from "../core/event.js";
import { own } from "../core/json.js";
import type { LedgerRow } from "../core/ledger.js";
import { promptTokens } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { type ListedRates, ownPrices } from "./own-prices.js";

interface Price {
  /** Dollars for a million tokens. The first is for any prompt, and each other for prompts longer than its `above`. */
  tiers: (ListedRates & { above: number })[];
  /** What fast mode multiplies them by, if that is known. */
  fast?: number;
}

/** The price list has no fast rates. These are the providers' multiples. */
const FAST_MULTIPLES: readonly (readonly [RegExp, number])[] = [
  [/opus-4[.-][67]\b/, 6],
  [/opus-(?:4[.-]8|5)\b/, 2],
];

/** A scan asks once for each family of sessions. */
const lookedUp = new Map<string, Price | null>();

async function lookUp(model: string): Promise<Price | null> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed: Record<string, unknown> = { ...calcPrice({ input_tokens: 1 }, model)?.model_price };
  type Listed = number | { base: number; tiers: { start: number; price: number }[] } | undefined;
  const rate = (key: string, above: number): number | undefined => {
    const price = own(listed, `${key}_mtok`) as Listed;
    return typeof price === "object"
      ? (price.tiers.findLast(({ start }) => start <= above)?.price ?? price.base)
      : price;
  };
  const starts = (Object.values(listed) as Listed[]).flatMap((price) =>
    typeof price === "object" ? price.tiers.map(({ start }) => start) : [],
  );
  const tiers = [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => ({
      above,
      input: rate("input", above) ?? 0,
      output: rate("output", above) ?? 0,
      cache_read: rate("cache_read", above),
      cache_write: rate("cache_write", above),
      cache_write_1h: rate("cache_write_1h", above),
    }));
  return tiers[0]?.output ? { tiers, fast: FAST_MULTIPLES.find(([name]) => name.test(model))?.[1] } : null;
}

/** The price list is slow to load, so its answers are cached. */
async function listedPrice(model: string, cache: Cache | undefined): Promise<Price | null> {
  const cached = cache?.get(`price of ${model}`, "list");
  if (cached) return JSON.parse(cached);
  const price = lookedUp.get(model) ?? (await lookUp(model).catch(() => null));
  lookedUp.set(model, price);
  cache?.set(`price of ${model}`, "list", JSON.stringify(price));
  return price;
}

/** The dollars that one token of each kind cost in a response. Undefined if that is not known. */
export type RatesOf = (row: LedgerRow) => Tokens | undefined;

/** The user's own prices, and else the providers' list prices. */
export async function ratesFor(models: Iterable<string>, env: Environment, cache?: Cache): Promise<RatesOf> {
  const overrides = await ownPrices(env);
  const prices = new Map<string | undefined, Price | null>();
  for (const model of new Set(models)) {
    const rates = overrides.get(model);
    prices.set(model, rates ? { tiers: [{ ...rates, above: 0 }], fast: rates.fast } : await listedPrice(model, cache));
  }
  return ({ model, usage, longCacheWrite, fast }) => {
    const price = prices.get(model);
    const prompt = promptTokens(usage);
    const tier = price?.tiers.findLast(({ above }) => above === 0 || prompt > above);
    const multiple = fast ? price?.fast : 1;
    if (!tier || multiple === undefined) return undefined;
    const { input, output, cache_read = input, cache_write = input, cache_write_1h = cache_write } = tier;
    const longShare = longCacheWrite > 0 ? Math.min(1, longCacheWrite / usage.cache_write) : 0;
    const each = multiple / 1e6;
    const write = cache_write + longShare * (cache_write_1h - cache_write);
    return { input: input * each, output: output * each, cache_read: cache_read * each, cache_write: write * each };
  };
}

/** Rounds away what only floating point has added. NaN stands for a price that is not known. */
export const asUsd = (usd: number): number | null => (Number.isNaN(usd) ? null : Math.round(usd * 1e6) / 1e6);
