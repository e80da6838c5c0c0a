import type { Detector } from "../../core/detector.js";
import type { ChildLink, DiagnosedSession } from "../../core/facts.js";
import { type Incident, incidentKind, type Loss } from "../../core/incident.js";
import { type Span, WHOLE_SESSION } from "../../core/place.js";
import { childFailed, unreadLinks } from "../../sessions/relatives.js";

const DELEGATE = incidentKind(
  "delegate",
  {
    subject: ["agent-a1b2", "the child that failed"],
    cause: ["overloaded", "the provider error class or the job's reason, if known"],
    failures: [1, "how many of the session's children failed"],
    later_completed: [false, "a child that was started later completed"],
  },
  { needsFamily: true },
);

const reasonIn = (link: ChildLink | undefined): string | null =>
  link?.reason === "failed" ? null : (link?.reason ?? null);

/** How the session's children did as a whole, which decides how much one failure matters. */
interface Siblings {
  failures: number;
  lastCompletedEntry: number;
}

function failure(subject: string, cause: string | null, span: Span, siblings: Siblings, loss?: Loss): Incident {
  const later_completed = span.firstEntry > 0 && siblings.lastCompletedEntry > span.firstEntry;
  return DELEGATE.create({ subject, cause, failures: siblings.failures, later_completed }, span, {
    identity: subject,
    loss,
  });
}

function failedChild({ session, link, facts: { lastRun, profile } }: DiagnosedSession, siblings: Siblings): Incident {
  const wallMs = (profile.endedAt ?? 0) - (profile.startedAt ?? 0);
  const loss: Loss = { of: session.id, responses: [[1, profile.responses]], wallMs };
  return failure(session.id, lastRun?.errorClass ?? reasonIn(link), link?.span ?? WHOLE_SESSION, siblings, loss);
}

/** Children that ended without finishing their task. */
export const delegateFailed: Detector = {
  name: "delegate-failed",
  incidents: [DELEGATE],
  categories: { delegate_failed: { part: "children" }, stale_notification: { part: "children" } },
  derive(_, member) {
    const failed = member.children.filter(childFailed);
    // A failed child that no job names may be the child of a failed job, so such jobs are not counted as well.
    const unread = failed.some(({ link }) => !link) ? [] : unreadLinks(member);
    const children = failed.filter(({ helper }) => !helper);
    const links = unread.filter(({ status }) => status === "failed" || status === "exhausted");
    const completed = member.facts.links.filter(({ status, helper }) => status === "completed" && !helper);
    const siblings = {
      failures: children.length + links.length,
      lastCompletedEntry: completed.reduce((last, { span }) => Math.max(last, span.firstEntry), 0),
    };
    return [
      ...children.map((child) => failedChild(child, siblings)),
      ...links.map((link) => failure(link.id, reasonIn(link), link.span, siblings)),
    ];
  },
};
