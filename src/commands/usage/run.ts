import type { Environment } from "../../core/environment.js";
import type { Tokens } from "../../core/event.js";
import type { Unreadable } from "../../core/session.js";
import { allTokens } from "../../core/tokens.js";
import { type ReadingOptions, readScope } from "../../diagnosis/diagnose.js";
import { ownPricesPath } from "../../diagnosis/own-prices.js";
import { asUsd, ratesFor } from "../../diagnosis/prices.js";
import type { Scope, ScopeOptions } from "../../diagnosis/scope.js";
import { billedResponses, modelsOf, recordsTokens } from "../../diagnosis/spend.js";
import { addToSum, GROUPINGS, type Grouping, noSum, type Sum, usageBy } from "../../diagnosis/usage.js";
import { Cache } from "../../facts/cache.js";
import { byText } from "../../util/collections.js";

export { GROUPINGS };

export interface UsageOptions extends ScopeOptions, ReadingOptions {
  by?: Grouping;
  limit?: number;
}

export interface Amount {
  tokens: Tokens;
  /** Null if a part of it has no known price. */
  usd: number | null;
  /** Then, what the rest cost. */
  priced_usd?: number;
}

export interface Usage {
  by: Grouping;
  /** Days and windows from the latest, and the others from the costliest. */
  rows: (Amount & { key: string })[];
  /** How many more `limit` left out. They are in the totals. */
  elided: number;
  totals: Amount;
  scope: Scope;
  coverage: {
    sessions: number;
    /** Their logs record no tokens, so they are in no figure. */
    sessions_without_tokens: number;
    unpriced_models: string[];
    /** Where the user can give a price. */
    prices_file: string;
    unreadable: Unreadable[];
  };
}

function amountOf({ tokens, usd, pricedUsd }: Sum): Amount {
  return { tokens, usd: asUsd(usd), priced_usd: Number.isNaN(usd) ? (asUsd(pricedUsd) ?? 0) : undefined };
}

export async function usage(env: Environment, { by = "session", limit, ...options }: UsageOptions): Promise<Usage> {
  const { members, scope, from, unreadable } = await readScope(options, env);
  const cache = options.cache === false ? undefined : new Cache(env);
  const ratesOf = await ratesFor(modelsOf(members), env, cache);
  cache?.save();
  const billed = billedResponses(members, from);

  const total = noSum();
  const unpriced = new Set<string>();
  for (const rows of billed.values()) {
    for (const row of rows) {
      const rates = ratesOf(row);
      addToSum(total, row.usage, rates);
      if (!rates && allTokens(row.usage) > 0)
        unpriced.add(`${row.model ?? "(not recorded)"}${row.fast ? " (fast)" : ""}`);
    }
  }
  const sums = [...usageBy(by, billed, ratesOf)];
  if (by === "day" || by === "window") sums.sort(byText(([key]) => key)).reverse();
  else sums.sort(([, a], [, b]) => b.pricedUsd - a.pricedUsd || allTokens(b.tokens) - allTokens(a.tokens));
  const rows = sums.slice(0, limit).map(([key, sum]) => ({ key, ...amountOf(sum) }));
  return {
    by,
    rows,
    elided: sums.length - rows.length,
    totals: amountOf(total),
    scope,
    coverage: {
      sessions: members.length,
      sessions_without_tokens: members.length - members.filter(recordsTokens).length,
      unpriced_models: [...unpriced].sort(),
      prices_file: ownPricesPath(env),
      unreadable,
    },
  };
}
