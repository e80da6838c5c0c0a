import { byCost, sumWaste } from "../core/cost.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Cause } from "../core/finding.js";
import { type Finding, severityRank } from "../core/finding.js";
import { madeHere } from "../privacy/gate.js";
import { namesIn } from "../runbooks/template.js";
import { workspaceOf } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";
import { DAY_MS, isoTime } from "../util/format.js";
import type { Judged, ScopeDiagnosis } from "./diagnose.js";
import { withoutCopies } from "./findings.js";
import { type Occurrence, sessionOf, timesOf } from "./occurrence.js";
import { lastActivityOf } from "./scope.js";
import { causeKeyOf, signatureOf } from "./signature.js";

/** With no `--since`, the last days that the logs hold are compared with all before them. */
const LATEST_PERIOD_MS = 7 * DAY_MS;
const FIRST_OF_A_KIND = 3;

export interface Digest {
  /** What matters most comes first. */
  causes: Cause[];
  /** Medium and high causes of the period before that did not come again. */
  gone: Cause[];
  /** Where the period before ends. */
  period_start: string | null;
}

interface Periods {
  start: number;
  /** The workspaces that had a session before the start, and those that had one since. */
  before: ReadonlySet<string>;
  since: ReadonlySet<string>;
}

const workspaceKey = (member: DiagnosedSession): string => workspaceOf(member) ?? "";

function periodsOf({ members, earlier, from }: ScopeDiagnosis): Periods {
  const all = [...members, ...earlier.members];
  const latest = all.reduce((time, member) => Math.max(time, lastActivityOf(member)), -Infinity);
  const start = from === -Infinity ? latest - LATEST_PERIOD_MS : from;
  const startedBefore = (member: DiagnosedSession): boolean =>
    (member.facts.profile.startedAt ?? lastActivityOf(member)) < start;
  return {
    start,
    before: new Set(all.filter(startedBefore).map(workspaceKey)),
    since: new Set(members.filter((member) => lastActivityOf(member) >= start).map(workspaceKey)),
  };
}

function trendOf(times: number[], workspaces: string[], seenEarlier: boolean, periods: Periods): Cause["trend"] {
  if (times.length === 0) return null;
  if (times.every((time) => time < periods.start))
    return workspaces.some((one) => periods.since.has(one)) ? "gone" : null;
  if (seenEarlier || times.some((time) => time < periods.start)) return "recurring";
  return workspaces.some((one) => periods.before.has(one)) ? "new" : null;
}

/** A subject belongs to the cause only if the check's own words name it, and every occurrence has it. */
function subjectOf({ check, incident }: Occurrence, all: readonly Occurrence[]): string | null {
  const subject = incident?.fields.subject;
  const isNamed = namesIn(check.description ?? "").includes(`${incident?.kind}.subject`);
  const isShared = all.every((one) => one.incident?.fields.subject === subject);
  return isNamed && isShared && typeof subject === "string" ? subject : null;
}

function causesOf(
  { findings, leads, occurrences }: Pick<Judged, "findings" | "leads" | "occurrences">,
  earlierKeys: ReadonlySet<string>,
  periods: Periods,
): Map<string, Cause> {
  const bySignature = groupBy(occurrences, (one) => signatureOf(one));
  const led = findings.flatMap((finding) => {
    const lead = leads.get(finding);
    return lead ? { finding, lead } : [];
  });
  const causes = new Map<string, Cause>();
  for (const [key, group] of groupBy(led, ({ lead }) => causeKeyOf(lead))) {
    const [worst] = group;
    if (!worst) continue;
    const found = group.flatMap(({ finding }) => withoutCopies(bySignature.get(finding.signature) ?? []));
    const members = found.flatMap((one) => sessionOf(one) ?? []);
    const places = [...groupBy(members, workspaceKey)].sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
    const times = found.flatMap(timesOf);
    const { severity, category, title } = worst.finding;
    causes.set(key, {
      severity,
      category,
      title,
      subject: subjectOf(worst.lead, found),
      times: Math.max(1, times.length + found.reduce((sum, { incident }) => sum + (incident?.unlisted ?? 0), 0)),
      sessions: new Set(members).size,
      workspaces: places.filter(Boolean),
      waste: sumWaste(group.map(({ finding }) => finding.waste)),
      trend: trendOf(times, places, earlierKeys.has(key), periods),
      last_seen: times.length > 0 ? isoTime(times.reduce((a, b) => Math.max(a, b))) : null,
      signatures: madeHere(group.map(({ finding }) => finding.signature)),
    });
  }
  return causes;
}

/**
 * By severity, with what is gone last; then by the sessions affected, and by cost. Each category's first cause comes
 * before any second, and past its third it waits for the medium ones, so that one kind cannot fill the screen.
 */
function ranked(causes: readonly Cause[]): Cause[] {
  const weight = ({ severity, trend }: Pick<Cause, "severity" | "trend">): number =>
    2 * severityRank(severity) + Number(trend !== "gone");
  const medium = weight({ severity: "medium", trend: null });
  const worstFirst = causes.toSorted((a, b) => b.sessions - a.sessions || byCost(a.waste, b.waste));
  return [...groupBy(worstFirst, (cause) => `${weight(cause)} ${cause.category}`).values()]
    .flatMap((alike) =>
      alike.map((cause, position) => ({
        cause,
        position,
        rank: Math.min(weight(cause), position < FIRST_OF_A_KIND ? Infinity : medium),
      })),
    )
    .sort((a, b) => b.rank - a.rank || a.position - b.position)
    .map(({ cause }) => cause);
}

/** The causes behind the findings that `isShown` lets through. */
export function digestOf(diagnosis: ScopeDiagnosis, isShown = (_finding: Finding) => true): Digest {
  const periods = periodsOf(diagnosis);
  const shownOf = (judged: Judged): Judged => ({ ...judged, findings: judged.findings.filter(isShown) });
  const keysOf = ({ leads }: Judged): Set<string> => new Set([...leads.values()].map(causeKeyOf));
  const currentKeys = keysOf(diagnosis);
  const gone = [...causesOf(shownOf(diagnosis.earlier), currentKeys, periods)].flatMap(([key, cause]) =>
    cause.trend === "gone" && cause.severity !== "low" && !currentKeys.has(key) ? cause : [],
  );
  return {
    causes: ranked([...causesOf(shownOf(diagnosis), keysOf(diagnosis.earlier), periods).values()]),
    gone: ranked(gone),
    period_start: Number.isFinite(periods.start) ? isoTime(periods.start) : null,
  };
}
