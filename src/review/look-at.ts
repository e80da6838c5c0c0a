import type { Finding } from "../core/finding.js";
import type { ClaimRow } from "../diagnosis/quotes/claim-rows.js";
import { deedQuotes } from "../diagnosis/quotes/deeds.js";
import { eventsAt } from "../sessions/pointed.js";
import { groupBy } from "../util/collections.js";
import { REASON_WORDS } from "../work/claims/words.js";
import { CLAIM_WEIGHTS } from "./notable.js";
import type { Candidate } from "./record.js";
import type { LookAt } from "./rows.js";

export type Ranked = Candidate & { times: number };

const MOST_ITEMS = 10;
const FINDING_WEIGHTS = { high: 220, medium: 200, low: 60 };
/** Each further item of a kind counts this much less, so that one kind cannot crowd out the others. */
const FOR_EACH_OF_ITS_KIND = 8;

function ofFinding({ severity, description, evidence, signature }: Finding): Candidate[] {
  const [place] = evidence.places;
  if (!place?.lastTurn) return [];
  return [
    {
      kind: "finding",
      signature,
      summary: description,
      weight: FINDING_WEIGHTS[severity],
      ref: place.sessionRef,
      entry: place.lastTurn,
    },
  ];
}

function ofClaim({ claim, reason, at }: ClaimRow): Candidate[] {
  const [weight, why] = [CLAIM_WEIGHTS[reason], REASON_WORDS[reason]];
  return weight ? [{ kind: "claim", summary: `said that ${claim}. ${why}`, weight, ref: at.ref, entry: at.turn }] : [];
}

/** A claim that the agent later made again, with a new run behind it, no longer matters. */
const lastOfEachKind = (claims: readonly ClaimRow[]): ClaimRow[] => [
  ...new Map(claims.map((one) => [`${one.at.ref} ${one.claim}`, one])).values(),
];

/** One item for each summary, at the weightiest of its places, and of those the last. */
function ranked(candidates: readonly Candidate[]): Ranked[] {
  const byWeight = (a: Candidate, b: Candidate): number => b.weight - a.weight || b.entry - a.entry;
  const merged = [...groupBy(candidates, ({ summary }) => summary).values()].flatMap((same) =>
    same
      .toSorted(byWeight)
      .slice(0, 1)
      .map((first) => ({ ...first, times: new Set(same.map(({ ref, entry }) => `${ref} ${entry}`)).size })),
  );
  return [...groupBy(merged.sort(byWeight), ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.map((one, index) => ({ ...one, weight: one.weight - index * FOR_EACH_OF_ITS_KIND })))
    .sort(byWeight);
}

export function itemOf({ entry, kind, summary, times, ref, shownBy, signature }: Ranked, withQuotes: boolean): LookAt {
  const [result] = withQuotes && shownBy ? eventsAt(shownBy.session, shownBy.pointer) : [];
  const quotes = result?.kind === "tool_result" ? deedQuotes(result, shownBy?.subject) : undefined;
  const sentence = kind === "finding" ? summary : `${summary[0]?.toUpperCase()}${summary.slice(1)}.`;
  return { entry, kind, summary: sentence, times, ref, signature, quotes };
}

/** What a finding already shows is not listed again. */
export function lookAt(
  deeds: readonly Candidate[],
  harms: readonly Finding[],
  claims: readonly ClaimRow[],
): { items: Ranked[]; omitted: number } {
  const shown = new Set(
    harms.flatMap(({ evidence }) => evidence.places.map(({ sessionRef, lastTurn }) => `${sessionRef} ${lastTurn}`)),
  );
  const others = [...deeds, ...lastOfEachKind(claims).flatMap(ofClaim)].filter(
    ({ ref, entry }) => !shown.has(`${ref} ${entry}`),
  );
  const all = ranked([...harms.flatMap(ofFinding), ...others]);
  return {
    items: all.slice(0, MOST_ITEMS),
    omitted: Math.max(0, all.length - MOST_ITEMS),
  };
}
