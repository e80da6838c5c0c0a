import type { Environment } from "../core/environment.js";
import type { RecordedCost, Tokens } from "../core/event.js";
import type { Member } from "../core/facts.js";
import type { LedgerRow, Service } from "../core/ledger.js";
import { priceOf, RELATIVE_PRICE } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { type Listed, listedPrice } from "./list.js";
import { isSameModel } from "./model-names.js";
import { type OwnPrice, ownPrices } from "./own-prices.js";
import { type Price, ratesAt } from "./price.js";

/** The dollars that one token of each kind cost in a response. Undefined if that is not known. */
export type RatesOf = (row: LedgerRow) => Tokens | undefined;

/** Rates at which these tokens cost this much. The kinds of token stand to each other as is usual. */
function ratesBehind(usd: number, usage: Tokens): Tokens | undefined {
  const scale = usd / priceOf(usage, RELATIVE_PRICE);
  if (!(scale > 0 && scale < Infinity)) return undefined;
  const { input, output, cache_read, cache_write } = RELATIVE_PRICE;
  return {
    input: input * scale,
    output: output * scale,
    cache_read: cache_read * scale,
    cache_write: cache_write * scale,
  };
}

/** The agent's running total for a model, which a subagent finds in its parent's log. */
function recordedTotal(member: Member | undefined, model: string): RecordedCost | undefined {
  if (!member) return undefined;
  const own = member.facts.profile.costs?.find((cost) => isSameModel(cost.model, model));
  return own ?? recordedTotal(member.parent, model);
}

/** A tier that the user has not priced multiplies their rates as it does the list's. */
function asPrice({ fast, ...rates }: OwnPrice, listed: Price | undefined): Price {
  const multiples = { ...listed?.multiples, fast: fast ?? listed?.multiples.fast };
  return { periods: [{ steps: [{ ...rates, above: 0 }] }], multiples };
}

function ratesIn(member: Member, { model }: Service, own: OwnPrice | undefined, listed: Listed): RatesOf {
  const price = own ? asPrice(own, listed.price) : listed.price;
  const byPrice: RatesOf = (row) => price && ratesAt(price, row, row.time ?? member.session.modifiedAt);
  if (own) return byPrice;
  const total = model === undefined ? undefined : recordedTotal(member, model);
  const byTotal = total && ratesBehind(total.usd, total.usage);
  if (listed.elsewhere) return (row) => ratesBehind(row.recordedUsd, row.usage) ?? byPrice(row) ?? byTotal;
  return (row) => byPrice(row) ?? ratesBehind(row.recordedUsd, row.usage) ?? byTotal;
}

/**
 * Prices the responses of these sessions, each at its own time, tier and provider: by the user's own price, else by the
 * list, else by the cost that the agent recorded. The clock plays no part.
 */
export async function ratesFor(members: Iterable<Member>, env: Environment, cache?: Cache): Promise<RatesOf> {
  const ownPrice = (await ownPrices(env)).of;
  const byService = new Map<Service, RatesOf>();
  for (const member of members) {
    for (const service of member.facts.profile.ledger.services) {
      const own = ownPrice(service.model ?? "");
      if (own !== null) byService.set(service, ratesIn(member, service, own, await listedPrice(service, cache)));
    }
  }
  return (row) => byService.get(row.service)?.(row);
}

/** The rates of a request that is yet to be made, by the user's own price or else by the list. */
export async function listRates(service: Service, usage: Tokens, env: Environment): Promise<Tokens | undefined> {
  const own = (await ownPrices(env)).of(service.model ?? "");
  if (own === null) return undefined;
  const listed = (await listedPrice(service, undefined)).price;
  const price = own ? asPrice(own, listed) : listed;
  return price && ratesAt(price, { service, usage, longCacheWrite: 0, isSum: true }, env.now);
}
