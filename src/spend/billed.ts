import type { Cost } from "../core/cost.js";
import { roundedUsd } from "../core/cost.js";
import type { Tokens } from "../core/event.js";
import type { Member } from "../core/facts.js";
import type { LedgerRow } from "../core/ledger.js";
import { addTokens, allTokens, noTokens } from "../core/tokens.js";
import type { RatesOf } from "../prices/rates.js";
import { originalsFirst } from "./fork-originals.js";
import { Responses, sessionsWithCopies } from "./responses.js";
import type { CostByKind } from "./sums.js";
import { type Billed, sumOfRows } from "./sums.js";

export const recordsTokens = ({ facts }: Member): boolean => !facts.coverage.not_recorded.includes("tokens");

/** For each session that records tokens, its responses in a period. A copied one counts for the session that made it. */
export function billedResponses(members: readonly Member[], from = -Infinity, to = Infinity): Map<Member, LedgerRow[]> {
  const sharing = sessionsWithCopies(members);
  const responses = new Responses((member) => sharing.has(member));
  const ordered = [...members.filter((member) => !sharing.has(member)), ...originalsFirst([...sharing])];
  const inPeriod = ({ time }: LedgerRow): boolean => time === null || (time >= from && time <= to);
  return new Map(ordered.filter(recordsTokens).map((member) => [member, responses.takeAll(member).filter(inPeriod)]));
}

/** The tokens of all these sessions. Null if none of them records any. */
export function totalTokens(members: readonly Member[]): Tokens | null {
  if (!members.some(recordsTokens)) return null;
  const total = noTokens();
  const sharing = sessionsWithCopies(members);
  for (const member of members) if (!sharing.has(member)) addTokens(total, member.facts.profile.tokens);
  for (const rows of billedResponses([...sharing]).values()) for (const { usage } of rows) addTokens(total, usage);
  return total;
}

export function inOneCount({ tokens, usd, priced_usd, cache_unrecorded_tokens }: CostByKind): Cost {
  return {
    tokens: allTokens(tokens),
    usd: usd && roundedUsd(usd),
    priced_usd: usd === null && priced_usd > 0 ? roundedUsd(priced_usd) : undefined,
    cache_unrecorded_tokens: cache_unrecorded_tokens || undefined,
  };
}

/** What these sessions spent together. Null if none of them records tokens. */
export function spendOf(members: readonly Member[], billed: Billed, ratesOf: RatesOf): Cost | null {
  if (!members.some((member) => billed.has(member))) return null;
  const rows = members.flatMap((member) => billed.get(member) ?? []);
  return inOneCount(sumOfRows(rows, ratesOf));
}
