import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { claimRowsOf } from "../../diagnosis/quotes/claim-rows.js";
import type { LookAt } from "../../review/rows.js";
import { topmost } from "../../sessions/relatives.js";

/** Gives each item about a claim the sentence in which the agent made it. */
export function withClaimsQuoted(items: LookAt[], members: readonly DiagnosedSession[], env: Environment): LookAt[] {
  if (!items.some(({ kind }) => kind === "claim")) return items;
  const rows = topmost(members).flatMap((root) => claimRowsOf(root, env, true));
  return items.map((item) => {
    if (item.kind !== "claim") return item;
    // One message may hold several claims.
    const text = rows.find(
      ({ at, claim }) => at.ref === item.ref && at.turn === item.entry && item.summary.includes(claim),
    )?.sentence;
    return text ? { ...item, quotes: [{ of: "agent", text }] } : item;
  });
}
