import type { DiagnosedSession } from "../core/facts.js";
import { allTokens, RELATIVE_PRICE } from "../core/tokens.js";
import { formatTokens, plural } from "../util/format.js";
import { billedResponses } from "./billed.js";
import { type CostByKind, keysBy, usageByCarried, usageByKey, WINDOW_MS } from "./sums.js";

function largest(
  rows: Map<string, CostByKind>,
): { key: string; percent: number; count: number; tokens: number } | undefined {
  const sums = [...rows].sort(([, a], [, b]) => b.priced_usd - a.priced_usd);
  const cost = sums.reduce((total, [, { priced_usd }]) => total + priced_usd, 0);
  const tokens = sums.reduce((total, [, sum]) => total + allTokens(sum.tokens), 0);
  const [key, top] = sums[0] ?? [];
  return key && top && cost > 0
    ? { key, percent: Math.round((100 * top.priced_usd) / cost), count: sums.length, tokens }
    : undefined;
}

/** What used up an agent's allowance in the five hours before a time, as far as these sessions show it. */
export function describeAllowance(members: readonly DiagnosedSession[], runtime: string, time: number): string | null {
  const from = time - WINDOW_MS;
  const active = members.filter(
    ({ session, facts: { profile } }) =>
      session.runtime === runtime && (profile.endedAt ?? 0) >= from && (profile.startedAt ?? 0) <= time,
  );
  const billed = billedResponses(active, from, time);
  const session = largest(usageByKey(keysBy("session", billed), billed, () => RELATIVE_PRICE));
  const part = largest(usageByCarried("tool", active, billed, () => RELATIVE_PRICE));
  if (!session || !part) return null;
  const sessions = session.count > 1 ? `${session.percent}% of the cost was in ${session.key}, and ` : "";
  const what = part.key.startsWith("(") ? part.key.slice(1, -1) : `the results of ${part.key}`;
  const used = `${plural(session.count, "session")} of those read used ${formatTokens(session.tokens)} tokens`;
  return `In the five hours before, ${used}; ${sessions}${part.percent}% went to ${what}.`;
}
