import type { Waste } from "../core/cost.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Loss } from "../core/incident.js";
import type { LedgerRow } from "../core/ledger.js";
import { allTokens, priceOf, priceOfMiss } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import type { RatesOf } from "../prices/rates.js";
import { ratesFor } from "../prices/rates.js";
import { getOrAdd } from "../util/collections.js";
import type { Occurrence } from "./occurrence.js";
import { sessionOf } from "./occurrence.js";
import { Responses } from "./responses.js";

interface Charge {
  row: LedgerRow;
  /** Set if only these cached tokens were lost, and not the whole response. */
  repaid?: number;
}

/** NaN if the model has no known price. */
function dollars({ row, repaid }: Charge, ratesOf: RatesOf): number {
  const rates = ratesOf(row);
  if (!rates) return Number.NaN;
  return repaid === undefined ? priceOf(row.usage, rates) : priceOfMiss(repaid, row.usage, rates);
}

function wasteOf(loss: Loss, { facts }: DiagnosedSession, charges: readonly Charge[], ratesOf: RatesOf): Waste {
  const { not_recorded } = facts.coverage;
  const isMeasured = !not_recorded.includes("tokens") && (loss.responses ?? loss.repaid ?? []).length > 0;
  const prices = charges.map((charge) => dollars(charge, ratesOf));
  const priced = prices.reduce((sum, price) => sum + (price || 0), 0);
  const isPriced = isMeasured && !prices.some(Number.isNaN);
  return {
    tokens: isMeasured ? charges.reduce((sum, { row, repaid }) => sum + (repaid ?? allTokens(row.usage)), 0) : null,
    wallMs: not_recorded.includes("timestamps") ? null : (loss.wallMs ?? null),
    usd: isPriced ? priced : null,
    priced_usd: isPriced ? undefined : priced,
  };
}

/** What each occurrence's loss cost. A response that two of them share goes to the earlier, so the costs can be added up. */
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
  const responses = new Responses();
  const charge = ({ spender, charges }: (typeof losses)[number], response: number, repaid?: number): void => {
    const row = responses.take(spender, response);
    if (row) charges.push({ row, repaid });
  };
  for (const lost of losses)
    for (const [first, last] of lost.loss.responses ?? [])
      for (let response = first; response <= last; response++) charge(lost, response);
  for (const lost of losses) for (const [response, tokens] of lost.loss.repaid ?? []) charge(lost, response, tokens);

  const spenders = new Set(losses.flatMap(({ spender, charges }) => (charges.length > 0 ? spender : [])));
  const ratesOf = await ratesFor(spenders, env, cache);
  cache?.save();
  return new Map(losses.map(({ one, loss, spender, charges }) => [one, wasteOf(loss, spender, charges, ratesOf)]));
}
