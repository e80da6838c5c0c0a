import type { Waste } from "../core/cost.js";
import type { Environment } from "../core/environment.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Loss } from "../core/incident.js";
import type { LedgerRow } from "../core/ledger.js";
import { allTokens, noTokens, priceOf, priceOfMiss, takeFromPrompt } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { type RatesOf, ratesFor } from "../prices/rates.js";
import { Responses } from "../spend/responses.js";
import { getOrAdd } from "../util/collections.js";
import { type Occurrence, sessionOf } from "./occurrence.js";

/** A response, with the tokens that no loss has been charged for yet. */
interface Unspent {
  row: LedgerRow;
  rates: Tokens | undefined;
  left: Tokens;
}

/** What one occurrence has been charged so far. */
interface Account {
  one: Occurrence;
  loss: Loss;
  spender: DiagnosedSession;
  tokens: number;
  usd: number;
  lacksPrice: boolean;
}

/** Null for a copy of a response that another session has. */
type UnspentAt = (member: DiagnosedSession, response: number) => Unspent | null;

function unspentResponses(ratesOf: RatesOf): UnspentAt {
  const responses = new Responses();
  const byMember = new Map<DiagnosedSession, Map<number, Unspent | null>>();
  return (member, response) =>
    getOrAdd(
      getOrAdd(byMember, member, () => new Map()),
      response,
      () => {
        const row = responses.take(member, response);
        return row ? { row, rates: ratesOf(row), left: { ...row.usage } } : null;
      },
    );
}

/** `usd` is undefined if the model has no known price. */
function charge(account: Account, tokens: number, usd: number | undefined): void {
  account.tokens += tokens;
  account.usd += usd ?? 0;
  account.lacksPrice ||= usd === undefined && tokens > 0;
}

function chargeWhole(account: Account, unspentAt: UnspentAt): void {
  for (const [first, last] of account.loss.responses ?? [])
    for (let response = first; response <= last; response++) {
      const unspent = unspentAt(account.spender, response);
      if (!unspent) continue;
      charge(account, allTokens(unspent.left), unspent.rates && priceOf(unspent.left, unspent.rates));
      unspent.left = noTokens();
    }
}

function chargeRepaid(account: Account, unspentAt: UnspentAt): void {
  for (const [response, count] of account.loss.repaid ?? []) {
    const unspent = unspentAt(account.spender, response);
    if (!unspent) continue;
    const { row, rates, left } = unspent;
    const uncached = { ...left, cache_read: 0 };
    const tokens = allTokens(takeFromPrompt(uncached, count));
    unspent.left = { ...uncached, cache_read: left.cache_read };
    charge(account, tokens, rates && priceOfMiss(tokens, row.usage, rates));
  }
}

function chargeParts(account: Account, unspentAt: UnspentAt): void {
  const { loss, spender } = account;
  for (const [first, last, count] of loss.carried ?? [])
    for (let response = first; response <= last; response++) {
      const unspent = unspentAt(spender, response);
      if (!unspent) continue;
      const taken = takeFromPrompt(unspent.left, count);
      charge(account, allTokens(taken), unspent.rates && priceOf(taken, unspent.rates));
    }
  for (const [response, usage] of loss.offsets ?? []) {
    const unspent = unspentAt(spender, response);
    if (unspent) charge(account, -allTokens(usage), unspent.rates && -priceOf(usage, unspent.rates));
  }
}

const costsTokens = ({ responses, repaid, carried }: Loss): boolean =>
  (responses ?? repaid ?? carried ?? []).length > 0;

function wasteOf({ loss, spender, tokens, usd, lacksPrice }: Account): Waste {
  const { not_recorded } = spender.facts.coverage;
  const isMeasured = !not_recorded.includes("tokens") && costsTokens(loss);
  const isPriced = isMeasured && !lacksPrice;
  return {
    tokens: isMeasured ? Math.max(0, tokens) : null,
    wallMs: not_recorded.includes("timestamps") ? null : (loss.wallMs ?? null),
    usd: isPriced ? Math.max(0, usd) : null,
    priced_usd: isPriced ? undefined : Math.max(0, usd),
  };
}

/**
 * What each occurrence's loss cost. A token that two of them share goes to a loss of whole responses before one of
 * parts, and else to the earlier, so the costs can be added up.
 */
export async function priceLosses(
  occurrences: readonly Occurrence[],
  env: Environment,
  cache?: Cache,
): Promise<Map<Occurrence, Waste>> {
  const childrenOf = new Map<DiagnosedSession, Map<string, DiagnosedSession>>();
  const accounts = occurrences.flatMap((one): Account[] => {
    const [member, loss] = [sessionOf(one), one.incident?.loss];
    if (!member || !loss) return [];
    const byId = () => new Map(member.children.map((child) => [child.session.id, child]));
    const child = loss.of === undefined ? undefined : getOrAdd(childrenOf, member, byId).get(loss.of);
    return [{ one, loss, spender: child ?? member, tokens: 0, usd: 0, lacksPrice: false }];
  });
  const spenders = new Set(accounts.flatMap(({ spender, loss }) => (costsTokens(loss) ? spender : [])));
  const unspentAt = unspentResponses(await ratesFor(spenders, env, cache));
  cache?.save();
  for (const chargeOne of [chargeWhole, chargeRepaid, chargeParts])
    for (const account of accounts) chargeOne(account, unspentAt);
  return new Map(accounts.map((account) => [account.one, wasteOf(account)]));
}
