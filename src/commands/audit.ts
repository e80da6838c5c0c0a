import { resolve } from "node:path";
import { prepareScan, type ReadingOptions } from "../diagnosis/examine.js";
import { toFindings } from "../diagnosis/findings.js";
import { addIncidents } from "../diagnosis/incidents.js";
import { examineInstall, type Installation } from "../diagnosis/install.js";
import type { Patient } from "../diagnosis/patient.js";
import { admit } from "../diagnosis/scope.js";
import type { Environment } from "../model/environment.js";
import type { Finding, Severity } from "../model/finding.js";
import { isoWeek } from "../model/format.js";
import type { Runbook, Runner } from "../model/runbook.js";
import { evaluate, findGaps, type Gap } from "../runbooks/evaluate.js";
import { findRunbookFile, loadRunbook } from "../runbooks/library.js";
import { runtimeNamed } from "../runtimes/registry.js";
import type { UnreadableSession } from "../store/inspect.js";
import { familyOf } from "../store/select.js";
import { chooseSessions, refusalOf } from "./audit-sessions.js";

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

function describeGaps(gaps: readonly Gap<Patient>[]): NotEvaluated[] {
  const rows = new Map<string, NotEvaluated>();
  for (const { check, metric, subject } of gaps) {
    const reason = `not recorded by ${runtimeNamed(subject.session.runtime).title}`;
    const key = `${check.title}\0${metric}\0${reason}`;
    const row = rows.get(key) ?? { title: check.title, metric, reason, sessions: [] };
    rows.set(key, row);
    row.sessions.push(subject.session.ref);
  }
  return [...rows.values()];
}

async function installsFor(env: Environment, runbook: Runbook, patients: readonly Patient[]): Promise<Installation[]> {
  if (env.stateDir || !runbook.checks.some(({ each }) => each === "config" || each === "hook")) return [];
  const names = new Set(patients.map(({ session }) => session.runtime));
  return Promise.all([...names].map((name) => examineInstall(runtimeNamed(name), patients, env)));
}

export async function audit(env: Environment, options: AuditOptions): Promise<AuditResult> {
  const runbook = await loadRunbook(findRunbookFile(options.runbook, env));
  const runner = options.runner ?? env.standsInFor ?? "audit";
  const { chosen, unreadable } = chooseSessions(env, options);
  const { scanner, cache } = prepareScan([runbook], env, options);
  const needsFamily = options.since === undefined && runbook.checks.some(({ each }) => FAMILY_KINDS.includes(each));
  const admitted = await admit(
    needsFamily ? chosen.flatMap((session) => familyOf(session, env)) : chosen,
    scanner,
    env,
  );
  const wanted = new Set(chosen.map(({ ref }) => ref));
  for (const patient of env.standsInFor ? admitted : []) {
    const { id, ref } = patient.session;
    const error = refusalOf(patient);
    if (error && wanted.delete(ref)) unreadable.push({ session_id: id, transcript_ref: ref, error });
  }
  const patients = admitted.filter(({ session }) => wanted.has(session.ref));
  for (const patient of patients) addIncidents(patient, env);

  const trips = evaluate([runbook], patients, runner);
  const installTrips = evaluate([runbook], await installsFor(env, runbook, patients), runner);
  const scope = isoWeek(env.now);
  const measured = await toFindings([...trips, ...installTrips], env, { scope, cache });
  cache?.save();
  const { findings, submitted } =
    options.findings === undefined
      ? { findings: measured, submitted: undefined }
      : (await import("../diagnosis/manual-findings.js")).addManualFindings(
          measured,
          resolve(env.cwd, options.findings),
          { runbook: runbook.name, scope, patients, env },
        );
  const idOf = (ref: string): string => chosen.find((session) => session.ref === ref)?.id ?? "";
  return {
    runbook: runbook.name,
    sessions_checked: patients.length,
    findings,
    summary: findings.map(({ title, severity, evidence }) => ({
      title,
      severity,
      sessions: evidence.sessionRefs.length,
    })),
    manual: runbook.manual,
    submitted,
    not_evaluated: describeGaps(findGaps(runbook, patients, runner, trips)),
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
