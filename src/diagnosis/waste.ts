import type { Waste } from "../core/cost.js";
import type { Environment } from "../core/environment.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Loss } from "../core/incident.js";
import type { LedgerRow } from "../core/ledger.js";
import { allTokens, noTokens, priceOf, priceOfMiss, takeFromPrompt } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import type { RatesOf } from "../prices/rates.js";
import { ratesFor } from "../prices/rates.js";
import { getOrAdd } from "../util/collections.js";
import type { Occurrence } from "./occurrence.js";
import { sessionOf } from "./occurrence.js";
import { Responses } from "./responses.js";

interface Charge {
  row: LedgerRow;
  tokens: number;
  price(rates: Tokens): number;
}

const chargeOf = (row: LedgerRow, usage: Tokens, sign = 1): Charge => ({
  row,
  tokens: sign * allTokens(usage),
  price: (rates) => sign * priceOf(usage, rates),
});

/** Hands out each token of each response once. */
class Unspent {
  readonly #responses = new Responses();
  readonly #left = new Map<DiagnosedSession, Map<number, { row?: LedgerRow; left: Tokens }>>();

  /** There is no row for a copy of a response that another session has. */
  at(member: DiagnosedSession, response: number): { row?: LedgerRow; left: Tokens } {
    return getOrAdd(
      getOrAdd(this.#left, member, () => new Map()),
      response,
      () => {
        const row = this.#responses.take(member, response);
        return { row, left: row ? { ...row.usage } : noTokens() };
      },
    );
  }

  whole(member: DiagnosedSession, response: number): Charge[] {
    const rest = this.at(member, response);
    const { row, left } = rest;
    rest.left = noTokens();
    return row && allTokens(left) > 0 ? [chargeOf(row, left)] : [];
  }

  /** Tokens that a cache should have served. */
  repaid(member: DiagnosedSession, response: number, count: number): Charge[] {
    const { row, left } = this.at(member, response);
    const { cache_read } = left;
    left.cache_read = 0;
    const tokens = allTokens(takeFromPrompt(left, count));
    left.cache_read = cache_read;
    return row && tokens > 0 ? [{ row, tokens, price: (rates) => priceOfMiss(tokens, row.usage, rates) }] : [];
  }

  carried(member: DiagnosedSession, response: number, count: number): Charge[] {
    const { row, left } = this.at(member, response);
    return row ? [chargeOf(row, takeFromPrompt(left, count))] : [];
  }
}

function wasteOf(loss: Loss, { facts }: DiagnosedSession, charges: readonly Charge[], ratesOf: RatesOf): Waste {
  const { not_recorded } = facts.coverage;
  const isMeasured =
    !not_recorded.includes("tokens") && (loss.responses ?? loss.repaid ?? loss.carried ?? []).length > 0;
  const prices = charges.map(({ row, price }) => {
    const rates = ratesOf(row);
    return rates ? price(rates) : Number.NaN;
  });
  const priced = Math.max(
    0,
    prices.reduce((sum, price) => sum + (price || 0), 0),
  );
  const isPriced = isMeasured && !prices.some(Number.isNaN);
  return {
    tokens: isMeasured
      ? Math.max(
          0,
          charges.reduce((sum, { tokens }) => sum + tokens, 0),
        )
      : null,
    wallMs: not_recorded.includes("timestamps") ? null : (loss.wallMs ?? null),
    usd: isPriced ? priced : null,
    priced_usd: isPriced ? undefined : priced,
  };
}

/** What each occurrence's loss cost. A token that two of them share goes to the earlier, so the costs can be added up. */
export async function priceLosses(
  occurrences: readonly Occurrence[],
  env: Environment,
  cache?: Cache,
): Promise<Map<Occurrence, Waste>> {
  const childrenOf = new Map<DiagnosedSession, Map<string, DiagnosedSession>>();
  const losses = occurrences.flatMap((one) => {
    const [member, loss] = [sessionOf(one), one.incident?.loss];
    if (!member || !loss) return [];
    const byId = () => new Map(member.children.map((child) => [child.session.id, child]));
    const child = loss.of === undefined ? undefined : getOrAdd(childrenOf, member, byId).get(loss.of);
    return { one, loss, spender: child ?? member, charges: [] as Charge[] };
  });
  const unspent = new Unspent();
  for (const { loss, spender, charges } of losses)
    for (const [first, last] of loss.responses ?? [])
      for (let response = first; response <= last; response++) charges.push(...unspent.whole(spender, response));
  for (const { loss, spender, charges } of losses)
    for (const [response, tokens] of loss.repaid ?? []) charges.push(...unspent.repaid(spender, response, tokens));
  for (const { loss, spender, charges } of losses) {
    for (const [first, last, tokens] of loss.carried ?? [])
      for (let response = first; response <= last; response++)
        charges.push(...unspent.carried(spender, response, tokens));
    for (const [response, usage] of loss.offsets ?? []) {
      const { row } = unspent.at(spender, response);
      if (row) charges.push(chargeOf(row, usage, -1));
    }
  }

  const spenders = new Set(losses.flatMap(({ spender, charges }) => (charges.length > 0 ? spender : [])));
  const ratesOf = await ratesFor(spenders, env, cache);
  cache?.save();
  return new Map(losses.map(({ one, loss, spender, charges }) => [one, wasteOf(loss, spender, charges, ratesOf)]));
}
