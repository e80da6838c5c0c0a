import { resolve } from "node:path";
import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { Finding, Severity } from "../../core/finding.js";
import type { Runbook, Runner } from "../../core/runbook.js";
import { prepareScan, type ReadingOptions } from "../../diagnosis/examine.js";
import type { DiagnosedSession } from "../../diagnosis/families.js";
import { toFindings } from "../../diagnosis/findings.js";
import { addIncidents } from "../../diagnosis/incidents.js";
import { examineInstall, type Installation } from "../../diagnosis/install.js";
import { admit } from "../../diagnosis/scope.js";
import { evaluate, findGaps, type Gap } from "../../runbooks/evaluate.js";
import { findRunbookFile, loadRunbook } from "../../runbooks/library.js";
import type { UnreadableSession } from "../../sessions/inspect.js";
import { familyOf } from "../../sessions/select.js";
import { isoWeek } from "../../util/format.js";
import { chooseSessions, refusalOf } from "./sessions.js";

/** A check on these needs to know what a session's children did. */
const FAMILY_KINDS: readonly unknown[] = ["claim", "delegate", "stall"];

export interface AuditOptions extends ReadingOptions {
  /** A name or a path. */
  runbook: string;
  /** Exactly one of these two. */
  sessions?: readonly string[];
  since?: string;
  /** Whose checks to run. By default those of the program that was called. */
  runner?: Runner;
  /** A file of the findings that a reader wrote for the manual steps. */
  findings?: string;
}

interface NotEvaluated {
  title: string;
  metric: string;
  reason: string;
  sessions: string[];
}

export interface AuditResult {
  runbook: string;
  sessions_checked: number;
  findings: Finding[];
  summary: { title: string; severity: Severity; sessions: number }[];
  /** The steps that take a reader's judgement. The tool does not carry them out. */
  manual: string[];
  /** With a file of findings: how many it held, and how many of those repeated another. */
  submitted?: { count: number; duplicates: number };
  /** Neither passed nor tripped. */
  not_evaluated: NotEvaluated[];
  unreadable: UnreadableSession[];
}

function describeGaps(gaps: readonly Gap<DiagnosedSession>[]): NotEvaluated[] {
  const rows = new Map<string, NotEvaluated>();
  for (const { check, metric, subject } of gaps) {
    const reason = `not recorded by ${agentNamed(subject.session.runtime).title}`;
    const key = `${check.title}\0${metric}\0${reason}`;
    const row = rows.get(key) ?? { title: check.title, metric, reason, sessions: [] };
    rows.set(key, row);
    row.sessions.push(subject.session.ref);
  }
  return [...rows.values()];
}

async function installsFor(
  env: Environment,
  runbook: Runbook,
  members: readonly DiagnosedSession[],
): Promise<Installation[]> {
  if (env.stateDir || !runbook.checks.some(({ each }) => each === "config" || each === "hook")) return [];
  const names = new Set(members.map(({ session }) => session.runtime));
  return Promise.all([...names].map((name) => examineInstall(agentNamed(name), members, env)));
}

export async function audit(env: Environment, options: AuditOptions): Promise<AuditResult> {
  const runbook = await loadRunbook(findRunbookFile(options.runbook, env));
  const runner = options.runner ?? "audit";
  const { chosen, unreadable } = chooseSessions(env, options);
  const { scanner, cache } = prepareScan([runbook], env, options);
  const needsFamily = options.since === undefined && runbook.checks.some(({ each }) => FAMILY_KINDS.includes(each));
  const admitted = await admit(
    needsFamily ? chosen.flatMap((session) => familyOf(session, env)) : chosen,
    scanner,
    env,
  );
  const wanted = new Set(chosen.map(({ ref }) => ref));
  for (const member of env.strict ? admitted : []) {
    const { id, ref } = member.session;
    const error = refusalOf(member);
    if (error && wanted.delete(ref)) unreadable.push({ session_id: id, transcript_ref: ref, error });
  }
  const members = admitted.filter(({ session }) => wanted.has(session.ref));
  for (const member of members) addIncidents(member, env);

  const trips = evaluate([runbook], members, runner);
  const installHits = evaluate([runbook], await installsFor(env, runbook, members), runner);
  const scope = isoWeek(env.now);
  const measured = await toFindings([...trips, ...installHits], env, { scope, cache });
  cache?.save();
  const { findings, submitted } =
    options.findings === undefined
      ? { findings: measured, submitted: undefined }
      : (await import("./manual-findings.js")).addManualFindings(measured, resolve(env.cwd, options.findings), {
          runbook: runbook.name,
          scope,
          members,
          env,
        });
  const idOf = (ref: string): string => chosen.find((session) => session.ref === ref)?.id ?? "";
  return {
    runbook: runbook.name,
    sessions_checked: members.length,
    findings,
    summary: findings.map(({ title, severity, evidence }) => ({
      title,
      severity,
      sessions: evidence.sessionRefs.length,
    })),
    manual: runbook.manual,
    submitted,
    not_evaluated: describeGaps(findGaps(runbook, members, runner, trips)),
    unreadable: [
      ...unreadable,
      ...scanner.unreadable.map(({ ref, path, error }) => ({
        session_id: idOf(ref),
        transcript_ref: ref,
        error: `${path}: ${error}`,
      })),
    ],
  };
}
