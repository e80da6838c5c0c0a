import { type Cost, roundedUsd } from "../../core/cost.js";
import type { Tokens } from "../../core/event.js";
import { allTokens, promptTokens } from "../../core/tokens.js";
import type { TroubleRate } from "../../core/trouble-rate.js";
import type { describeSource } from "../../spend/source-names.js";
import type { CostByKind } from "../../spend/sums.js";
import { byText } from "../../util/collections.js";
import type { RecordedAllowance } from "./windows.js";

export interface UsageCost extends Cost<Tokens> {
  /** The part of the prompts with cache counts that was read from a cache, from 0 to 1. Null if no prompt has any. */
  cached_share: number | null;
}

/** A row has a `TroubleRate` where troubles are counted, and its kind and basis if it is a source. */
export interface Row extends UsageCost, Partial<TroubleRate>, Partial<ReturnType<typeof describeSource>> {
  key: string;
  /** What the agent recorded of its limits in this window. Null if it recorded nothing. */
  allowance?: RecordedAllowance[] | null;
  /** All that the agent used in this window, where that is more than the scope holds. */
  whole_window?: UsageCost;
}

export function withCachedShare({ tokens, usd, priced_usd, cache_unrecorded_tokens }: CostByKind): UsageCost {
  const unrecorded = Math.min(tokens.input, Math.round(cache_unrecorded_tokens));
  const recorded = promptTokens(tokens) - unrecorded;
  return {
    tokens,
    usd: usd && roundedUsd(usd),
    priced_usd: usd === null ? roundedUsd(priced_usd) : undefined,
    cached_share: recorded > 0 ? Math.round((1e4 * tokens.cache_read) / recorded) / 1e4 : null,
    cache_unrecorded_tokens: unrecorded || undefined,
  };
}

export const latestFirst = (a: Row, b: Row): number => byText(({ key }: Row) => key)(b, a);
export const costliestFirst = (a: Row, b: Row): number =>
  (b.usd ?? b.priced_usd ?? 0) - (a.usd ?? a.priced_usd ?? 0) || allTokens(b.tokens) - allTokens(a.tokens);

export const rowsIn = (sums: Map<string, CostByKind>): Row[] =>
  [...sums].map(([key, sum]) => ({ key, ...withCachedShare(sum) }));
