import type { Facts } from "../core/facts.js";
import type { Severity, Value } from "../core/finding.js";
import type { Incident } from "../core/incident.js";
import type { CallPattern, Check, Condition, Runbook } from "../core/runbook.js";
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

/** A check that could neither hold nor fail, because the log does not record one of its metrics. */
export interface Gap<Of extends Subject = Subject> {
  check: Check;
  subject: Of;
  metric: string;
}

type MetricReader = (subject: Subject, incident?: Incident) => Value | undefined;

function readerOf(name: string): MetricReader {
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

export function holdsFor(conditions: readonly Condition[], { subject, incident }: Hit): boolean {
  return allOf(conditions)(subject, incident);
}

function incidentsFor({ each, match }: Check, subject: Subject): readonly Incident[] {
  return subject.incidents.filter(({ kind, identity }) => kind === each && (!match || identity === match.id));
}

function checksFor(runbook: Runbook, runner: string): Check[] {
  return runbook.checks.filter((check) => !check.runners || check.runners.includes(runner));
}

/** The call patterns that a scan must count for these runbooks. */
export function patternsOf(runbooks: readonly Runbook[]): Record<string, CallPattern> {
  const matches = runbooks.flatMap((runbook) => runbook.checks.flatMap((check) => check.match ?? []));
  return Object.fromEntries(matches.map(({ id, pattern }) => [id, pattern]));
}

/** For each kind of incident, the subjects that have one: most checks need look at no other. */
function byIncidentKind<Of extends Subject>(subjects: readonly Of[]): Map<string, Set<Of>> {
  const having = new Map<string, Set<Of>>();
  for (const subject of subjects.filter(({ incidents }) => incidents.length > 0))
    for (const { kind } of subject.incidents) having.set(kind, (having.get(kind) ?? new Set()).add(subject));
  return having;
}

export function evaluate<Of extends Subject>(
  runbooks: readonly Runbook[],
  subjects: readonly Of[],
  runner: string,
): Hit<Of>[] {
  const having = byIncidentKind(subjects);
  const hits: Hit<Of>[] = [];
  for (const runbook of runbooks) {
    const caught = new Set<Of>();
    for (const check of checksFor(runbook, runner)) {
      const candidates = check.each ? [...(having.get(check.each) ?? [])] : subjects;
      const open = check.fallback ? candidates.filter((subject) => !caught.has(subject)) : candidates;
      for (const hit of open.length > 0 ? hitsOf(runbook, check, open) : []) {
        hits.push(hit);
        caught.add(hit.subject);
      }
    }
  }
  return hits;
}

function hitsOf<Of extends Subject>(runbook: Runbook, check: Check, subjects: readonly Of[]): Hit<Of>[] {
  const [all, any, high] = [allOf(check.all), check.any.map(allOf), check.highWhen && allOf(check.highWhen)];
  const medium = check.mediumWhen.map(allOf);
  const severityOf = (subject: Of, incident?: Incident): Severity => {
    if (high?.(subject, incident)) return "high";
    return check.severity === "low" && medium.some((option) => option(subject, incident)) ? "medium" : check.severity;
  };
  const hits: Hit<Of>[] = [];
  const tryOn = (subject: Of, incident?: Incident): void => {
    if (!all(subject, incident) || (any.length > 0 && !any.some((option) => option(subject, incident)))) return;
    hits.push({ runbook, check, subject, incident, severity: severityOf(subject, incident) });
  };
  subjects.forEach((subject) => {
    if (check.each) for (const one of incidentsFor(check, subject)) tryOn(subject, one);
    else if (subject.facts) tryOn(subject);
  });
  return hits;
}

export function findGaps<Of extends Subject>(
  runbook: Runbook,
  subjects: readonly Of[],
  runner: string,
  hits: readonly Hit[],
): Gap<Of>[] {
  return checksFor(runbook, runner).flatMap((check) => {
    const caught = new Set(hits.filter((one) => one.check === check).map((one) => one.subject));
    return subjects.flatMap((subject) => {
      const missing = subject.facts?.coverage.not_recorded ?? [];
      const unrecorded = conditionsOf(check).find(({ metric }) =>
        missing.some((topic) => topic === findMetric(metric)?.needs),
      );
      return unrecorded && !caught.has(subject) ? { check, subject, metric: unrecorded.metric } : [];
    });
  });
}
