import type { Tier, Tokens } from "../core/event.js";
import type { LedgerRow } from "../core/ledger.js";
import { promptTokens } from "../core/tokens.js";
import { DAY_MS } from "../util/format.js";

/** Dollars for a million tokens. A cache rate that is left out is that of input, and for an hour that of a write. */
export interface Rates {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
  cache_write_1h?: number;
}

/** Rates, and the responses that they hold for. */
export interface Period {
  /** Only from this time on. */
  from?: number;
  /** Only between these milliseconds of each day in UTC. The end may lie before the start. */
  hours?: [start: number, end: number];
  /** Only at this tier. */
  tier?: Tier;
  /** The first is for any prompt, and each other for prompts longer than its `above`. */
  steps: (Rates & { above: number })[];
}

/** All that one model has cost at one provider. Plain data, so that it can be cached. */
export interface Price {
  /** Of those that hold for a response, the last counts. */
  periods: Period[];
  /** What a tier multiplies the standard rates by, at a time for which it has no period of its own. */
  multiples: Partial<Record<Tier, number>>;
}

function holds({ from = -Infinity, hours }: Period, time: number): boolean {
  if (!hours || time < from) return time >= from;
  const [start, end] = hours;
  const clock = time % DAY_MS;
  return start <= end ? clock >= start && clock < end : clock >= start || clock < end;
}

/** The dollars that one token of each kind cost in a response. Undefined at a tier that has no known price. */
export function ratesAt(
  { periods, multiples }: Price,
  row: Pick<LedgerRow, "service" | "usage" | "longCacheWrite" | "isSum">,
  time: number,
): Tokens | undefined {
  const { service, usage, longCacheWrite, isSum } = row;
  const period = periods.findLast((one) => (!one.tier || one.tier === service.tier) && holds(one, time));
  const multiple = service.tier && !period?.tier ? multiples[service.tier] : 1;
  const prompt = isSum ? 0 : promptTokens(usage);
  const step = period?.steps.findLast(({ above }) => above === 0 || prompt > above);
  if (!step || multiple === undefined) return undefined;
  const { input, output, cache_read = input, cache_write = input, cache_write_1h = cache_write } = step;
  const longShare = longCacheWrite > 0 ? Math.min(1, longCacheWrite / usage.cache_write) : 0;
  const write = cache_write + longShare * (cache_write_1h - cache_write);
  const each = multiple / 1e6;
  return { input: input * each, output: output * each, cache_read: cache_read * each, cache_write: write * each };
}
