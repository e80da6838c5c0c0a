import type { Cost } from "../core/cost.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import { type LedgerRow, rowsOf, type Service } from "../core/ledger.js";
import { addTokens, allTokens, noTokens, priceOf } from "../core/tokens.js";
import { commonNames } from "../prices/model-names.js";
import type { RatesOf } from "../prices/rates.js";
import { rootOf } from "../sessions/relatives.js";
import { workspaceOf } from "../sessions/workspace.js";
import { getOrAdd } from "../util/collections.js";
import { HOUR_MS } from "../util/format.js";
import { chargeCarried, PROMPTS } from "./carried.js";

export const GROUPINGS = ["session", "project", "day", "model", "window", "tool"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** The allowance of a subscription runs for this long from its first request. */
export const WINDOW_MS = 5 * HOUR_MS;
const UNKNOWN = "(not recorded)";
const KINDS = ["input", "output", "cache_read", "cache_write"] as const;

/** A cost that is being added up. */
export type CostByKind = Required<Cost<Tokens>>;

export type Billed = ReadonlyMap<DiagnosedSession, readonly LedgerRow[]>;

const noCost = (): CostByKind => ({ tokens: noTokens(), usd: 0, priced_usd: 0, cache_unrecorded_tokens: 0 });

/** Adds a response, or a share of its tokens. */
function addToSum(sum: CostByKind, row: LedgerRow, rates: Tokens | undefined, tokens = row.usage): void {
  addTokens(sum.tokens, tokens);
  if (rates) sum.priced_usd += priceOf(tokens, rates);
  if (sum.usd !== null) sum.usd = rates || allTokens(tokens) === 0 ? sum.priced_usd : null;
  if (row.cacheUnrecorded) sum.cache_unrecorded_tokens += tokens.input;
}

export function sumOfRows(rows: readonly LedgerRow[], ratesOf: RatesOf): CostByKind {
  const sum = noCost();
  for (const row of rows) addToSum(sum, row, ratesOf(row));
  return sum;
}

function localDay(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${String(date.getMonth() + 1).padStart(2, "0")}-${String(date.getDate()).padStart(2, "0")}`;
}

/** The row that a response belongs in. `root` is its session, or the session that its subagent belongs to. */
export type KeyOf = (root: DiagnosedSession, row: LedgerRow) => string | undefined;

function modelKeys(billed: Billed): KeyOf {
  const services = new Set<Service>();
  for (const rows of billed.values()) for (const { service } of rows) services.add(service);
  const names = commonNames([...services].flatMap(({ model }) => model ?? []));
  return (_, { service }) => names.get(service.model ?? "");
}

function keysBy(by: Exclude<Grouping, "tool" | "window">, billed: Billed): KeyOf {
  if (by === "session") return (root) => root.session.ref;
  if (by === "project") return workspaceOf;
  if (by === "model") return modelKeys(billed);
  // No time zone changes its day within a quarter of an hour.
  const days = new Map<number, string>();
  return (_, { time }) =>
    time === null ? undefined : getOrAdd(days, Math.floor(time / (HOUR_MS / 4)), () => localDay(time));
}

/** Shares of a response are fractions. Each is rounded, and what that leaves over goes to the prompts. */
function roundShares(sums: Map<string, CostByKind>): void {
  const rest = sums.get(PROMPTS);
  for (const kind of rest ? KINDS : []) {
    const exact = Math.round([...sums.values()].reduce((total, { tokens }) => total + tokens[kind], 0));
    for (const { tokens } of sums.values()) tokens[kind] = Math.max(0, Math.floor(tokens[kind] + 1e-6));
    if (rest) rest.tokens[kind] += exact - [...sums.values()].reduce((total, { tokens }) => total + tokens[kind], 0);
  }
}

export function usageByKey(keyOf: KeyOf, billed: Billed, ratesOf: RatesOf): Map<string, CostByKind> {
  const sums = new Map<string, CostByKind>();
  for (const [member, rows] of billed) {
    const root = rootOf(member);
    for (const row of rows) addToSum(getOrAdd(sums, keyOf(root, row) ?? UNKNOWN, noCost), row, ratesOf(row));
  }
  return sums;
}

/** Splits what was billed. A subagent's responses count for the session that it belongs to. */
export function usageBy(by: Exclude<Grouping, "window">, billed: Billed, ratesOf: RatesOf): Map<string, CostByKind> {
  if (by !== "tool") return usageByKey(keysBy(by, billed), billed, ratesOf);
  const sums = new Map<string, CostByKind>();
  for (const [{ facts }, rows] of billed) {
    // A response that is not billed here still shapes the context of those that are.
    const isWhole = rows.length === facts.profile.responses;
    const billedHere = new Set(isWhole ? [] : rows.map(({ response }) => response));
    chargeCarried(facts.profile.ledger, isWhole ? rows : rowsOf(facts.profile.ledger), (row) => {
      if (!isWhole && !billedHere.has(row.response)) return () => {};
      const rates = ratesOf(row);
      return (part, share) => addToSum(getOrAdd(sums, part, noCost), row, rates, share);
    });
  }
  roundShares(sums);
  return new Map([...sums].filter(([, { tokens }]) => allTokens(tokens) > 0));
}
