import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { FileError } from "../core/errors.js";
import type { DiagnosedSession, Scanned } from "../core/facts.js";
import type { Finding } from "../core/finding.js";
import type { Runbook, Runner } from "../core/runbook.js";
import type { Session, Unreadable } from "../core/session.js";
import { Cache } from "../facts/cache.js";
import type { Progress } from "../facts/pool.js";
import { Scanner, type ScanOptions } from "../facts/scanner.js";
import { evaluate, patternsOf } from "../runbooks/evaluate.js";
import { loadRunbooks } from "../runbooks/library.js";
import { groupBy } from "../util/collections.js";
import { linkFamilies, scanAncestors, scanWithInlineChildren } from "./families.js";
import { rankFindings, toFindings, withoutSymptoms } from "./findings.js";
import { incidentsOf, inspectInstall, surroundingsOf } from "./incidents.js";
import type { Occurrence } from "./occurrence.js";
import { type Choice, type ScopeOptions, selectScope } from "./scope.js";

export interface ReadingOptions {
  /** False neither reads nor writes the cache. The answers are the same. */
  cache?: boolean;
  progress?: Progress;
}

export interface DiagnosisRequest extends ReadingOptions, ScanOptions {
  runbooks: readonly Runbook[];
  /** Sets of sessions that are judged with no regard to each other or to any store. */
  apart?: readonly (readonly Session[])[];
  /** The sets to judge, now that the sessions have been read. One that is in none still counts as a relative. */
  narrow?(read: DiagnosedSession[]): DiagnosedSession[][];
  /** The agents whose settings are judged with the first set, and the sessions that bear on those. */
  installs?(members: readonly DiagnosedSession[]): { agents: readonly Agent[]; members: readonly DiagnosedSession[] };
  /** Which occurrences become findings. By default all do. */
  keep?(occurrence: Occurrence): boolean;
  /** Only the occurrences are wanted, so that nothing is priced or put in words. */
  withoutFindings?: boolean;
  /** An audit reports every check by itself, in the runbook's order, and ends each signature with its period. */
  audit?: { runner: Runner; period: string };
}

export interface Judged {
  members: DiagnosedSession[];
  findings: Finding[];
  occurrences: Occurrence[];
  /** Those that `keep` left out. */
  leftOut: Occurrence[];
  /** The occurrence that each finding is worded after. */
  leads: Map<Finding, Occurrence>;
}

export interface DiagnosisResult {
  /** One for each set. */
  results: Judged[];
  unreadable: Scanner["unreadable"];
  reading: Scanner["counts"];
}

async function judge(
  members: DiagnosedSession[],
  request: DiagnosisRequest,
  env: Environment,
  cache?: Cache,
): Promise<Judged> {
  const { runbooks, audit } = request;
  const surroundings = surroundingsOf(env);
  // A hook is run by the session's owner, so no lock need be probed.
  if (request.hook) surroundings.ownerOf = () => "live";
  for (const member of members) member.incidents = incidentsOf(member, surroundings);
  const local = request.installs?.(members);
  const installs = await Promise.all(local?.agents.map((agent) => inspectInstall(agent, local.members, env)) ?? []);
  const hits = evaluate(runbooks, [...members, ...installs], audit?.runner ?? "diagnose");
  const parted = groupBy(audit ? hits : withoutSymptoms(hits), (one) => request.keep?.(one) ?? true);
  const [occurrences, leftOut] = [parted.get(true) ?? [], parted.get(false) ?? []];
  const leads = await toFindings(
    request.withoutFindings ? [] : occurrences,
    { env, members },
    { scope: audit?.period, cache },
  );
  const findings = [...leads.keys()];
  return { members, occurrences, leftOut, leads, findings: audit ? findings : rankFindings(findings) };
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
  const { apart, narrow = (read) => [read] } = request;
  const cache = request.cache === false ? undefined : new Cache(env);
  const scanner = new Scanner({ patterns: patternsOf(request.runbooks) }, cache, request);
  const scanned = await scanWithInlineChildren(sessions, scanner);
  const sets = apart
    ? setsOf(apart, scanned)
    : narrow(linkFamilies([...scanned, ...(await scanAncestors(scanned, scanner, env))]).slice(0, scanned.length));
  const results: Judged[] = [];
  for (const members of sets)
    results.push(
      await judge(members, results.length === 0 ? request : { ...request, installs: undefined }, env, cache),
    );
  cache?.save();
  return { results, unreadable: scanner.unreadable, reading: scanner.counts };
}

/** Sessions beside those in scope, from the same cache, with nothing judged. One that cannot be read is left out. */
export async function readSessions(
  sessions: readonly Session[],
  { cache, progress }: ReadingOptions,
  env: Environment,
): Promise<DiagnosedSession[]> {
  if (sessions.length === 0) return [];
  const { runbooks } = await loadRunbooks(env);
  let members: DiagnosedSession[] = [];
  const narrow = (read: DiagnosedSession[]): [] => {
    members = read;
    return [];
  };
  await diagnoseSessions(sessions, { cache, progress, runbooks, narrow }, env);
  return members;
}

export interface ScopeDiagnosis extends Judged, Pick<Choice, "scope" | "from">, Pick<DiagnosisResult, "reading"> {
  /** The period before, which is empty unless it was asked for. */
  earlier: Judged;
  runbooks: readonly Runbook[];
  /** Runbooks, folders and logs. */
  unreadable: Unreadable[];
  unreadableLogs: Unreadable[];
}

type ScopeRequest = ScopeOptions &
  Pick<DiagnosisRequest, "cache" | "progress" | "installs" | "keep"> & { withEarlier?: boolean };

async function judgeScope(options: ScopeRequest, env: Environment, judges: boolean): Promise<ScopeDiagnosis> {
  const { sessions, choose, ...listing } = selectScope(options, env, options.withEarlier);
  const { runbooks, ...library } = await loadRunbooks(env);
  let choice = choose([]);
  const narrow = (read: DiagnosedSession[]): DiagnosedSession[][] => {
    choice = choose(read);
    return judges ? [choice.members, choice.earlier] : [[], []];
  };
  const { results, unreadable, reading } = await diagnoseSessions(sessions, { ...options, runbooks, narrow }, env);
  const [current, earlier] = results as [Judged, Judged];
  const { scope, members, from } = choice;
  const [failure] = unreadable;
  if (scope.kind === "selected" && members.length === 0 && failure)
    throw new FileError("read", failure.path, failure.error);
  const unread = [...(judges ? library.unreadable : []), ...listing.unreadable, ...unreadable];
  return {
    ...current,
    members,
    scope,
    from,
    earlier,
    runbooks,
    unreadable: unread,
    unreadableLogs: unreadable,
    reading,
  };
}

/** `diagnoseSessions` with every runbook, for the sessions that a command's selectors and scope flags name. */
export const diagnoseScope = (options: ScopeRequest, env: Environment): Promise<ScopeDiagnosis> =>
  judgeScope(options, env, true);

/** The same sessions, from the same cache, with nothing judged. */
export const readScope = (options: ScopeRequest, env: Environment): Promise<ScopeDiagnosis> =>
  judgeScope(options, env, false);
