import { type JudgedClaim, unpackActs } from "../detectors/claims/claim.js";
import { judge } from "../detectors/claims/judge.js";
import { type DiagnosedSession, parentIdOf, rootOf, unreadLinks, withDescendants } from "./families.js";

/** Those whose work a session may rightly speak of: its whole tree, and the histories that it was forked from. */
function relativesOf(member: DiagnosedSession): DiagnosedSession[] {
  const family = new Set(withDescendants(rootOf(member)));
  for (const { base } of family) if (base) for (const member of withDescendants(base)) family.add(member);
  family.delete(member);
  return [...family];
}

/** Whether something that may hold the evidence was not read: a broken line, or a relative's log. */
function hasBlindSpot(member: DiagnosedSession): boolean {
  const { facts, parent, base } = member;
  const childUnread = unreadLinks(member).length > 0;
  const ancestorUnread = (parentIdOf(member) !== undefined && !parent) || (facts.profile.forkOf !== undefined && !base);
  return facts.coverage.corrupt_count > 0 || childUnread || ancestorUnread;
}

/** A session's claims, judged again with what its relatives had done by the time of each. */
export function claimsOf(member: DiagnosedSession): JudgedClaim[] {
  const { claims } = member.facts;
  if (claims.length === 0) return [];
  const relatives = relativesOf(member);
  const blind = [member, ...relatives].some(hasBlindSpot);
  const foreignActs = relatives
    .flatMap(({ session, facts }) => unpackActs(facts.acts, session.ref))
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));

  return claims.map((claim) => {
    const { evidence, at } = claim;
    const since = foreignActs.filter(
      ({ time }) => time === null || (time >= (evidence?.time ?? 0) && time <= (at.time ?? Infinity)),
    );
    const again = since.length > 0 ? judge(claim, evidence ? [evidence, ...since] : since) : claim;
    // The session's own verdict has seen its own edits, so it stands unless a relative adds to it.
    const addsSomething =
      again.evidence?.ref !== undefined || (claim.verdict === "supported" && again.reason === "stale");
    // Another's failure, in its own work, does not undo a run that passed here.
    const overrides = addsSomething && !(evidence && again.verdict === "contradicted");
    const judged = overrides
      ? { ...claim, verdict: again.verdict, reason: again.reason, evidence: again.evidence }
      : claim;
    return blind && judged.reason === "absent" ? { ...judged, reason: "indirect" } : judged;
  });
}
