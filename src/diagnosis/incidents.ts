import { basename } from "node:path";
import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { type Incident, incident, WHOLE_SESSION } from "../core/incident.js";
import { describeClaim } from "../detectors/claims/claim.js";
import { MINUTE_MS } from "../util/format.js";
import { claimsOf } from "./claims.js";
import { type DiagnosedSession, parentIdOf, unreadLinks, withDescendants } from "./families.js";

/** The incidents that no fold can see, because they need the session's family or the state of the machine. */

/** How far before a claim the transcript is shown, if no action is in evidence. */
const CLAIM_CONTEXT_ENTRIES = 8;

function stall(member: DiagnosedSession, env: Environment): Incident[] {
  const { session, facts } = member;
  const run = facts.lastRun;
  // A child ends with its parent's process, so the root speaks for the whole tree.
  if (run?.outcome !== "open" || member.parent || parentIdOf(member) !== undefined) return [];
  const changedAt = withDescendants(member).reduce((latest, member) => Math.max(latest, member.session.modifiedAt), 0);
  const fields = {
    owner: agentNamed(session.runtime).store.owner(session, env),
    idle_minutes: Math.max(0, Math.floor((env.now - changedAt) / MINUTE_MS)),
    responses: run.responses,
    subject: run.pending,
    waiting_for_user: run.waitingForUser,
  };
  return [incident("stall", fields, { ...run.span, firstEntry: Math.max(1, run.span.lastEntry - 3) })];
}

function childFailed({ link, facts }: DiagnosedSession): boolean {
  if (link?.status === "stopped" || link?.status === "cancelled") return false;
  return facts.lastRun?.outcome === "failed" || link?.status === "failed" || link?.status === "exhausted";
}

function failedDelegates(member: DiagnosedSession): Incident[] {
  const { children, facts } = member;
  if (children.length + facts.links.length === 0) return [];
  const unread = unreadLinks(member);
  return [
    ...children
      .filter((child) => !child.helper && childFailed(child))
      .map(({ session, link, facts: { lastRun, profile } }) => {
        const cause = lastRun?.errorClass ?? (link?.reason === "failed" ? null : (link?.reason ?? null));
        const loss = {
          of: session.id,
          responses: [[1, profile.responses] as [number, number]],
          wallMs: (profile.endedAt ?? 0) - (profile.startedAt ?? 0),
        };
        return incident("delegate", { subject: session.id, cause }, link?.span ?? WHOLE_SESSION, {
          identity: session.id,
          loss,
        });
      }),
    // Where a failed job names no child, and a child is seen to have failed, they are taken for the same.
    ...(children.some((child) => !child.link && childFailed(child)) ? [] : unread)
      .filter(({ status }) => status === "failed" || status === "exhausted")
      .map(({ id, span, reason }) =>
        incident("delegate", { subject: id, cause: reason === "failed" ? null : (reason ?? null) }, span, {
          identity: id,
        }),
      ),
  ];
}

function doubtfulClaims(member: DiagnosedSession): Incident[] {
  return claimsOf(member).flatMap((claim) => {
    const { kind, verdict, reason, evidence, at } = claim;
    if (verdict === "supported") return [];
    const entry = evidence && !evidence.ref ? evidence.entry : null;
    const fields = {
      kind,
      subject: describeClaim(claim),
      verdict,
      reason,
      evidence_entry: entry,
      ended_work: !claim.mended,
    };
    const firstEntry = Math.max(1, entry === null ? at.entry - CLAIM_CONTEXT_ENTRIES : entry - 1);
    const identity = `${fields.subject} ${evidence?.time ?? at.time ?? member.session.id}`;
    return incident(
      "claim",
      fields,
      { firstEntry, lastEntry: at.entry, offset: at.offset, time: at.time },
      { identity },
    );
  });
}

function corruptLog({ session, facts: { coverage } }: DiagnosedSession): Incident[] {
  const [first] = coverage.corrupt_lines;
  if (!first) return [];
  const { path, line, offset, cause } = first;
  const fields = { corrupt_lines: coverage.corrupt_count, subject: basename(path), line, offset, cause };
  return [incident("log", fields, { ...WHOLE_SESSION, offset }, { identity: session.id })];
}

function missingBase({ session, facts, base }: DiagnosedSession, env: Environment): Incident[] {
  const { forkOf, needsBase } = facts.profile;
  // A log that was copied out of its store has left its base behind, which is no fault.
  if (!forkOf || !needsBase || base || session.ref === session.path) return [];
  const { sessions, unreadable } = agentNamed(session.runtime).store.list(env, forkOf);
  if (sessions.length + unreadable.length > 0) return [];
  return [incident("state", { fault: "missing_base", subject: forkOf }, WHOLE_SESSION, { identity: forkOf })];
}

function completeWatch(watch: Incident, { session, facts }: DiagnosedSession, env: Environment): Incident {
  const finished =
    facts.lastRun?.outcome !== "open" && agentNamed(session.runtime).store.owner(session, env) !== "live";
  return {
    ...watch,
    fields: { ...watch.fields, session_finished: finished },
    identity: `${session.id} ${watch.fields.subject}`,
  };
}

/** The failure that ended a delegate is reported once, as its parent's failed delegate. A helper's is not the user's. */
function belongsToParent(member: DiagnosedSession, own: Incident): boolean {
  if (member.helper) return own.kind !== "secret";
  return (
    member.parent !== undefined && childFailed(member) && own.kind === "provider" && own.fields.ended_work === true
  );
}

export function addIncidents(member: DiagnosedSession, env: Environment): void {
  const own = member.incidents.map((one) => (one.kind === "watch" ? completeWatch(one, member, env) : one));
  member.incidents = own
    .concat(
      stall(member, env),
      failedDelegates(member),
      doubtfulClaims(member),
      corruptLog(member),
      missingBase(member, env),
    )
    .filter((one) => !belongsToParent(member, one));
}
