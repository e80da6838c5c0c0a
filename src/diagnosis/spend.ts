import type { Environment } from "../core/environment.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { LedgerRow } from "../core/ledger.js";
import { addTokens, allTokens, noTokens } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { asUsd, ratesFor } from "./prices.js";
import { Responses, sessionsWithCopies } from "./responses.js";
import { addToSum, noSum } from "./usage.js";

export interface Spend {
  tokens: number;
  /** Null if a model has no known price. */
  usd: number | null;
}

export const recordsTokens = ({ facts }: DiagnosedSession): boolean => !facts.coverage.not_recorded.includes("tokens");

/** For each session that records tokens, its responses in a period. A copied one counts for the session that ended first. */
export function billedResponses(
  members: readonly DiagnosedSession[],
  from = -Infinity,
  to = Infinity,
): Map<DiagnosedSession, LedgerRow[]> {
  const endOf = ({ facts }: DiagnosedSession): number => facts.profile.endedAt ?? 0;
  const sharing = sessionsWithCopies(members);
  const responses = new Responses((member) => sharing.has(member));
  const oldestFirst = members.filter(recordsTokens).sort((a, b) => endOf(a) - endOf(b));
  const inPeriod = ({ time }: LedgerRow): boolean => time === null || (time >= from && time <= to);
  return new Map(oldestFirst.map((member) => [member, responses.takeAll(member).filter(inPeriod)]));
}

/** The tokens of all these sessions. Null if none of them records any. */
export function totalTokens(members: readonly DiagnosedSession[]): Tokens | null {
  if (!members.some(recordsTokens)) return null;
  const total = noTokens();
  const sharing = sessionsWithCopies(members);
  for (const member of members) if (!sharing.has(member)) addTokens(total, member.facts.profile.tokens);
  for (const rows of billedResponses([...sharing]).values()) for (const { usage } of rows) addTokens(total, usage);
  return total;
}

export const modelsOf = (members: readonly DiagnosedSession[]): string[] =>
  members.flatMap(({ facts }) => facts.profile.ledger.models);

/** What each session that records tokens spent. */
export async function spendOf(
  members: readonly DiagnosedSession[],
  env: Environment,
  cache?: Cache,
): Promise<Map<DiagnosedSession, Spend>> {
  const ratesOf = await ratesFor(modelsOf(members), env, cache);
  const spends = new Map<DiagnosedSession, Spend>();
  for (const [member, rows] of billedResponses(members)) {
    const sum = noSum();
    for (const row of rows) addToSum(sum, row.usage, ratesOf(row));
    spends.set(member, { tokens: allTokens(sum.tokens), usd: asUsd(sum.usd) });
  }
  return spends;
}
