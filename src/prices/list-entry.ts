import type { ConditionalPrice, ModelInfo, ModelPrice } from "@pydantic/genai-prices";
import type { Tier } from "../core/event.js";
import { DAY_MS } from "../util/format.js";
import { plainName } from "./model-names.js";
import type { Period, Price } from "./price.js";

/** The list's word for each tier. */
const SERVICE_TIERS: readonly (readonly [Tier, string])[] = [
  ["fast", "priority"],
  ["flex", "flex"],
];

/** The list has no rates for Claude's fast mode. These are Anthropic's multiples. */
const FAST_MULTIPLES: readonly (readonly [RegExp, number])[] = [
  [/opus-4-[67]\b/, 6],
  [/opus-(?:4-8|5)\b/, 2],
];

/** What Anthropic charges for a one-hour cache write against input. Most gateways' entries leave that rate out. */
const CLAUDE_LONG_WRITE_MULTIPLE = 2;

const timeOfDay = (clock: string): number => (Date.parse(`1970-01-02T${clock}`) + DAY_MS) % DAY_MS;

function stepsOf(prices: ModelPrice, isClaude: boolean): Period["steps"] {
  const rate = (kind: string, above: number): number | undefined => {
    const price = prices[`${kind}_mtok`];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => start <= above)?.price ?? price.base;
  };
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === "object" ? price.tiers.map(({ start }) => start) : [],
  );
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => {
      const input = rate("input", above) ?? 0;
      return {
        above,
        input,
        output: rate("output", above) ?? 0,
        cache_read: rate("cache_read", above),
        cache_write: rate("cache_write", above),
        cache_write_1h: rate("cache_write_1h", above) ?? (isClaude ? CLAUDE_LONG_WRITE_MULTIPLE * input : undefined),
      };
    });
}

function periodOf({ constraint, prices }: ConditionalPrice, isClaude: boolean): Period {
  const steps = stepsOf(prices, isClaude);
  if (!constraint) return { steps };
  if (constraint.type === "start_date") return { from: Date.parse(constraint.start_date), steps };
  return { hours: [timeOfDay(constraint.start_time), timeOfDay(constraint.end_time)], steps };
}

const inputRate = (period: Period | undefined): number => period?.steps[0]?.input ?? 0;

/** The price in one entry of the list. Undefined if the entry has no rate for tokens. */
export function priceInEntry({ id, prices, price_variants = [] }: ModelInfo): Price | undefined {
  const name = plainName(id);
  const isClaude = name.startsWith("claude");
  const standard = (Array.isArray(prices) ? prices : [{ prices }]).map((one) => periodOf(one, isClaude));
  if (!standard.some(({ steps }) => steps[0]?.output)) return undefined;
  const price: Price = {
    periods: [...standard],
    multiples: { fast: FAST_MULTIPLES.find(([pattern]) => pattern.test(name))?.[1] },
  };
  for (const [tier, word] of SERVICE_TIERS) {
    const variants = price_variants.filter(({ when }) => when.service_tier === word);
    // Among an entry's variants the first that holds counts.
    const periods = variants.map((one) => ({ ...periodOf(one, isClaude), tier })).reverse();
    price.periods.push(...periods);
    // A tier's rates start on the day that the list first checked them. Earlier, the tier was the same multiple.
    const [first] = periods;
    const then = standard.findLast(({ from = -Infinity }) => from <= (first?.from ?? Infinity));
    if (first && inputRate(then) > 0) price.multiples[tier] = inputRate(first) / inputRate(then);
  }
  return price;
}
