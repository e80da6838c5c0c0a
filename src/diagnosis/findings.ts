import type { Environment } from "../core/environment.js";
import { byCost, type Finding, severityRank, sumWaste, type Waste } from "../core/finding.js";
import type { Cache } from "../facts/cache.js";
import { groupBy } from "../util/collections.js";
import { type Bill, priceLosses } from "./waste.js";
import { type Case, placeOf, runtimeOf, sessionOf, signatureOf, spanOfCase, wordsOf } from "./wording.js";

const MAX_PLACES = 100;
const UNMEASURED: Waste = { tokens: null, wallMs: null, usd: null };

function coincide(a: Case, b: Case): boolean {
  const subject = a.incident?.fields.subject;
  if (subject && subject === b.incident?.fields.subject) return true;
  const [one, other] = [spanOfCase(a), spanOfCase(b)];
  return (
    one.lastEntry === 0 ||
    other.lastEntry === 0 ||
    (one.firstEntry <= other.lastEntry && other.firstEntry <= one.lastEntry)
  );
}

/** Several symptoms of one cause make one finding. */
export function withoutSymptoms(cases: readonly Case[]): Case[] {
  return [...groupBy(cases, ({ subject }) => subject).values()].flatMap((together) => {
    const explains = (cause: Case, symptom: Case): boolean => cause.check.explains.includes(symptom.check.category);
    return together.filter(
      (one) => !together.some((other) => explains(other, one) && !explains(one, other) && coincide(other, one)),
    );
  });
}

/** A fork's copy of an incident has the original's time. */
function withoutCopies(cases: readonly Case[]): Case[] {
  const occasions = groupBy(cases, (one) =>
    one.incident?.span.time ? `${one.incident.span.time} ${one.incident.identity}` : one,
  );
  return [...occasions.values()].flatMap((copies) => copies.slice(0, 1));
}

const bySeverity = (a: Pick<Finding, "severity">, b: Pick<Finding, "severity">): number =>
  severityRank(b.severity) - severityRank(a.severity);

function findingOf(signature: string, cases: Case[], lead: Case, waste: Waste, env: Environment): Finding {
  const { check, runbook, severity } = lead;
  const { description, nextAction, doctorCommand, metrics } = wordsOf(lead, env);
  const places = [lead, ...cases.filter((one) => one !== lead)].flatMap(placeOf);
  const watches = cases.flatMap(({ incident }) => (incident?.kind === "watch" ? incident : []));
  const { firstTurn, lastTurn } = places[0] ?? {};
  return {
    signature,
    severity,
    category: check.category,
    title: check.title,
    description,
    nextAction,
    suggestedFix: { type: check.suggestedFix },
    evidence: {
      doctorCommand,
      sessionRefs: [...new Set(cases.flatMap((one) => sessionOf(one)?.session.ref ?? []))],
      places: places.slice(0, MAX_PLACES),
      transcriptTurns: firstTurn && lastTurn ? [...new Set([firstTurn, lastTurn])] : undefined,
      watchIds: watches.length > 0 ? watches.map(({ fields }) => String(fields.subject)) : undefined,
      deliveryIds: watches.some(({ ids }) => ids?.length) ? watches.flatMap(({ ids }) => ids ?? []) : undefined,
      metrics,
    },
    runtime: runtimeOf(lead),
    runbook: runbook.name,
    occurrences: withoutCopies(cases).length,
    waste,
  };
}

/** One finding for each signature, in the order of the cases, and worded after its worst case. */
export async function toFindings(
  cases: readonly Case[],
  env: Environment,
  { scope, cache }: { scope?: string; cache?: Cache },
): Promise<Finding[]> {
  const groups = groupBy(cases, (one) => signatureOf(one, scope));
  const bills = new Map<Case, Bill>();
  for (const one of [...groups.values()].flatMap(withoutCopies).sort(bySeverity)) {
    const member = sessionOf(one);
    if (member && one.incident?.loss) bills.set(one, { member, loss: one.incident.loss });
  }
  const priced = await priceLosses([...bills.values()], cache);
  const wasteOf = (one: Case): Waste => {
    const bill = bills.get(one);
    return (bill && priced.get(bill)) ?? UNMEASURED;
  };
  const worstFirst = (a: Case, b: Case): number =>
    bySeverity(a, b) || byCost(wasteOf(a), wasteOf(b)) || (spanOfCase(b).time ?? 0) - (spanOfCase(a).time ?? 0);
  return [...groups].flatMap(([signature, group]) => {
    const [lead] = group.toSorted(worstFirst);
    return lead ? findingOf(signature, group, lead, sumWaste(group.map(wasteOf)), env) : [];
  });
}

export function rankFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => bySeverity(a, b) || byCost(a.waste, b.waste) || (a.signature < b.signature ? -1 : 1),
  );
}
