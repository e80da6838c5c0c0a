import { sumWaste } from "../core/cost.js";
import type { DiagnosedSession } from "../core/facts.js";
import { type Cause, type Finding, headlineOf } from "../core/finding.js";
import { type AppliedRemedy, isHolding } from "../core/remedy.js";
import { madeHere } from "../privacy/gate.js";
import { namesIn } from "../runbooks/template.js";
import { workspaceOf } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";
import { DAY_MS, isoTime } from "../util/format.js";
import { categoryNamed } from "./categories.js";
import type { Judged, ScopeDiagnosis } from "./diagnose.js";
import { withoutCopies } from "./findings.js";
import { type Occurrence, sessionOf, timesIn, timesOf } from "./occurrence.js";
import { ranked } from "./ranking.js";
import { lastActivityOf } from "./reading/scope.js";
import { causeKeyOf, signatureOf } from "./signature.js";

/** With no `--since`, the last days that the logs hold are compared with all before them. */
const LATEST_PERIOD_MS = 7 * DAY_MS;

export interface Digest {
  /** What matters most comes first. */
  causes: Cause[];
  /** Medium and high causes of the period before that did not come again. */
  gone: Cause[];
  /** The remedies that are in place, each with what came of it. */
  remedies: AppliedRemedy[];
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

/** Within a cause, a finding that needs nothing more comes after one that does. */
const isSettled = ({ severity, remedy }: Finding): boolean => isHolding(remedy) || (severity === "low" && !remedy);

/** `times` are when the cause came. A session that was running when its remedy was added may still have the trouble. */
function isRemedied({ category, remedy }: Finding, times: readonly number[]): boolean {
  if (!remedy?.effect || categoryNamed(category).isHarm) return false;
  const since = Date.parse(remedy.effect.since);
  return remedy.effect.verdict === "worked" || (isHolding(remedy) && times.every((time) => time < since));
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
    const worstFirst = group.toSorted((a, b) => Number(isSettled(a.finding)) - Number(isSettled(b.finding)));
    const [worst] = worstFirst;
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
      ...timesIn(found, severity),
      sessions: new Set(members).size,
      workspaces: places.filter(Boolean),
      waste: sumWaste(group.map(({ finding }) => finding.waste)),
      trend: trendOf(times, places, earlierKeys.has(key), periods),
      last_seen: times.length > 0 ? isoTime(times.reduce((a, b) => Math.max(a, b))) : null,
      remedied: isRemedied(worst.finding, times),
      signatures: madeHere(worstFirst.map(({ finding }) => finding.signature)),
    });
  }
  return causes;
}

/** A harm that has not come again has still been done. */
const withHarmNeverGone = (cause: Cause): Cause =>
  cause.trend === "gone" && categoryNamed(cause.category).isHarm ? { ...cause, trend: null } : cause;

/** The causes behind the findings that `isShown` lets through. */
export function digestOf(diagnosis: ScopeDiagnosis, now: number, isShown = (_finding: Finding) => true): Digest {
  const periods = periodsOf(diagnosis);
  const shownOf = (judged: Judged): Judged => ({ ...judged, findings: judged.findings.filter(isShown) });
  const keysOf = ({ leads }: Judged): Set<string> => new Set([...leads.values()].map(causeKeyOf));
  const currentKeys = keysOf(diagnosis);
  const causes = [...causesOf(shownOf(diagnosis), keysOf(diagnosis.earlier), periods).values()];
  const earlier = causesOf(shownOf(diagnosis.earlier), currentKeys, periods);
  // Two causes may read the same, as one harm does in two projects. What reads the same is not both new and gone.
  const headlines = new Set(causes.map(headlineOf));
  const gone = [...earlier].flatMap(([key, cause]) =>
    cause.trend === "gone" && cause.severity !== "low" && !currentKeys.has(key) && !headlines.has(headlineOf(cause))
      ? cause
      : [],
  );
  return {
    causes: ranked(causes.map(withHarmNeverGone), now),
    gone: ranked(gone, now),
    remedies: diagnosis.remedies.applied,
    period_start: Number.isFinite(periods.start) ? isoTime(periods.start) : null,
  };
}
