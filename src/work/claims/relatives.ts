import type { JudgedClaim, Proof } from "../../core/claim.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Span } from "../../core/place.js";
import { isMisread } from "../../sessions/misread.js";
import { parentIdOf, rootOf, unreadLinks, withDescendants } from "../../sessions/relatives.js";
import { getOrAdd } from "../../util/collections.js";
import { keptProofsOf, ownClaimsOf, sortsOf } from "./book.js";
import { isAboutFile, judge } from "./judge.js";

type Entry = { proof: Proof; order: number };

/** The work that a session may rightly speak of: that of its whole tree, and of the histories it was forked from. */
interface FamilyWork {
  /** The proofs of each sort, oldest first. Those of single files are kept apart, by the file's name. */
  bySort: Map<string, Entry[]>;
  byFileName: Map<string, Entry[]>;
  /** Something that may hold the evidence was not read: a broken line, or a relative's log. */
  incomplete: boolean;
}

/** Worked out once for a whole family, which may have thousands of members. */
const workByRoot = new WeakMap<DiagnosedSession, FamilyWork>();

function hasBlindSpot(member: DiagnosedSession): boolean {
  const { facts, parent, base } = member;
  const ancestorUnread = (parentIdOf(member) !== undefined && !parent) || (facts.profile.forkOf !== undefined && !base);
  const { corrupt_count, not_recorded } = facts.coverage;
  const isPartial = corrupt_count > 0 || not_recorded.includes("tool_calls") || isMisread(facts);
  return isPartial || ancestorUnread || unreadLinks(member).length > 0;
}

function familyWork(root: DiagnosedSession): FamilyWork {
  const family = new Set(withDescendants(root));
  for (const { base } of family)
    if (base && !family.has(base)) for (const one of withDescendants(base)) family.add(one);
  const proofs = family.size > 1 ? [...family].flatMap(keptProofsOf) : [];
  const work: FamilyWork = { bySort: new Map(), byFileName: new Map(), incomplete: [...family].some(hasBlindSpot) };
  for (const [order, proof] of proofs.sort((a, b) => (a.at.time ?? 0) - (b.at.time ?? 0)).entries()) {
    for (const sort of sortsOf(proof)) getOrAdd(work.bySort, sort, () => []).push({ proof, order });
    if (proof.file) getOrAdd(work.byFileName, proof.file.name, () => []).push({ proof, order });
  }
  return work;
}

/** How many of the entries, which are oldest first, happened by this time. */
function countUpTo(entries: readonly Entry[], time: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle]?.proof.at.time ?? 0) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What the others did between a claim's own evidence and the claim. */
function doneByOthers({ bySort, byFileName }: FamilyWork, claim: JudgedClaim, ownRef: string): Proof[] {
  const until = claim.at.time ?? Infinity;
  const latest = [...bySort.values()].flatMap((entries) => {
    let index = countUpTo(entries, until) - 1;
    while (entries[index]?.proof.at.ref === ownRef) index--;
    return entries[index] ?? [];
  });
  const named = byFileName.get(claim.file ?? "") ?? [];
  const ofFile = named
    .slice(0, countUpTo(named, until))
    .filter(({ proof }) => proof.at.ref !== ownRef && isAboutFile(claim, proof));
  const inOrder = new Set([...latest, ...ofFile].sort((a, b) => a.order - b.order).map(({ proof }) => proof));
  return [...inOrder].filter(({ at }) => at.time === null || at.time >= (claim.evidence?.at.time ?? 0));
}

/** A session's claims, judged again with what its relatives had done by the time of each. */
export function claimsOf(member: DiagnosedSession, claims = ownClaimsOf(member)): JudgedClaim[] {
  if (claims.length === 0) return [];
  const root = rootOf(member);
  const work = workByRoot.get(root) ?? familyWork(root);
  workByRoot.set(root, work);
  return claims.map((claim) => {
    const { evidence } = claim;
    const since = doneByOthers(work, claim, member.session.ref);
    const again = since.length > 0 ? judge(claim, evidence ? [evidence, ...since] : since) : claim;
    // The session's own verdict has seen its own edits, so it stands unless a relative adds to it.
    const addsSomething =
      again.evidence?.at.ref !== undefined || (claim.verdict === "supported" && again.reason === "stale");
    // Another's failure, in its own work, does not undo a run that passed here.
    const overrides = addsSomething && !(evidence && again.verdict === "contradicted");
    const judged = overrides
      ? { ...claim, verdict: again.verdict, reason: again.reason, evidence: again.evidence }
      : claim;
    return work.incomplete && judged.reason === "absent" ? { ...judged, reason: "indirect" } : judged;
  });
}

/** The claims of a session and of its delegates. Each place names its session. */
export function claimsOfFamily(root: DiagnosedSession): JudgedClaim[] {
  const speakers = withDescendants(root).filter((member) => member === root || !member.helper);
  return speakers.flatMap((member) => {
    const placed = <Item extends { at: Span }>(item: Item): Item => ({
      ...item,
      at: { ref: member.session.ref, ...item.at },
    });
    return claimsOf(member).map((claim) => placed({ ...claim, evidence: claim.evidence && placed(claim.evidence) }));
  });
}
