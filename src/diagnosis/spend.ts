import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import { addTokens, allTokens, noTokens, priceOf } from "../core/tokens.js";
import { ratesOf } from "./prices.js";
import { Responses, sessionsWithCopies } from "./responses.js";

export interface Spend {
  tokens: number;
  /** Null if a model has no known price. */
  usd: number | null;
}

const recordsTokens = ({ facts }: DiagnosedSession): boolean => !facts.coverage.not_recorded.includes("tokens");

/** A copied response counts for the session that ended first. */
const oldestFirst = (members: Iterable<DiagnosedSession>): DiagnosedSession[] =>
  [...members].sort((a, b) => (a.facts.profile.endedAt ?? 0) - (b.facts.profile.endedAt ?? 0));

/** The tokens of all these sessions. Null if none of them records any. */
export function totalTokens(members: readonly DiagnosedSession[]): Tokens | null {
  if (!members.some(recordsTokens)) return null;
  const total = noTokens();
  const sharing = sessionsWithCopies(members);
  for (const member of members) if (!sharing.has(member)) addTokens(total, member.facts.profile.tokens);
  const responses = new Responses();
  for (const member of oldestFirst(sharing)) for (const { usage } of responses.takeAll(member)) addTokens(total, usage);
  return total;
}

/** What each session that records tokens spent. */
export async function spendOf(members: readonly DiagnosedSession[]): Promise<Map<DiagnosedSession, Spend>> {
  const rates = await ratesOf(members.flatMap(({ facts }) => facts.profile.ledger.models));
  const responses = new Responses();
  const spends = new Map<DiagnosedSession, Spend>();
  for (const member of oldestFirst(members.filter(recordsTokens))) {
    let tokens = 0;
    let usd = 0;
    for (const { model, usage } of responses.takeAll(member)) {
      const size = allTokens(usage);
      const known = rates.get(model ?? "");
      tokens += size;
      if (size > 0) usd += known ? priceOf(usage, known) : Number.NaN;
    }
    spends.set(member, { tokens, usd: Number.isNaN(usd) ? null : Math.round(usd * 1e6) / 1e6 });
  }
  return spends;
}
