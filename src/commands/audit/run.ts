import { resolve } from "node:path";
import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding, Severity } from "../../core/finding.js";
import type { Runbook, Runner } from "../../core/runbook.js";
import { INCIDENT_KINDS } from "../../detectors/registry.js";
import type { Judged, ReadingOptions } from "../../diagnosis/diagnose.js";
import { diagnoseSessions } from "../../diagnosis/diagnose.js";
import { distinctSessions, lastActivityOf } from "../../diagnosis/scope.js";
import { priceWarnings } from "../../prices/own-prices.js";
import { findGaps, type Gap } from "../../runbooks/evaluate.js";
import { findRunbookFile, loadRunbook } from "../../runbooks/library.js";
import type { UnreadableSession } from "../../sessions/inspect.js";
import { familyOf } from "../../sessions/select.js";
import { isoWeek } from "../../util/format.js";
import { chooseSessions, refusalOf } from "./sessions.js";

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
  warnings?: string[];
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

function usesKindThat(runbook: Runbook, trait: "needsFamily" | "inSettings"): boolean {
  return runbook.checks.some(({ each }) => each !== undefined && INCIDENT_KINDS.get(each)?.[trait]);
}

export async function audit(env: Environment, options: AuditOptions): Promise<AuditResult> {
  const runbook = await loadRunbook(findRunbookFile(options.runbook, env));
  const runner = options.runner ?? "audit";
  const { chosen, unreadable, activeSince = -Infinity } = chooseSessions(env, options);
  const wanted = new Set(chosen.map(({ ref }) => ref));
  const isWanted = (member: DiagnosedSession): boolean => {
    const { id, ref } = member.session;
    const error = env.strict && wanted.has(ref) ? refusalOf(member) : undefined;
    if (error && wanted.delete(ref)) unreadable.push({ session_id: id, transcript_ref: ref, error });
    return wanted.has(ref) && lastActivityOf(member) >= activeSince;
  };
  const checksSettings = !env.stateDir && usesKindThat(runbook, "inSettings");
  const withFamilies = options.since === undefined && usesKindThat(runbook, "needsFamily");
  const scope = isoWeek(env.now);
  const { results, unreadable: unread } = await diagnoseSessions(
    distinctSessions(withFamilies ? chosen.flatMap((session) => familyOf(session, env)) : chosen),
    {
      cache: options.cache,
      progress: options.progress,
      runbooks: [runbook],
      audit: { runner, period: scope },
      narrow: (read) => [read.filter(isWanted)],
      installs: (members) => {
        const names = new Set(checksSettings ? members.map(({ session }) => session.runtime) : []);
        return { members, agents: [...names].map(agentNamed) };
      },
    },
    env,
  );
  const [{ members, occurrences, findings: measured }] = results as [Judged];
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
    not_evaluated: describeGaps(findGaps(runbook, members, runner, occurrences)),
    unreadable: [
      ...unreadable,
      ...unread.map(({ ref, path, error }) => ({
        session_id: idOf(ref),
        transcript_ref: ref,
        error: `${path}: ${error}`,
      })),
    ],
    warnings: await priceWarnings(env),
  };
}
