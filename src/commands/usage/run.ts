import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { Unreadable } from "../../core/session.js";
import { allTokens } from "../../core/tokens.js";
import type { TroubleRate } from "../../core/trouble-rate.js";
import type { Scope, ScopeOptions } from "../../diagnosis/reading/scope.js";
import type { ReadingOptions } from "../../diagnosis/reading/sessions.js";
import { ownPricesPath, priceWarnings } from "../../prices/own-prices.js";
import { recordsTokens } from "../../spend/billed.js";
import { GROUPINGS, type Grouping } from "../../spend/sums.js";
import { costliestFirst, latestFirst, type Row, type UsageCost, withCachedShare } from "./rows.js";
import { type Split, splitByCarried, splitByKey, splitByWindow, splitWithTroubles } from "./splits.js";

export { GROUPINGS };

export interface UsageOptions extends ScopeOptions, ReadingOptions {
  by?: Grouping;
  limit?: number;
  /** Judges the sessions too, to count their troubles. A split by week always does. */
  troubles?: boolean;
}

export interface Usage {
  by: Grouping;
  /** Days, weeks and windows from the latest, and the others from the costliest. */
  rows: Row[];
  /** By source: the rows of each kind added up, the costliest first. */
  kinds?: Row[];
  /** How many more rows `limit` left out. The totals include them. */
  elided: number;
  totals: UsageCost & Partial<TroubleRate>;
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

function split(by: Grouping, { troubles, ...options }: UsageOptions, env: Environment): Promise<Split> {
  if (by !== "tool" && by !== "source" && by !== "window")
    return (troubles || by === "week" ? splitWithTroubles : splitByKey)(by, options, env);
  if (troubles) throw new UsageError(`troubles are counted by session, project, day, week or model, and not by ${by}`);
  return by === "window" ? splitByWindow(options, env) : splitByCarried(by, options, env);
}

function unpricedModels({ billed, ratesOf }: Split): string[] {
  const names = [...billed.values()]
    .flatMap((rows) => rows.filter((row) => !ratesOf(row) && allTokens(row.usage) > 0))
    .map(({ service: { model = "(not recorded)", tier } }) => (tier ? `${model} (${tier})` : model));
  return [...new Set(names)].sort();
}

export async function usage(env: Environment, { by = "session", limit, ...options }: UsageOptions): Promise<Usage> {
  const spent = await split(by, options, env);
  const { members, scope, unreadable } = spent.read;
  const rows = spent.rows
    .sort(by === "day" || by === "week" || by === "window" ? latestFirst : costliestFirst)
    .slice(0, limit);
  return {
    by,
    rows,
    kinds: spent.kinds,
    elided: spent.rows.length - rows.length,
    totals: { ...withCachedShare(spent.total), ...spent.totalRate },
    scope,
    coverage: {
      sessions: members.length,
      sessions_without_tokens: members.length - members.filter(recordsTokens).length,
      unpriced_models: spent.total.usd === null ? unpricedModels(spent) : [],
      prices_file: ownPricesPath(env),
      unreadable,
    },
    warnings: await priceWarnings(env),
  };
}
