import type { Verdict } from "../../core/claim.js";
import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { type ClaimRow, claimRowsOf } from "../../diagnosis/quotes/claim-rows.js";
import { readScope } from "../../diagnosis/reading/sessions.js";

export interface ClaimsResult {
  session_id: string;
  ref: string;
  runtime: string;
  /** The session's own, then its children's. */
  claims: ClaimRow[];
  counts: Record<Verdict, number>;
  sessions_read: number;
  coverage: Coverage;
}

export async function claims(
  env: Environment,
  { selector, quotes }: { selector: string; quotes?: boolean },
): Promise<ClaimsResult> {
  const { members, reading } = await readScope({ selectors: [selector], cache: false }, env);
  const [root] = members;
  if (!root) throw new DoctorError("found no session to read");
  const rows = claimRowsOf(root, env, quotes);
  const count = (verdict: Verdict): number => rows.filter((row) => row.verdict === verdict).length;
  const { coverage } = root.facts;
  return {
    session_id: root.session.id,
    ref: root.session.ref,
    runtime: root.session.runtime,
    claims: rows,
    counts: { supported: count("supported"), contradicted: count("contradicted"), unverified: count("unverified") },
    sessions_read: members.length,
    coverage: { ...coverage, unreadable: [...coverage.unreadable, ...reading.unreadable] },
  };
}
