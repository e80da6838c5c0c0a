import type { Waste } from "../core/cost.js";
import { byCost, sumWaste } from "../core/cost.js";
import { bySeverity, type Finding } from "../core/finding.js";
import type { Span } from "../core/place.js";
import type { Cache } from "../facts/cache.js";
import { madeHere } from "../privacy/gate.js";
import { redactSecrets } from "../privacy/secrets.js";
import { groupBy } from "../util/collections.js";
import { formatCount } from "../util/format.js";
import { type Occurrence, placeOf, runtimeOf, sessionOf, spanOfOccurrence } from "./occurrence.js";
import { byUrgency } from "./ranking.js";
import { firstRemedyOf } from "./remedies/offers.js";
import { signatureOf } from "./signature.js";
import { priceLosses } from "./waste.js";
import { type WordingContext, wordsOf } from "./wording.js";

const UNMEASURED: Waste = { tokens: null, wallMs: null, usd: null };

const partsOf = (one: Occurrence): Span[] => one.incident?.parts ?? [spanOfOccurrence(one)];

function overlap(a: Span, b: Span): boolean {
  return a.lastEntry === 0 || b.lastEntry === 0 || (a.firstEntry <= b.lastEntry && b.firstEntry <= a.lastEntry);
}

/** Whether the cause accounts for every place of the symptom. A symptom that also happened elsewhere stays a finding. */
function covers(cause: Occurrence, symptom: Occurrence): boolean {
  const subject = cause.incident?.fields.subject;
  if (subject && subject === symptom.incident?.fields.subject) return true;
  return partsOf(symptom).every((one) => partsOf(cause).some((other) => overlap(one, other)));
}

const explains = (cause: Occurrence, symptom: Occurrence): boolean =>
  cause.check.explains.includes(symptom.check.category);

/** Leaves out each occurrence that is only a symptom of another in the same session. */
export function withoutSymptoms(occurrences: readonly Occurrence[]): Occurrence[] {
  return [...groupBy(occurrences, ({ subject }) => subject).values()].flatMap((together) => {
    const causes = together.filter(({ check }) => check.explains.length > 0);
    return together.filter(
      (one) => !causes.some((cause) => explains(cause, one) && !explains(one, cause) && covers(cause, one)),
    );
  });
}

/** Leaves out the incidents that a fork has copied. A copy has the time of its original. */
export function withoutCopies(occurrences: readonly Occurrence[]): Occurrence[] {
  const occasions = groupBy(occurrences, (one) =>
    one.incident?.span.time ? `${one.incident.span.time} ${one.incident.identity}` : one,
  );
  return [...occasions.values()].flatMap((copies) => copies.slice(0, 1));
}

function findingOf(
  signature: string,
  occurrences: Occurrence[],
  lead: Occurrence,
  waste: Waste,
  context: WordingContext,
): Finding {
  const { check, runbook, severity, opinion } = lead;
  const { description, nextAction, doctorCommand, metrics } = wordsOf(lead, context);
  const places = [lead, ...occurrences.filter((one) => one !== lead)].flatMap(placeOf);
  const idsOf = (list: "watchIds" | "deliveryIds"): string[] | undefined => {
    const ids = occurrences.flatMap(({ incident }) => incident?.ids?.[list] ?? []);
    return ids.length > 0 ? ids.map(redactSecrets) : undefined;
  };
  const distinct = withoutCopies(occurrences);
  const unlisted = distinct.reduce((sum, { incident }) => sum + (incident?.unlisted ?? 0), 0);
  const { firstTurn, lastTurn } = places[0] ?? {};
  return madeHere({
    signature,
    severity,
    category: check.category,
    title: opinion ? `${check.title} (a model's judgement)` : check.title,
    description:
      unlisted > 0
        ? `${description} ${formatCount(unlisted)} more like it, perhaps of other calls, are counted here and not listed.`
        : description,
    nextAction,
    remedy: firstRemedyOf(lead, context.members),
    suggestedFix: { type: check.suggestedFix },
    evidence: {
      doctorCommand,
      sessionRefs: [...new Set(occurrences.flatMap((one) => sessionOf(one)?.session.ref ?? []))],
      places,
      transcriptTurns: firstTurn && lastTurn ? [...new Set([firstTurn, lastTurn])] : undefined,
      watchIds: idsOf("watchIds"),
      deliveryIds: idsOf("deliveryIds"),
      metrics,
    },
    runtime: runtimeOf(lead),
    runbook: runbook.name,
    judgedBy: opinion && "model",
    occurrences: distinct.length + unlisted,
    waste,
  });
}

/** One finding for each signature, in the order of the occurrences. Each maps to its worst occurrence, which gave its words. */
export async function toFindings(
  occurrences: readonly Occurrence[],
  context: WordingContext,
  { scope, cache, withoutCosts }: { scope?: string; cache?: Cache; withoutCosts?: boolean },
): Promise<Map<Finding, Occurrence>> {
  const groups = groupBy(occurrences, (one) => signatureOf(one, scope));
  const distinct = [...groups.values()].flatMap(withoutCopies).sort(bySeverity);
  const priced = await priceLosses(withoutCosts ? [] : distinct, context.env, cache);
  const wasteOf = (one: Occurrence): Waste => priced.get(one) ?? UNMEASURED;
  const worstFirst = (a: Occurrence, b: Occurrence): number =>
    bySeverity(a, b) ||
    byCost(wasteOf(a), wasteOf(b)) ||
    (spanOfOccurrence(b).time ?? 0) - (spanOfOccurrence(a).time ?? 0);
  const findings = new Map<Finding, Occurrence>();
  for (const [signature, group] of groups) {
    const [lead] = group.toSorted(worstFirst);
    if (lead) findings.set(findingOf(signature, group, lead, sumWaste(group.map(wasteOf)), context), lead);
  }
  return findings;
}

export function rankFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => byUrgency(a, b) || byCost(a.waste, b.waste) || (a.signature < b.signature ? -1 : 1),
  );
}
