import type { Detector } from "../../core/detector.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { incidentKind } from "../../core/incident.js";
import { spanOver, WHOLE_SESSION } from "../../core/place.js";
import { allTokens } from "../../core/tokens.js";

const DELEGATION = incidentKind(
  "delegation",
  {
    descendants: [40, "its subagents, and theirs"],
    nested: [32, "those that another subagent started"],
    depth: [3, "how many levels they form"],
    token_percent: [90, "their share of all the tokens"],
  },
  { needsFamily: true },
);

const delegatesOf = ({ children }: DiagnosedSession): DiagnosedSession[] => children.filter(({ helper }) => !helper);
const tokensOf = (members: readonly DiagnosedSession[]): number =>
  members.reduce((sum, { facts }) => sum + allTokens(facts.profile.tokens), 0);

/** Subagents that start subagents. A fan-out of one level is taken to be planned. */
export const runawayDelegation: Detector = {
  name: "runaway-delegation",
  incidents: [DELEGATION],
  categories: { runaway_delegation: { part: "children" } },
  derive(_, member) {
    if (member.parent) return [];
    const levels: DiagnosedSession[][] = [];
    for (let level = delegatesOf(member); level.length > 0; level = level.flatMap(delegatesOf)) levels.push(level);
    const [direct = [], ...below] = levels;
    if (below.length === 0) return [];
    const descendants = levels.flat();
    const theirs = tokensOf(descendants);
    const fields = {
      descendants: descendants.length,
      nested: descendants.length - direct.length,
      depth: levels.length,
      token_percent: theirs === 0 ? null : Math.round((100 * theirs) / (theirs + tokensOf([member]))),
    };
    const parts = direct.flatMap(({ link }) => link?.span ?? []).sort((a, b) => a.firstEntry - b.firstEntry);
    // A parent that was stopped never logged which children it had started.
    const inChildren = direct.map(({ session }) => ({
      ...WHOLE_SESSION,
      firstEntry: 1,
      lastEntry: 1,
      ref: session.ref,
    }));
    return [DELEGATION.create(fields, spanOver(parts), parts.length > 0 ? {} : { parts: inChildren })];
  },
};
