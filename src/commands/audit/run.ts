import { resolve } from "node:path";
import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding, Severity } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { neededFor, tryRunbook } from "../../diagnosis/audit.js";
import { toFindings } from "../../diagnosis/findings.js";
import { outrunIn } from "../../diagnosis/reading/outrun.js";
import { candidatesSince, distinctSessions, lastActivityOf } from "../../diagnosis/reading/scope.js";
import type { ReadingOptions } from "../../diagnosis/reading/sessions.js";
import { readSessions } from "../../diagnosis/reading/sessions.js";
import { priceWarnings } from "../../prices/own-prices.js";
import type { Gap } from "../../runbooks/evaluate.js";
import { findRunbookFile, loadRunbook } from "../../runbooks/library.js";
import type { UnreadableSession } from "../../sessions/inspect.js";
import { unlistedSession } from "../../sessions/inspect.js";
import { listSessions, selectSessions } from "../../sessions/select.js";
import { isoWeek } from "../../util/format.js";
import { parseSince } from "../../util/since.js";

export interface AuditOptions extends ReadingOptions {
  /** A name or a path. */
  runbook: string;
  /** Exactly one of `sessions` and `since` must be given. */
  sessions?: readonly string[];
  since?: string;

  /** A file of the findings that a reader wrote for the manual steps. */
  findings?: string;
}

/** The sessions of an audit. */
interface Chosen {
  sessions: readonly Session[];
  unreadable: UnreadableSession[];
  /** Whether a session counts, now that it has been read. */
  counts(member: DiagnosedSession): boolean;
}

/** Whose checks an audit runs, and how it finds its sessions. */
export interface Auditor {
  runner: string;
  named(selectors: readonly string[], env: Environment): Chosen;
  since(time: number, listed: readonly Session[]): Chosen;
}

const OWN_AUDITOR: Auditor = {
  runner: "audit",
  named: (selectors, env) => ({
    sessions: selectors.flatMap((one) => selectSessions(one, env)),
    unreadable: [],
    counts: () => true,
  }),
  since: (time, listed) => ({
    sessions: candidatesSince(listed, time),
    unreadable: [],
    counts: (member) => lastActivityOf(member) >= time,
  }),
};

function choose({ sessions = [], since }: AuditOptions, auditor: Auditor, env: Environment): Chosen {
  if (sessions.length > 0 === (since !== undefined))
    throw new UsageError("audit takes exactly one of --sessions and --since");
  if (since === undefined) return auditor.named(sessions, env);
  const time = parseSince(since, env.now);
  const listing = listSessions(env);
  const chosen = auditor.since(
    time,
    listing.sessions.toSorted((a, b) => b.modifiedAt - a.modifiedAt),
  );
  chosen.unreadable.push(...listing.unreadable.map(unlistedSession));
  return chosen;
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
  /** How many findings the `--findings` file held, and how many repeated another finding. */
  submitted?: { count: number; duplicates: number };
  /** Checks that neither passed nor tripped, because a log lacks what they measure. */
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

export async function audit(env: Environment, options: AuditOptions, auditor = OWN_AUDITOR): Promise<AuditResult> {
  const runbook = await loadRunbook(findRunbookFile(options.runbook, env));
  const { sessions, unreadable, counts } = choose(options, auditor, env);
  const toRead = options.since === undefined ? neededFor(runbook, sessions, env) : distinctSessions(sessions);
  const reading = await readSessions(toRead, { ...options, runbooks: [runbook] }, env);
  const ids = new Map(sessions.map(({ ref, id }) => [ref, id]));
  const members = reading.members.filter((member) => ids.has(member.session.ref) && counts(member));
  const { occurrences, gaps } = await tryRunbook(runbook, members, auditor.runner, env);
  const scope = isoWeek(env.now);
  const measured = [...(await toFindings(occurrences, { env, members }, { scope, cache: reading.cache })).keys()];
  const { findings, submitted } =
    options.findings === undefined
      ? { findings: measured, submitted: undefined }
      : (await import("./manual-findings.js")).addManualFindings(measured, resolve(env.cwd, options.findings), {
          runbook: runbook.name,
          scope,
          members,
          env,
        });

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
    not_evaluated: describeGaps(gaps),
    unreadable: [
      ...unreadable,
      ...outrunIn(members).map(unlistedSession),
      ...reading.unreadable.map(({ ref, path, error }) => ({
        session_id: ids.get(ref) ?? "",
        transcript_ref: ref,
        error: `${path}: ${error}`,
      })),
    ],
    warnings: await priceWarnings(env),
  };
}
