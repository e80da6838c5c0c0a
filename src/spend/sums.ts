import type { Cost } from "../core/cost.js";
import { detailsOf } from "../core/details.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession, Member } from "../core/facts.js";
import { type LedgerRow, rowsOf, type Service } from "../core/ledger.js";
import { addTokens, allTokens, noTokens, priceOf } from "../core/tokens.js";
import { commonNames } from "../prices/model-names.js";
import type { RatesOf } from "../prices/rates.js";
import { projectsAmong } from "../sessions/projects.js";
import { rootOf } from "../sessions/relatives.js";
import { workspaceOf } from "../sessions/workspace.js";
import { getOrAdd, groupBy } from "../util/collections.js";
import { HOUR_MS } from "../util/format.js";
import { chargeCarried, type Origin } from "./carried.js";
import { describeSource, sourceKey, toolKey } from "./source-names.js";

export const GROUPINGS = ["session", "project", "day", "week", "model", "window", "tool", "source"] as const;
export type Grouping = (typeof GROUPINGS)[number];
/** The groupings in which a response belongs to one row, whatever the others did. */
export type KeyGrouping = Exclude<Grouping, "tool" | "source" | "window">;

/** The allowance of a subscription runs for this long from its first request. */
export const WINDOW_MS = 5 * HOUR_MS;
export const UNKNOWN = "(not recorded)";
const KINDS = ["input", "output", "cache_read", "cache_write"] as const;

/** A cost that is being added up. */
export type CostByKind = Required<Cost<Tokens>>;

export type Billed = ReadonlyMap<Member, readonly LedgerRow[]>;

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

/** The Monday on which the local week starts. */
function localWeek(time: number): string {
  const date = new Date(time);
  return localDay(date.setDate(date.getDate() - ((date.getDay() + 6) % 7)));
}

/** The row that a response belongs in. `root` is its session, or the session that its subagent belongs to. */
export type KeyOf = (root: Member, row: Pick<LedgerRow, "time" | "service">) => string | undefined;

function modelKeys(billed: Billed): KeyOf {
  const services = new Set<Service>();
  for (const rows of billed.values()) for (const { service } of rows) services.add(service);
  const names = commonNames([...services].flatMap(({ model }) => model ?? []));
  return (_, { service }) => names.get(service.model ?? "");
}

function projectKeys(billed: Billed): KeyOf {
  const projectOf = projectsAmong(billed.keys());
  return (root) => {
    const workspace = workspaceOf(root);
    return workspace && projectOf(workspace);
  };
}

export function keysBy(by: KeyGrouping, billed: Billed): KeyOf {
  if (by === "session") return (root) => root.session.ref;
  if (by === "project") return projectKeys(billed);
  if (by === "model") return modelKeys(billed);
  // No time zone changes its day within a quarter of an hour.
  const dayOf = by === "week" ? localWeek : localDay;
  const days = new Map<number, string>();
  return (_, { time }) =>
    time === null ? undefined : getOrAdd(days, Math.floor(time / (HOUR_MS / 4)), () => dayOf(time));
}

/** Shares of a response are fractions. Each is rounded with what the ones before it left over, so that they add up. */
function roundShares(sums: Map<string, CostByKind>): void {
  for (const kind of KINDS) {
    let [exact, given] = [0, 0];
    for (const { tokens } of sums.values()) {
      exact += tokens[kind];
      tokens[kind] = Math.max(0, Math.round(exact) - given);
      given += tokens[kind];
    }
  }
}

/** A subagent's responses count for the session that it belongs to. */
export function usageByKey(keyOf: KeyOf, billed: Billed, ratesOf: RatesOf): Map<string, CostByKind> {
  const sums = new Map<string, CostByKind>();
  for (const [member, rows] of billed) {
    const root = rootOf(member);
    for (const row of rows) addToSum(getOrAdd(sums, keyOf(root, row) ?? UNKNOWN, noCost), row, ratesOf(row));
  }
  return sums;
}

export function sumOfCosts(parts: Iterable<CostByKind>): CostByKind {
  const sum = noCost();
  for (const part of parts) {
    addTokens(sum.tokens, part.tokens);
    sum.priced_usd += part.priced_usd;
    sum.usd = sum.usd === null || part.usd === null ? null : sum.priced_usd;
    sum.cache_unrecorded_tokens += part.cache_unrecorded_tokens;
  }
  return sum;
}

/** Adds up the rows of a split by source by their kind. */
export function byKind(sources: ReadonlyMap<string, CostByKind>): Map<string, CostByKind> {
  const kinds = groupBy([...sources], ([key]) => describeSource(key).kind);
  return new Map([...kinds].map(([kind, rows]) => [kind, sumOfCosts(rows.map(([, cost]) => cost))]));
}

/** Splits what these sessions were billed by what their prompts carried. */
export function usageByCarried(
  by: "tool" | "source",
  members: readonly DiagnosedSession[],
  billed: Billed,
  ratesOf: RatesOf,
): Map<string, CostByKind> {
  const keyOf = by === "tool" ? toolKey : sourceKey;
  const sums = new Map<string, CostByKind>();
  const sumsByOrigin = new Map<Origin, CostByKind>();
  const sumOf = (origin: Origin): CostByKind =>
    sumsByOrigin.get(origin) ?? getOrAdd(sumsByOrigin, origin, () => getOrAdd(sums, keyOf(origin), noCost));
  for (const member of members) {
    const [{ facts }, rows] = [member, billed.get(member)];
    if (!rows) continue;
    // A response that is not billed here still shapes the context of those that are.
    const isWhole = rows.length === facts.profile.responses;
    const billedHere = new Set(isWhole ? [] : rows.map(({ response }) => response));
    chargeCarried(detailsOf(facts).carried, isWhole ? rows : rowsOf(facts.profile.ledger), (row) => {
      if (!isWhole && !billedHere.has(row.response)) return () => {};
      const rates = ratesOf(row);
      return (origin, share) => addToSum(sumOf(origin), row, rates, share);
    });
  }
  roundShares(sums);
  return new Map([...sums].filter(([, { tokens }]) => allTokens(tokens) > 0));
}
