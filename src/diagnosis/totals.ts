import type { Tokens } from "../core/event.js";
import { ledgerRows, responseId } from "../core/ledger.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { groupBy } from "../util/collections.js";
import type { DiagnosedSession } from "./families.js";

/**
 * The sessions that share responses with another. A fork's copy keeps its ids, times and workspace, so a session that starts
 * with a copy starts while its original was running, and its first response is in the original's ledger.
 */
function sessionsWithCopies(members: readonly DiagnosedSession[]): Set<DiagnosedSession> {
  const sharing = new Set<DiagnosedSession>();
  const runs = members
    .map((member) => {
      const { ledger, startedAt, endedAt, workspace } = member.facts.profile;
      return {
        member,
        ledger,
        workspace,
        first: responseId(ledger, 0),
        from: startedAt ?? 0,
        to: endedAt ?? Infinity,
      };
    })
    .filter(({ first }) => first !== "")
    .sort((a, b) => a.from - b.from);
  for (const neighbours of groupBy(runs, ({ workspace }) => workspace).values()) {
    let running: typeof runs = [];
    for (const run of neighbours) {
      running = running.filter(({ to }) => to >= run.from);
      // A chance match across two ids costs only time: totals then compare whole ids.
      for (const other of running) {
        if (other.ledger.ids.includes(run.first)) sharing.add(other.member).add(run.member);
      }
      running.push(run);
    }
  }
  return sharing;
}

/** The tokens of all these sessions, with a copied response counted once. Null if none of them records any. */
export function totalTokens(members: readonly DiagnosedSession[]): Tokens | null {
  if (members.every(({ facts }) => facts.coverage.not_recorded.includes("tokens"))) return null;
  const total = noTokens();
  const sharing = sessionsWithCopies(members);
  const counted = new Set<string>();
  for (const member of members) {
    const { tokens, ledger } = member.facts.profile;
    if (!sharing.has(member)) addTokens(total, tokens);
    else {
      for (const { id, usage } of ledgerRows(ledger)) {
        if (id === "" || !counted.has(id)) addTokens(total, usage);
        counted.add(id);
      }
    }
  }
  return total;
}
