import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { DoctorError } from "../core/errors.js";
import type { DiagnosedSession, Scanned } from "../core/facts.js";
import type { Finding } from "../core/finding.js";
import type { Runbook, Runner } from "../core/runbook.js";
import type { Session, Unreadable } from "../core/session.js";
import { Cache } from "../facts/cache.js";
import type { Progress } from "../facts/pool.js";
import { Scanner } from "../facts/scanner.js";
import { evaluate, patternsOf } from "../runbooks/evaluate.js";
import { loadRunbooks } from "../runbooks/library.js";
import { groupBy } from "../util/collections.js";
import { linkFamilies, scanAncestors, scanWithInlineChildren } from "./families.js";
import { rankFindings, toFindings, withoutSymptoms } from "./findings.js";
import { incidentsOf, inspectInstall, surroundingsOf } from "./incidents.js";
import { type Scope, type ScopeOptions, selectScope } from "./scope.js";
import type { Occurrence } from "./wording.js";

export interface ReadingOptions {
  /** False neither reads nor writes the cache. The answers are the same. */
  cache?: boolean;
  progress?: Progress;
}

export interface DiagnosisRequest extends ReadingOptions {
  runbooks: readonly Runbook[];
  /** Sets of sessions that are judged with no regard to each other or to any store. */
  apart?: readonly (readonly Session[])[];
  /** Which of the sessions, now that they have been read, are to be judged. The others still count as relatives. */
  narrow?(members: DiagnosedSession[]): DiagnosedSession[];
  /** The agents whose settings are judged too, and the sessions that bear on those. */
  installs?(members: readonly DiagnosedSession[]): { agents: readonly Agent[]; members: readonly DiagnosedSession[] };
  /** An audit reports every check by itself, in the runbook's order, and ends each signature with its period. */
  audit?: { runner: Runner; period: string };
}

export interface Judged {
  members: DiagnosedSession[];
  findings: Finding[];
  occurrences: Occurrence[];
}

export interface DiagnosisResult {
  /** One, or one for each set in `apart`. */
  results: Judged[];
  unreadable: Scanner["unreadable"];
  reading: Scanner["counts"];
}

async function judge(
  read: DiagnosedSession[],
  request: DiagnosisRequest,
  env: Environment,
  cache?: Cache,
): Promise<Judged> {
  const { runbooks, audit } = request;
  const members = request.narrow?.(read) ?? read;
  const surroundings = surroundingsOf(env);
  for (const member of members) member.incidents = incidentsOf(member, surroundings);
  const local = request.installs?.(members);
  const installs = await Promise.all(local?.agents.map((agent) => inspectInstall(agent, local.members, env)) ?? []);
  const hits = evaluate(runbooks, [...members, ...installs], audit?.runner ?? "diagnose");
  const occurrences = audit ? hits : withoutSymptoms(hits);
  const findings = await toFindings(occurrences, env, { scope: audit?.period, cache });
  return { members, occurrences, findings: audit ? findings : rankFindings(findings) };
}

function setsOf(apart: readonly (readonly Session[])[], scanned: readonly Scanned[]): DiagnosedSession[][] {
  const byPath = groupBy(scanned, ({ session }) => session.path);
  return apart.map((set) =>
    linkFamilies([...new Set(set.map(({ path }) => path))].flatMap((path) => byPath.get(path) ?? [])),
  );
}

/** The one way from sessions to findings: read them, join their families, derive, evaluate, price and rank. */
export async function diagnoseSessions(
  sessions: readonly Session[],
  request: DiagnosisRequest,
  env: Environment,
): Promise<DiagnosisResult> {
  const cache = request.cache === false ? undefined : new Cache(env);
  const scanner = new Scanner({ patterns: patternsOf(request.runbooks) }, cache, request.progress);
  const scanned = await scanWithInlineChildren(sessions, scanner);
  const sets = request.apart
    ? setsOf(request.apart, scanned)
    : [linkFamilies([...scanned, ...(await scanAncestors(scanned, scanner, env))]).slice(0, scanned.length)];
  const results: Judged[] = [];
  for (const members of sets) results.push(await judge(members, request, env, cache));
  cache?.save();
  return { results, unreadable: scanner.unreadable, reading: scanner.counts };
}

export interface ScopeDiagnosis extends Judged, Pick<DiagnosisResult, "reading"> {
  scope: Scope;
  /** Runbooks, folders and logs. */
  unreadable: Unreadable[];
  unreadableLogs: Unreadable[];
}

/** `diagnoseSessions` with every runbook, for the sessions that a command's selectors and scope flags name. */
export async function diagnoseScope(
  options: ScopeOptions & Pick<DiagnosisRequest, "cache" | "progress" | "installs">,
  env: Environment,
): Promise<ScopeDiagnosis> {
  const { sessions, narrow, scopeOf, ...listing } = selectScope(options, env);
  const { runbooks, ...library } = await loadRunbooks(env);
  const { results, unreadable, reading } = await diagnoseSessions(sessions, { ...options, runbooks, narrow }, env);
  const [result] = results as [Judged];
  const [failure] = unreadable;
  if (options.selectors?.length && result.members.length === 0 && failure)
    throw new DoctorError(`cannot read ${failure.path}: ${failure.error}`);
  return {
    ...result,
    scope: scopeOf(result.members),
    unreadable: [...library.unreadable, ...listing.unreadable, ...unreadable],
    unreadableLogs: unreadable,
    reading,
  };
}
