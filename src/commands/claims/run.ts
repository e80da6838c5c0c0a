import type { ClaimKind, Reason, Verdict } from "../../core/claim.js";
import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import type { Span } from "../../core/place.js";
import type { ScopeReading } from "../../diagnosis/diagnose.js";
import { readScope } from "../../diagnosis/diagnose.js";
import { doctorCommand } from "../../sessions/read.js";
import { isoTime } from "../../util/format.js";
import { claimsOfFamily } from "../../work/claims/relatives.js";
import { describeClaim } from "../../work/claims/words.js";

interface ClaimPlace {
  ref: string;
  /** The transcript entry. */
  turn: number;
  offset: number;
  time: string | null;
  doctor_command: string;
}

export interface ClaimRow {
  kind: ClaimKind;
  /** In our words. */
  claim: string;
  verdict: Verdict;
  reason: Reason;
  at: ClaimPlace;
  /** The action that decided the verdict. */
  evidence: ClaimPlace | null;
}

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

export async function claims(env: Environment, { selector }: { selector: string }): Promise<ClaimsResult> {
  return claimsIn(await readScope({ selectors: [selector], cache: false }, env), env);
}

/** The claims of one family. */
function claimsIn({ members, reading }: ScopeReading, env: Environment): ClaimsResult {
  const [root] = members;
  if (!root) throw new DoctorError("found no session to read");
  const placeOf = ({ ref = "", lastEntry: entry, offset, time }: Span, lead: number): ClaimPlace => {
    const range = `${Math.max(1, entry - lead)}-${Math.max(1, entry)}`;
    return {
      ref,
      turn: entry,
      offset,
      time: isoTime(time),
      doctor_command: doctorCommand(["transcript", ref, "--range", range], env),
    };
  };
  const rows = claimsOfFamily(root).map((claim): ClaimRow => {
    const { kind, verdict, reason, at, evidence } = claim;
    return {
      kind,
      claim: describeClaim(claim),
      verdict,
      reason,
      at: placeOf(at, 0),
      evidence: evidence ? placeOf(evidence.at, 1) : null,
    };
  });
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
