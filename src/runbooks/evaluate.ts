import type { Severity } from "../core/finding.js";
import {
  incident as createIncident,
  type Incident,
  type IncidentKind,
  type Value,
  WHOLE_SESSION,
} from "../core/incident.js";
import type { CallPattern, Check, Condition, Runbook, Runner } from "../core/runbook.js";
import type { Facts } from "../facts/fold-facts.js";
import { findMetric } from "./metrics.js";

/** What checks are tried on: a session, or an install, which has incidents but no facts. */
export interface Subject {
  facts?: Facts;
  incidents: readonly Incident[];
}

export interface Hit<Of extends Subject = Subject> {
  runbook: Runbook;
  check: Check;
  subject: Of;
  incident?: Incident;
  severity: Severity;
}

/** A check that could neither trip nor pass, because the log does not record one of its metrics. */
export interface Gap<Of extends Subject = Subject> {
  check: Check;
  subject: Of;
  metric: string;
}

type Reader = (subject: Subject, incident?: Incident) => Value | undefined;

function readerOf(name: string): Reader {
  const { kind, read, needs, parts = [] } = findMetric(name) ?? {};
  if (kind) return (_, incident) => incident?.fields[name.slice(kind.length + 1)] ?? null;
  return ({ facts }) =>
    read && facts && !(needs && facts.coverage.not_recorded.includes(needs)) ? read(facts, ...parts) : undefined;
}

/** Undefined where the log does not record it. */
export function metricValue(name: string, subject: Subject, incident?: Incident): Value | undefined {
  return readerOf(name)(subject, incident);
}

function compare(actual: Value, { op, value }: Condition): boolean {
  if (op === "==") return actual === value;
  if (op === "!=") return actual !== value;
  if (typeof actual !== "number" || typeof value !== "number") return false;
  return op === ">=" ? actual >= value : op === ">" ? actual > value : op === "<=" ? actual <= value : actual < value;
}

export function conditionsOf(check: Check): Condition[] {
  return [...check.all, ...check.any.flat()];
}

type Test = (subject: Subject, incident?: Incident) => boolean;

/** Metrics are looked up once, and not for each of thousands of subjects. */
function allOf(conditions: readonly Condition[]): Test {
  const tests = conditions.map((condition): Test => {
    const read = readerOf(condition.metric);
    return (subject, incident) => {
      const actual = read(subject, incident);
      return actual !== undefined && compare(actual, condition);
    };
  });
  return (subject, incident) => tests.every((test) => test(subject, incident));
}

/** A pattern that no call fits still has its counts, so that a check can ask for `match.count == 0`. */
function incidentsFor({ each, match }: Check, subject: Subject): readonly Incident[] {
  const incidents = subject.incidents.filter(
    ({ kind, identity }) => kind === each && (!match || identity === match.id),
  );
  return match && subject.facts && incidents.length === 0 ? [NO_MATCH] : incidents;
}

const NO_MATCH = createIncident("match", { count: 0, errors: 0, most_in_a_turn: 0, subject: null }, WHOLE_SESSION);

function checksFor(runbook: Runbook, runner: Runner): Check[] {
  return runbook.checks.filter((check) => !check.runners || check.runners.includes(runner));
}

/** The call patterns that a scan must count for these runbooks. */
export function patternsOf(runbooks: readonly Runbook[]): Record<string, CallPattern> {
  const matches = runbooks.flatMap((runbook) => runbook.checks.flatMap((check) => check.match ?? []));
  return Object.fromEntries(matches.map(({ id, pattern }) => [id, pattern]));
}

/** For each kind of incident, the subjects that have one: most checks need look at no other. */
function byIncidentKind<Of extends Subject>(subjects: readonly Of[]): Map<IncidentKind, Set<Of>> {
  const having = new Map<IncidentKind, Set<Of>>();
  for (const subject of subjects.filter(({ incidents }) => incidents.length > 0))
    for (const { kind } of subject.incidents) having.set(kind, (having.get(kind) ?? new Set()).add(subject));
  return having;
}

export function evaluate<Of extends Subject>(
  runbooks: readonly Runbook[],
  subjects: readonly Of[],
  runner: Runner,
): Hit<Of>[] {
  const having = byIncidentKind(subjects);
  const trips: Hit<Of>[] = [];
  for (const runbook of runbooks) {
    const caught = new Set<Of>();
    for (const check of checksFor(runbook, runner)) {
      const candidates = check.each && !check.match ? [...(having.get(check.each) ?? [])] : subjects;
      const open = check.fallback ? candidates.filter((subject) => !caught.has(subject)) : candidates;
      for (const trip of open.length > 0 ? hitsOf(runbook, check, open) : []) {
        trips.push(trip);
        caught.add(trip.subject);
      }
    }
  }
  return trips;
}

function hitsOf<Of extends Subject>(runbook: Runbook, check: Check, subjects: readonly Of[]): Hit<Of>[] {
  const [all, any, high] = [allOf(check.all), check.any.map(allOf), check.highWhen && allOf(check.highWhen)];
  const trips: Hit<Of>[] = [];
  const tryOn = (subject: Of, incident?: Incident): void => {
    if (!all(subject, incident) || (any.length > 0 && !any.some((option) => option(subject, incident)))) return;
    trips.push({ runbook, check, subject, incident, severity: high?.(subject, incident) ? "high" : check.severity });
  };
  subjects.forEach((subject) => {
    if (check.each) for (const one of incidentsFor(check, subject)) tryOn(subject, one);
    else if (subject.facts) tryOn(subject);
  });
  return trips;
}

export function findGaps<Of extends Subject>(
  runbook: Runbook,
  subjects: readonly Of[],
  runner: Runner,
  trips: readonly Hit<Of>[],
): Gap<Of>[] {
  return checksFor(runbook, runner).flatMap((check) => {
    const tripped = new Set(trips.filter((one) => one.check === check).map((one) => one.subject));
    return subjects.flatMap((subject) => {
      const missing = subject.facts?.coverage.not_recorded ?? [];
      const blind = conditionsOf(check).find(({ metric }) =>
        missing.some((topic) => topic === findMetric(metric)?.needs),
      );
      return blind && !tripped.has(subject) ? { check, subject, metric: blind.metric } : [];
    });
  });
}
