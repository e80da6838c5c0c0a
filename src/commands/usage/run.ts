import type { Cost } from "../../core/cost.js";
import { roundedUsd } from "../../core/cost.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { Tokens } from "../../core/event.js";
import type { LedgerRow } from "../../core/ledger.js";
import type { Unreadable } from "../../core/session.js";
import { allTokens, promptTokens } from "../../core/tokens.js";
import { type TroubleRate, troubleRate } from "../../core/trouble-rate.js";
import { occurrencesIn } from "../../diagnosis/diagnose.js";
import { withoutSymptoms } from "../../diagnosis/findings.js";
import { ratesOfAll, responsesMadeBy } from "../../diagnosis/reading/billing.js";
import type { Scope, ScopeOptions } from "../../diagnosis/reading/scope.js";
import {
  type ReadingOptions,
  readScope,
  readScopeSpending,
  type ScopeReading,
} from "../../diagnosis/reading/sessions.js";
import { troubleRates } from "../../diagnosis/trouble-rates.js";
import { ownPricesPath, priceWarnings } from "../../prices/own-prices.js";
import type { RatesOf } from "../../prices/rates.js";
import { recordsTokens } from "../../spend/billed.js";
import { describeSource } from "../../spend/source-names.js";
import {
  type Billed,
  byKind,
  type CostByKind,
  GROUPINGS,
  type Grouping,
  type KeyOf,
  keysBy,
  sumOfCosts,
  sumOfRows,
  usageByCarried,
  usageByKey,
} from "../../spend/sums.js";
import { byText } from "../../util/collections.js";
import { allowancesIn, type RecordedAllowance, windowsAround } from "./windows.js";

export { GROUPINGS };

export interface UsageOptions extends ScopeOptions, ReadingOptions {
  by?: Grouping;
  limit?: number;
  /** Judges the sessions too, to count their troubles. A split by week always does. */
  troubles?: boolean;
}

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
  const windows = await windowsAround(billed, options, env);
  const { keyOf, whole } = windows;
  const allowances = allowancesIn(windows);
  const ratesOf = await ratesOfAll(whole, options, env);
  const wholeSums = usageByKey(keyOf, whole, ratesOf);
  return rowsIn(usageByKey(keyOf, billed, ratesOf)).map((spent) => {
    const row = { ...spent, allowance: allowances.get(spent.key) ?? null };
    const sum = wholeSums.get(row.key);
    return sum && allTokens(sum.tokens) > allTokens(row.tokens) ? { ...row, whole_window: withCachedShare(sum) } : row;
  });
}

function totalRate(rates: Map<string, TroubleRate>): TroubleRate {
  const sum = (what: "turns" | "troubles"): number => [...rates.values()].reduce((all, rate) => all + rate[what], 0);
  return troubleRate(sum("turns"), sum("troubles"));
}

function unpricedModels(responses: readonly LedgerRow[], ratesOf: RatesOf): string[] {
  const names = responses
    .filter((row) => !ratesOf(row) && allTokens(row.usage) > 0)
    .map(({ service: { model = "(not recorded)", tier } }) => (tier ? `${model} (${tier})` : model));
  return [...new Set(names)].sort();
}

async function ratesBy(keyOf: KeyOf, { members, from, reading }: ScopeReading, billed: Billed, env: Environment) {
  const occurrences = withoutSymptoms(await occurrencesIn(members, reading.runbooks, env));
  return troubleRates(keyOf, { members, occurrences, billed, from });
}

export async function usage(env: Environment, given: UsageOptions): Promise<Usage> {
  const { by = "session", limit, troubles = by === "week", ...options } = given;
  const isCarried = by === "tool" || by === "source";
  if (troubles && (isCarried || by === "window"))
    throw new UsageError(`troubles are counted by session, project, day, week or model, and not by ${by}`);
  // A full reading takes several times as long.
  const full = troubles || isCarried ? await readScope(options, env) : undefined;
  const { members, scope, from, unreadable } = full ?? (await readScopeSpending(options, env));
  const billed = await responsesMadeBy(members, { ...options, from }, env);
  const ratesOf = await ratesOfAll(billed, options, env);
  const keyOf = isCarried || by === "window" ? undefined : keysBy(by, billed);
  const carried = isCarried && full ? usageByCarried(by, full.members, billed, ratesOf) : undefined;
  const sums = keyOf ? usageByKey(keyOf, billed, ratesOf) : carried;
  const responses = (): LedgerRow[] => [...billed.values()].flat();
  const total = keyOf && sums ? sumOfCosts(sums.values()) : sumOfRows(responses(), ratesOf);
  const all = sums ? rowsIn(sums) : await windowRows(billed, options, env);
  const rates = full && keyOf && (await ratesBy(keyOf, full, billed, env));
  const rows = all
    .sort(by === "day" || by === "week" || by === "window" ? latestFirst : costliestFirst)
    .slice(0, limit)
    .map((row) => ({
      ...row,
      ...(rates && (rates.get(row.key) ?? troubleRate())),
      ...(by === "source" && describeSource(row.key)),
    }));
  return {
    by,
    rows,
    kinds: by === "source" && carried ? rowsIn(byKind(carried)).sort(costliestFirst) : undefined,
    elided: all.length - rows.length,
    totals: { ...withCachedShare(total), ...(rates && totalRate(rates)) },
    scope,
    coverage: {
      sessions: members.length,
      sessions_without_tokens: members.length - members.filter(recordsTokens).length,
      unpriced_models: total.usd === null ? unpricedModels(responses(), ratesOf) : [],
      prices_file: ownPricesPath(env),
      unreadable,
    },
    warnings: await priceWarnings(env),
  };
}
