import type { DiagnosedSession } from "../core/facts.js";
import { type Cause, type Place, type Severity, severityRank } from "../core/finding.js";
import { type Span, WHOLE_SESSION } from "../core/place.js";
import type { Opinion } from "../opinions/opinion.js";
import { conditionsOf, type Hit } from "../runbooks/evaluate.js";
import { findMetric } from "../runbooks/metrics.js";
import { workingFolderOf } from "../sessions/workspace.js";
import { isoTime } from "../util/format.js";
import type { Installation } from "./incidents.js";
import { lastActivityOf } from "./reading/scope.js";

/** A check that holds for one session, one incident in it, or one agent's settings. */
export type Occurrence = Hit<DiagnosedSession | Installation> & {
  /** Set where a model found it, or made more of it than the rule did. */
  opinion?: Opinion;
};

export const sessionOf = ({ subject }: Occurrence): DiagnosedSession | undefined =>
  subject.facts ? subject : undefined;
export const runtimeOf = ({ subject }: Occurrence): string =>
  subject.facts ? subject.session.runtime : subject.runtime;

export function spanOfOccurrence({ incident, subject, check }: Occurrence): Span {
  if (incident) return incident.span;
  const [placeIn] = conditionsOf(check).flatMap(({ metric }) => findMetric(metric)?.placeIn ?? []);
  return (subject.facts && placeIn?.(subject.facts)) ?? WHOLE_SESSION;
}

/** When it happened, once for each of its parts. A fault in the settings has no time. */
export function timesOf(one: Occurrence): number[] {
  const member = sessionOf(one);
  const spans = one.incident?.parts ?? [one.incident?.span];
  return member ? spans.map((span) => span?.time ?? lastActivityOf(member)) : [];
}

const countOf = (found: readonly Occurrence[]): number =>
  Math.max(
    Math.min(1, found.length),
    found.reduce((sum, one) => sum + timesOf(one).length + (one.incident?.unlisted ?? 0), 0),
  );

/** How often a cause of this severity came. A fault in the settings counts once. */
export function timesIn(found: readonly Occurrence[], severity: Severity): Pick<Cause, "times" | "times_at_severity"> {
  const severe = found.filter((one) => severityRank(one.severity) >= severityRank(severity));
  return { times: countOf(found), times_at_severity: countOf(severe) };
}

export function placeOf(one: Occurrence): Place[] {
  const member = sessionOf(one);
  if (!member) return [];
  const { firstEntry, lastEntry, offset, time } = spanOfOccurrence(one);
  const located = lastEntry > 0;
  return [
    {
      sessionRef: member.session.ref,
      workspace: workingFolderOf(member) ?? null,
      firstTurn: located ? Math.max(1, firstEntry) : null,
      lastTurn: located ? lastEntry : null,
      offset: offset || null,
      time: isoTime(time ?? member.facts.profile.endedAt),
    },
  ];
}
