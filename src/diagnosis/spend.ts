import { ledgerRows } from "../core/ledger.js";
import { allTokens } from "../core/tokens.js";
import type { DiagnosedSession } from "./families.js";
import { priceOf, ratesOf } from "./prices.js";

export interface Spend {
  tokens: number;
  /** Null if a model has no known price. */
  usd: number | null;
}

/** What each session that records tokens spent. A copied response counts for the session that ended first. */
export async function spendOf(members: readonly DiagnosedSession[]): Promise<Map<DiagnosedSession, Spend>> {
  const rates = await ratesOf(members.flatMap(({ facts }) => facts.profile.ledger.models));
  const endOf = ({ facts }: DiagnosedSession): number => facts.profile.endedAt ?? 0;
  const spenders = new Map<string, DiagnosedSession>();
  const spends = new Map<DiagnosedSession, Spend>();
  for (const member of members.toSorted((a, b) => endOf(a) - endOf(b))) {
    if (member.facts.coverage.not_recorded.includes("tokens")) continue;
    let tokens = 0;
    let usd = 0;
    for (const { id, model, usage } of ledgerRows(member.facts.profile.ledger)) {
      const size = allTokens(usage);
      if (id !== "" && members.length > 1) {
        const key = `${id} ${size}`;
        if ((spenders.get(key) ?? member) !== member) continue;
        spenders.set(key, member);
      }
      const known = rates.get(model ?? "");
      tokens += size;
      if (size > 0) usd += known ? priceOf(usage, known) : Number.NaN;
    }
    spends.set(member, { tokens, usd: Number.isNaN(usd) ? null : Math.round(usd * 1e6) / 1e6 });
  }
  return spends;
}
