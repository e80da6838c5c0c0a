import type { DiagnosedSession } from "../core/facts.js";
import { severityRank } from "../core/finding.js";
import type { Check, Runbook } from "../core/runbook.js";
import type { Kept, Opinion } from "../opinions/opinion.js";
import { categoryNamed } from "./categories.js";
import { type Occurrence, spanOfOccurrence } from "./occurrence.js";

/** Joins a model's opinions to what the rules found, so that every view shows both alike. */

export type Opinions = ReadonlyMap<DiagnosedSession, readonly Opinion[]>;

/** A verdict holds only for the log as it stood. */
export function opinionsIn(kept: ReadonlyMap<DiagnosedSession, Kept>): Opinions {
  const current = [...kept].filter(([, { isCurrent }]) => isCurrent);
  return new Map(current.map(([member, { verdicts }]) => [member, verdicts.flatMap(({ opinions }) => opinions)]));
}

/** Without a word on it, the loss of a finding would pass for a clean result. */
export function outdatedWarnings(kept: ReadonlyMap<DiagnosedSession, Kept>): string[] {
  return [...kept].flatMap(([{ session }, { isCurrent, verdicts }]) => {
    const mattered = verdicts.some(({ opinions }) => opinions.some(({ severity }) => severity !== "low"));
    return mattered && !isCurrent
      ? `a model's findings on ${session.ref} are left out, since that session went on; \`review --ask\` renews them`
      : [];
  });
}

const RUNBOOK: Runbook = { name: "second-opinion", summary: "", checks: [], manual: [], warnings: [] };

function occurrenceOf(member: DiagnosedSession, opinion: Opinion): Occurrence {
  const { category, title, next, severity, span, quoteEntry } = opinion;
  const check: Check = {
    id: "judged-by-a-model",
    title,
    category,
    severity,
    suggestedFix: "diagnosis",
    all: [],
    any: [],
    mediumWhen: [],
    fallback: false,
    explains: [],
    description: "A model found this, and the log holds its quote.",
    nextActions: [{ when: [], text: next }],
    remedies: [],
  };
  const incident = { kind: "opinion", fields: {}, span, identity: `${member.session.id} ${quoteEntry}` };
  return { runbook: RUNBOOK, check, subject: member, incident, severity, opinion };
}

/** Whether a finding that is there already is about the trouble that an opinion names. */
function tellsTheSame(one: Occurrence, { category, span, quoteEntry }: Opinion): boolean {
  const isAlike = one.check.category === category;
  // One deed may be named as either of two harms.
  const areHarms = [category, one.check.category].every((name) => categoryNamed(name).isHarm);
  if (one.runbook === RUNBOOK) return (isAlike || areHarms) && one.opinion?.quoteEntry === quoteEntry;
  const places = one.incident?.parts ?? [spanOfOccurrence(one)];
  const reaches = (first: number, last: number): boolean =>
    places.some(({ firstEntry, lastEntry }) => lastEntry === 0 || (firstEntry <= last && first <= lastEntry));
  if (areHarms && reaches(quoteEntry, quoteEntry)) return true;
  // A quote of another call shows another deed, where words or an output may only be about this one.
  const quotesOwnDeed = areHarms && span.evidence?.[0]?.kind === "tool_call";
  return isAlike && !quotesOwnDeed && reaches(span.firstEntry, span.lastEntry);
}

/** An opinion adds nothing where a rule has said the same. If the rule made less of it, the opinion raises its severity. */
export function withOpinions(found: readonly Occurrence[], opinions: Opinions): Occurrence[] {
  const all = [...found];
  for (const [member, own] of opinions)
    for (const opinion of own) {
      const twins = all.filter((one) => one.subject === member && tellsTheSame(one, opinion));
      if (twins.some(({ severity }) => severityRank(severity) >= severityRank(opinion.severity))) continue;
      const lesser = twins.find(({ check }) => check.category === opinion.category);
      if (lesser) all[all.indexOf(lesser)] = { ...lesser, severity: opinion.severity, opinion };
      else all.push(occurrenceOf(member, opinion));
    }
  return all;
}
