import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Finding, Place } from "../core/finding.js";
import { type Span, type Value, WHOLE_SESSION } from "../core/incident.js";
import { own } from "../core/json.js";
import { conditionsOf, type Hit, metricValue } from "../runbooks/evaluate.js";
import { fillText, fillWords, type Lookup } from "../runbooks/template.js";
import { doctorCommand } from "../sessions/read.js";
import { digest } from "../util/digest.js";
import { isoTime } from "../util/format.js";
import { shellLine } from "../util/shell-quote.js";
import type { Installation } from "./incidents.js";

/** A check that holds for one session, one incident in it, or one agent's settings. */

export type Occurrence = Hit<DiagnosedSession | Installation>;

export const sessionOf = ({ subject }: Occurrence): DiagnosedSession | undefined =>
  subject.facts ? subject : undefined;
export const runtimeOf = ({ subject }: Occurrence): string =>
  subject.facts ? subject.session.runtime : subject.runtime;

export function spanOfOccurrence({ incident, subject, check }: Occurrence): Span {
  if (incident) return incident.span;
  const run = subject.facts?.health.longest_identical_run;
  const isAboutRun = conditionsOf(check).some(({ metric }) => metric.startsWith("longest_identical_run."));
  return run && isAboutRun
    ? { ...WHOLE_SESSION, firstEntry: run.first_entry, lastEntry: run.last_entry + 1 }
    : WHOLE_SESSION;
}

function lookupFor(one: Occurrence): Lookup {
  const session = sessionOf(one)?.session;
  const runtime = agentNamed(runtimeOf(one));
  const { firstEntry, lastEntry } = spanOfOccurrence(one);
  const context: Record<string, () => Value> = {
    ref: () => session?.ref ?? null,
    session: () => session?.id ?? null,
    runtime: () => runtime.name,
    agent: () => runtime.title,
    range: () => (lastEntry > 0 ? `${Math.max(1, firstEntry)}-${lastEntry}` : "last:20"),
    resume: () => (session && runtime.resume ? shellLine(runtime.resume(session)) : null),
  };
  return (name) => (own(context, name) ?? (() => metricValue(name, one.subject, one.incident)))() ?? null;
}

/** `scope` ends the signature. By default it is the cause, which is the same wherever that cause recurs. */
export function signatureOf(one: Occurrence, scope?: string): string {
  const { runbook, check, incident } = one;
  if (check.signature) return fillText(check.signature, lookupFor(one));
  const occasion = check.match ? "" : (incident?.identity ?? incident?.span.time ?? sessionOf(one)?.session.id);
  const cause = check.cause ? fillText(check.cause, lookupFor(one)) : occasion;
  return [runbook.name, check.category, check.id, scope ?? digest(`${runtimeOf(one)} ${cause}`)].join(":");
}

export function placeOf(one: Occurrence): Place[] {
  const member = sessionOf(one);
  if (!member) return [];
  const { firstEntry, lastEntry, offset, time } = spanOfOccurrence(one);
  const { workspace, endedAt } = member.facts.profile;
  const located = lastEntry > 0;
  return [
    {
      sessionRef: member.session.ref,
      workspace: workspace ?? member.parent?.facts.profile.workspace ?? null,
      firstTurn: located ? Math.max(1, firstEntry) : null,
      lastTurn: located ? lastEntry : null,
      offset: offset || null,
      time: isoTime(time ?? endedAt),
    },
  ];
}

function defaultShow(one: Occurrence): string {
  if (!sessionOf(one)) return "check {runtime}";
  if (spanOfOccurrence(one).lastEntry > 0) return "transcript {ref} --range {range}";
  return conditionsOf(one.check).some(({ metric }) => metric.startsWith("apilog."))
    ? "apilog {ref} --health"
    : "transcript {ref} --health";
}

type Words = Pick<Finding, "description" | "nextAction"> & Pick<Finding["evidence"], "doctorCommand" | "metrics">;

export function wordsOf(one: Occurrence, env: Environment): Words {
  const { check, runbook } = one;
  const lookup = lookupFor(one);
  const metrics = Object.fromEntries(conditionsOf(check).map(({ metric }) => [metric, lookup(metric)]));
  const measured = Object.entries(metrics).map(([name, value]) => `${name} is ${value}`);
  const nextAction = own(check.nextAction, runtimeOf(one)) ?? check.nextAction.default;
  return {
    description: check.description ? fillText(check.description, lookup) : `${measured.join(", and ")}.`,
    nextAction: nextAction
      ? fillText(nextAction, lookup)
      : `Look at the evidence, then follow the runbook ${runbook.name}.`,
    doctorCommand: doctorCommand(fillWords(check.show ?? defaultShow(one), lookup), env),
    metrics,
  };
}
