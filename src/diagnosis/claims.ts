import { judge } from "../folds/claims/judge.js";
import { type JudgedClaim, unpackActs } from "../model/claim.js";
import { type Patient, parentIdOf, rootOf, unreadLinks, withDescendants } from "./patient.js";

/** Those whose work a session may rightly speak of: its whole tree, and the histories that it was forked from. */
function relativesOf(patient: Patient): Patient[] {
  const family = new Set(withDescendants(rootOf(patient)));
  for (const { base } of family) if (base) for (const member of withDescendants(base)) family.add(member);
  family.delete(patient);
  return [...family];
}

/** Whether something that may hold the evidence was not read: a broken line, or a relative's log. */
function hasBlindSpot(member: Patient): boolean {
  const { facts, parent, base } = member;
  const childUnread = unreadLinks(member).length > 0;
  const ancestorUnread = (parentIdOf(member) !== undefined && !parent) || (facts.profile.forkOf !== undefined && !base);
  return facts.coverage.corrupt_count > 0 || childUnread || ancestorUnread;
}

/** A session's claims, judged again with what its relatives had done by the time of each. */
export function claimsOf(patient: Patient): JudgedClaim[] {
  const { claims } = patient.facts;
  if (claims.length === 0) return [];
  const relatives = relativesOf(patient);
  const blind = [patient, ...relatives].some(hasBlindSpot);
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
