import type { Environment } from "../core/environment.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Waste } from "../core/finding.js";
import type { Loss } from "../core/incident.js";
import type { LedgerRow } from "../core/ledger.js";
import { allTokens, priceOf, priceOfMiss } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { ratesFor } from "../prices/rates.js";
import { getOrAdd } from "../util/collections.js";
import { Responses } from "./responses.js";

export interface Bill {
  member: DiagnosedSession;
  loss: Loss;
}

interface Charge {
  row: LedgerRow;
  /** Set if only these cached tokens were lost, and not the whole response. */
  repaid?: number;
}

function dollars({ row: { usage }, repaid }: Charge, rates: Tokens): number {
  return repaid === undefined ? priceOf(usage, rates) : priceOfMiss(repaid, usage, rates);
}

/** What each loss cost. A response that two of them share goes to the earlier, so the costs can be added up. */
export async function priceLosses(bills: readonly Bill[], env: Environment, cache?: Cache): Promise<Map<Bill, Waste>> {
  const responses = new Responses();
  const childrenById = new Map<DiagnosedSession, Map<string, DiagnosedSession>>();
  const spenderOf = ({ member, loss }: Bill): DiagnosedSession => {
    if (loss.of === undefined) return member;
    const children = getOrAdd(
      childrenById,
      member,
      () => new Map(member.children.map((child) => [child.session.id, child])),
    );
    return children.get(loss.of) ?? member;
  };
  const charges = new Map(bills.map((bill): [Bill, Charge[]] => [bill, []]));
  const charge = (bill: Bill, response: number, repaid?: number): void => {
    const row = responses.take(spenderOf(bill), response);
    if (row) charges.get(bill)?.push({ row, repaid });
  };
  for (const bill of bills) {
    for (const [first, last] of bill.loss.responses ?? [])
      for (let response = first; response <= last; response++) charge(bill, response);
  }
  for (const bill of bills) for (const [response, tokens] of bill.loss.repaid ?? []) charge(bill, response, tokens);

  const charged = bills.filter((bill) => charges.get(bill)?.length);
  const ratesOf = await ratesFor(new Set(charged.map(spenderOf)), env, cache);
  cache?.save();
  return new Map(
    [...charges].map(([bill, own]): [Bill, Waste] => {
      const { not_recorded } = spenderOf(bill).facts.coverage;
      const measured = !not_recorded.includes("tokens") && (bill.loss.responses ?? bill.loss.repaid ?? []).length > 0;
      const prices = own.map((one) => {
        const known = ratesOf(one.row);
        return known ? dollars(one, known) : Number.NaN;
      });
      const usd = prices.reduce((sum, price) => sum + price, 0);
      return [
        bill,
        {
          tokens: measured ? own.reduce((sum, { row, repaid }) => sum + (repaid ?? allTokens(row.usage)), 0) : null,
          wallMs: not_recorded.includes("timestamps") ? null : (bill.loss.wallMs ?? null),
          usd: measured && !Number.isNaN(usd) ? usd : null,
        },
      ];
    }),
  );
}
