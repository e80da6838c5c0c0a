import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import { type LedgerRow, rowsOf } from "../core/ledger.js";
import { addTokens, allTokens, noTokens, priceOf } from "../core/tokens.js";
import { rootOf } from "../sessions/relatives.js";
import { workspaceOf } from "../sessions/workspace.js";
import { getOrAdd } from "../util/collections.js";
import { HOUR_MS, isoTime } from "../util/format.js";
import { chargeCarried, PROMPTS } from "./carried.js";
import type { RatesOf } from "./prices.js";

export const GROUPINGS = ["session", "project", "day", "model", "window", "tool"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** The allowance of a subscription runs for this long from its first request. */
export const WINDOW_MS = 5 * HOUR_MS;
const UNKNOWN = "(not recorded)";
const KINDS = ["input", "output", "cache_read", "cache_write"] as const;

export interface Sum {
  tokens: Tokens;
  /** NaN once a response has no price. */
  usd: number;
  /** Of the responses that have a price. */
  pricedUsd: number;
}

export type Billed = ReadonlyMap<DiagnosedSession, readonly LedgerRow[]>;

export const noSum = (): Sum => ({ tokens: noTokens(), usd: 0, pricedUsd: 0 });

export function addToSum(sum: Sum, tokens: Tokens, rates: Tokens | undefined): void {
  const usd = rates ? priceOf(tokens, rates) : allTokens(tokens) > 0 ? Number.NaN : 0;
  addTokens(sum.tokens, tokens);
  sum.usd += usd;
  sum.pricedUsd += usd || 0;
}

function localDay(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${String(date.getMonth() + 1).padStart(2, "0")}-${String(date.getDate()).padStart(2, "0")}`;
}

/** Each agent has its own allowance. A window starts at the full hour before its first request. */
function windowsOf(billed: Billed): Map<LedgerRow, string> {
  const timed = [...billed].flatMap(([{ session }, rows]) =>
    rows.flatMap((row) => (row.time === null ? [] : { row, time: row.time, agent: session.runtime })),
  );
  const open = new Map<string, { end: number; key: string }>();
  const windows = new Map<LedgerRow, string>();
  for (const { row, time, agent } of timed.sort((a, b) => a.time - b.time)) {
    const start = time - (time % HOUR_MS);
    const known = open.get(agent);
    const window = known && time < known.end ? known : { end: start + WINDOW_MS, key: `${isoTime(start)} ${agent}` };
    open.set(agent, window);
    windows.set(row, window.key);
  }
  return windows;
}

function keysBy(
  by: Exclude<Grouping, "tool">,
  billed: Billed,
): (root: DiagnosedSession, row: LedgerRow) => string | undefined {
  if (by === "session") return (root) => root.session.ref;
  if (by === "project") return workspaceOf;
  if (by === "model") return (_, row) => row.model;
  if (by === "window") {
    const windows = windowsOf(billed);
    return (_, row) => windows.get(row);
  }
  // No time zone changes its day within a quarter of an hour.
  const days = new Map<number, string>();
  return (_, { time }) =>
    time === null ? undefined : getOrAdd(days, Math.floor(time / (HOUR_MS / 4)), () => localDay(time));
}

/** Shares of a response are fractions. Each is rounded, and what that leaves over goes to the prompts. */
function roundShares(sums: Map<string, Sum>): void {
  const rest = sums.get(PROMPTS);
  for (const kind of rest ? KINDS : []) {
    const exact = Math.round([...sums.values()].reduce((total, { tokens }) => total + tokens[kind], 0));
    for (const { tokens } of sums.values()) tokens[kind] = Math.max(0, Math.floor(tokens[kind] + 1e-6));
    if (rest) rest.tokens[kind] += exact - [...sums.values()].reduce((total, { tokens }) => total + tokens[kind], 0);
  }
}

/** Splits what was billed. A subagent's responses count for the session that it belongs to. */
export function usageBy(by: Grouping, billed: Billed, ratesOf: RatesOf): Map<string, Sum> {
  const sums = new Map<string, Sum>();
  if (by !== "tool") {
    const keyOf = keysBy(by, billed);
    for (const [member, rows] of billed) {
      const root = rootOf(member);
      for (const row of rows) addToSum(getOrAdd(sums, keyOf(root, row) ?? UNKNOWN, noSum), row.usage, ratesOf(row));
    }
    return sums;
  }
  for (const [{ facts }, rows] of billed) {
    // A response that is not billed here still shapes the context of those that are.
    const isWhole = rows.length === facts.profile.responses;
    const billedHere = new Set(isWhole ? [] : rows.map(({ response }) => response));
    chargeCarried(facts.profile.ledger, isWhole ? rows : rowsOf(facts.profile.ledger), (row) => {
      if (!isWhole && !billedHere.has(row.response)) return () => {};
      const rates = ratesOf(row);
      return (part, share) => addToSum(getOrAdd(sums, part, noSum), share, rates);
    });
  }
  roundShares(sums);
  return new Map([...sums].filter(([, { tokens }]) => allTokens(tokens) > 0));
}
