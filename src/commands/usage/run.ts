import type { Cost } from "../../core/cost.js";
import { roundedUsd } from "../../core/cost.js";
import type { Environment } from "../../core/environment.js";
import type { Tokens } from "../../core/event.js";
import type { LedgerRow } from "../../core/ledger.js";
import type { Unreadable } from "../../core/session.js";
import { allTokens, promptTokens } from "../../core/tokens.js";
import { ratesOfAll, responsesMadeBy } from "../../diagnosis/billed.js";
import { type ReadingOptions, readScope } from "../../diagnosis/diagnose.js";
import type { Scope, ScopeOptions } from "../../diagnosis/scope.js";
import { recordsTokens } from "../../diagnosis/spend.js";
import {
  type Billed,
  type CostByKind,
  GROUPINGS,
  type Grouping,
  sumOfRows,
  usageBy,
  usageByKey,
} from "../../diagnosis/usage.js";
import { windowsAround } from "../../diagnosis/windows.js";
import { ownPricesPath, priceWarnings } from "../../prices/own-prices.js";
import type { RatesOf } from "../../prices/rates.js";
import { byText } from "../../util/collections.js";

export { GROUPINGS };

export interface UsageOptions extends ScopeOptions, ReadingOptions {
  by?: Grouping;
  limit?: number;
}

export interface UsageCost extends Cost<Tokens> {
  /** The part of the prompts with cache counts that was read from a cache, from 0 to 1. Null if no prompt has any. */
  cached_share: number | null;
}

interface Row extends UsageCost {
  key: string;
  /** All that the agent used in this window, where that is more than the scope holds. */
  whole_window?: UsageCost;
}

export interface Usage {
  by: Grouping;
  /** Days and windows from the latest, and the others from the costliest. */
  rows: Row[];
  /** How many more rows `limit` left out. The totals include them. */
  elided: number;
  totals: UsageCost;
  scope: Scope;
  coverage: {
    sessions: number;
    /** Sessions whose logs record no tokens, and so are in no figure. */
    sessions_without_tokens: number;
    unpriced_models: string[];
    /** Where the user can give a price. */
    prices_file: string;
    unreadable: Unreadable[];
  };
  warnings?: string[];
}

function withCachedShare({ tokens, usd, priced_usd, cache_unrecorded_tokens }: CostByKind): UsageCost {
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

const latestFirst = (a: Row, b: Row): number => byText(({ key }: Row) => key)(b, a);
const costliestFirst = (a: Row, b: Row): number =>
  (b.usd ?? b.priced_usd ?? 0) - (a.usd ?? a.priced_usd ?? 0) || allTokens(b.tokens) - allTokens(a.tokens);

const rowsIn = (sums: Map<string, CostByKind>): Row[] =>
  [...sums].map(([key, sum]) => ({ key, ...withCachedShare(sum) }));

async function windowRows(billed: Billed, options: ReadingOptions, env: Environment): Promise<Row[]> {
  const { keyOf, whole } = await windowsAround(billed, options, env);
  const ratesOf = await ratesOfAll(whole, options, env);
  const wholeSums = usageByKey(keyOf, whole, ratesOf);
  return rowsIn(usageByKey(keyOf, billed, ratesOf)).map((row) => {
    const sum = wholeSums.get(row.key);
    return sum && allTokens(sum.tokens) > allTokens(row.tokens) ? { ...row, whole_window: withCachedShare(sum) } : row;
  });
}

function unpricedModels(responses: readonly LedgerRow[], ratesOf: RatesOf): string[] {
  const names = responses
    .filter((row) => !ratesOf(row) && allTokens(row.usage) > 0)
    .map(({ service: { model = "(not recorded)", tier } }) => (tier ? `${model} (${tier})` : model));
  return [...new Set(names)].sort();
}

export async function usage(env: Environment, { by = "session", limit, ...options }: UsageOptions): Promise<Usage> {
  const { members, scope, from, unreadable } = await readScope(options, env);
  const billed = await responsesMadeBy(members, { ...options, from }, env);
  const ratesOf = await ratesOfAll(billed, options, env);
  const responses = [...billed.values()].flat();
  const total = sumOfRows(responses, ratesOf);
  const all = by === "window" ? await windowRows(billed, options, env) : rowsIn(usageBy(by, billed, ratesOf));
  const rows = all.sort(by === "day" || by === "window" ? latestFirst : costliestFirst).slice(0, limit);
  return {
    by,
    rows,
    elided: all.length - rows.length,
    totals: withCachedShare(total),
    scope,
    coverage: {
      sessions: members.length,
      sessions_without_tokens: members.length - members.filter(recordsTokens).length,
      unpriced_models: total.usd === null ? unpricedModels(responses, ratesOf) : [],
      prices_file: ownPricesPath(env),
      unreadable,
    },
    warnings: await priceWarnings(env),
  };
}
