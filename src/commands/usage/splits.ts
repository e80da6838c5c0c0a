import type { Environment } from "../../core/environment.js";
import type { Member } from "../../core/facts.js";
import type { Unreadable } from "../../core/session.js";
import { allTokens } from "../../core/tokens.js";
import { type TroubleRate, troubleRate } from "../../core/trouble-rate.js";
import { occurrencesIn } from "../../diagnosis/diagnose.js";
import { withoutSymptoms } from "../../diagnosis/findings.js";
import { ratesOfAll, responsesMadeBy } from "../../diagnosis/reading/billing.js";
import type { ChosenScope, ScopeOptions } from "../../diagnosis/reading/scope.js";
import { type ReadingOptions, readScope, readScopeSpend } from "../../diagnosis/reading/sessions.js";
import { troubleRates } from "../../diagnosis/trouble-rates.js";
import type { RatesOf } from "../../prices/rates.js";
import { describeSource } from "../../spend/source-names.js";
import {
  type Billed,
  byKind,
  type CostByKind,
  type KeyGrouping,
  type KeyOf,
  keysBy,
  sumOfCosts,
  sumOfRows,
  usageByCarried,
  usageByKey,
} from "../../spend/sums.js";
import { costliestFirst, type Row, rowsIn, withCachedShare } from "./rows.js";
import { allowancesIn, windowsAround } from "./windows.js";

/** The ways to divide what a scope spent. Each reads no more of the logs than it needs. */

type Options = ScopeOptions & ReadingOptions;
type Read = ChosenScope<Member> & { unreadable: Unreadable[] };

interface Bill {
  read: Read;
  billed: Billed;
  ratesOf: RatesOf;
}

export interface Split extends Bill {
  rows: Row[];
  kinds?: Row[];
  total: CostByKind;
  totalRate?: TroubleRate;
}

async function billOf(read: Read, options: Options, env: Environment): Promise<Bill> {
  const billed = await responsesMadeBy(read.members, { ...options, from: read.from }, env);
  return { read, billed, ratesOf: await ratesOfAll(billed, options, env) };
}

function splitOf(by: KeyGrouping, bill: Bill): Split & { keyOf: KeyOf } {
  const keyOf = keysBy(by, bill.billed);
  const sums = usageByKey(keyOf, bill.billed, bill.ratesOf);
  return { ...bill, keyOf, rows: rowsIn(sums), total: sumOfCosts(sums.values()) };
}

export async function splitByKey(by: KeyGrouping, options: Options, env: Environment): Promise<Split> {
  return splitOf(by, await billOf(await readScopeSpend(options, env), options, env));
}

export async function splitWithTroubles(by: KeyGrouping, options: Options, env: Environment): Promise<Split> {
  const read = await readScope(options, env);
  const { members, from, reading } = read;
  const split = splitOf(by, await billOf(read, options, env));
  const { billed, keyOf, rows } = split;
  const occurrences = withoutSymptoms(await occurrencesIn(members, reading.runbooks, env));
  const rates = troubleRates(keyOf, { members, occurrences, billed, from });
  const sum = (what: "turns" | "troubles"): number => [...rates.values()].reduce((all, rate) => all + rate[what], 0);
  return {
    ...split,
    rows: rows.map((row) => ({ ...row, ...(rates.get(row.key) ?? troubleRate()) })),
    totalRate: troubleRate(sum("turns"), sum("troubles")),
  };
}

export async function splitByCarried(by: "tool" | "source", options: Options, env: Environment): Promise<Split> {
  const read = await readScope(options, env);
  const bill = await billOf(read, options, env);
  const sums = usageByCarried(by, read.members, bill.billed, bill.ratesOf);
  const split = { ...bill, rows: rowsIn(sums), total: sumOfRows([...bill.billed.values()].flat(), bill.ratesOf) };
  if (by === "tool") return split;
  const rows = split.rows.map((row) => ({ ...row, ...describeSource(row.key) }));
  return { ...split, rows, kinds: rowsIn(byKind(sums)).sort(costliestFirst) };
}

export async function splitByWindow(options: Options, env: Environment): Promise<Split> {
  const bill = await billOf(await readScopeSpend(options, env), options, env);
  const windows = await windowsAround(bill.billed, options, env);
  const { keyOf, whole } = windows;
  const allowances = allowancesIn(windows);
  const ratesOf = await ratesOfAll(whole, options, env);
  const [sums, wholeSums] = [usageByKey(keyOf, bill.billed, ratesOf), usageByKey(keyOf, whole, ratesOf)];
  const rows = rowsIn(sums).map((spent) => {
    const row = { ...spent, allowance: allowances.get(spent.key) ?? null };
    const sum = wholeSums.get(row.key);
    return sum && allTokens(sum.tokens) > allTokens(row.tokens) ? { ...row, whole_window: withCachedShare(sum) } : row;
  });
  return { ...bill, rows, total: sumOfCosts(sums.values()) };
}
