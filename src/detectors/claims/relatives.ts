import type { DiagnosedSession } from "../../core/facts.js";
import { parentIdOf, rootOf, unreadLinks, withDescendants } from "../../sessions/relatives.js";
import { getOrAdd } from "../../util/collections.js";
import type { JudgedClaim, RecordedEffect } from "./claim.js";
import { keysFor, keysOf } from "./effect-log.js";
import { judge } from "./judge.js";
import { notesOf } from "./notes.js";

/** The work that a session may rightly speak of: that of its whole tree, and of the histories it was forked from. */
interface FamilyWork {
  /** Oldest first. */
  byKey: Map<string, { effect: RecordedEffect; order: number }[]>;
  /** Something that may hold the evidence was not read: a broken line, or a relative's log. */
  incomplete: boolean;
}

/** Worked out once for a whole family, which may have thousands of members. */
const workByRoot = new WeakMap<DiagnosedSession, FamilyWork>();

function hasBlindSpot(member: DiagnosedSession): boolean {
  const { facts, parent, base } = member;
  const ancestorUnread = (parentIdOf(member) !== undefined && !parent) || (facts.profile.forkOf !== undefined && !base);
  const { corrupt_count, not_recorded } = facts.coverage;
  return corrupt_count > 0 || not_recorded.includes("tool_calls") || ancestorUnread || unreadLinks(member).length > 0;
}

function familyWork(root: DiagnosedSession): FamilyWork {
  const family = new Set(withDescendants(root));
  for (const { base } of family)
    if (base && !family.has(base)) for (const one of withDescendants(base)) family.add(one);
  const effects = family.size > 1 ? [...family].flatMap((member) => notesOf(member).effects) : [];
  const byKey: FamilyWork["byKey"] = new Map();
  for (const [order, effect] of effects.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).entries())
    for (const key of keysOf(effect)) getOrAdd(byKey, key, () => []).push({ effect, order });
  return { byKey, incomplete: [...family].some(hasBlindSpot) };
}

/** How many of the effects, which are oldest first, happened by this time. */
function countUpTo(entries: readonly { effect: RecordedEffect }[], time: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle]?.effect.time ?? 0) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What the others did between a claim's own evidence and the claim. */
function doneByOthers({ byKey }: FamilyWork, claim: JudgedClaim, ownRef: string): RecordedEffect[] {
  const latest = keysFor(claim).flatMap((key) => {
    const entries = byKey.get(key) ?? [];
    let index = countUpTo(entries, claim.at.time ?? Infinity) - 1;
    while (entries[index]?.effect.ref === ownRef) index--;
    return entries[index] ?? [];
  });
  const inOrder = new Set(latest.sort((a, b) => a.order - b.order).map(({ effect }) => effect));
  return [...inOrder].filter(({ time }) => time === null || time >= (claim.evidence?.time ?? 0));
}

/** A session's claims, judged again with what its relatives had done by the time of each. */
export function claimsOf(member: DiagnosedSession, claims = notesOf(member).claims): JudgedClaim[] {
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
      again.evidence?.ref !== undefined || (claim.verdict === "supported" && again.reason === "stale");
    // Another's failure, in its own work, does not undo a run that passed here.
    const overrides = addsSomething && !(evidence && again.verdict === "contradicted");
    const judged = overrides
      ? { ...claim, verdict: again.verdict, reason: again.reason, evidence: again.evidence }
      : claim;
    return work.incomplete && judged.reason === "absent" ? { ...judged, reason: "indirect" } : judged;
  });
}
