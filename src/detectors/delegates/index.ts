import type { Detector } from "../../core/detector.js";
import type { ChildLink, DiagnosedSession } from "../../core/facts.js";
import { type Incident, incidentKind, WHOLE_SESSION } from "../../core/incident.js";
import { childFailed, unreadLinks } from "../../sessions/relatives.js";

const DELEGATE = incidentKind(
  "delegate",
  {
    subject: ["agent-a1b2", "the child that failed"],
    cause: ["overloaded", "the provider error class or the job's reason, if known"],
  },
  { needsFamily: true },
);

const reasonIn = (link: ChildLink | undefined): string | null =>
  link?.reason === "failed" ? null : (link?.reason ?? null);

function failedChild({ session, link, facts: { lastRun, profile } }: DiagnosedSession): Incident {
  const wallMs = (profile.endedAt ?? 0) - (profile.startedAt ?? 0);
  return DELEGATE.create(
    { subject: session.id, cause: lastRun?.errorClass ?? reasonIn(link) },
    link?.span ?? WHOLE_SESSION,
    {
      identity: session.id,
      loss: { of: session.id, responses: [[1, profile.responses]], wallMs },
    },
  );
}

/** Children that ended without finishing their task. */
export const delegates: Detector = {
  name: "delegates",
  incidents: [DELEGATE],
  derive(_, member) {
    const failed = member.children.filter(childFailed);
    // Where a failed job names no child, and a child is seen to have failed, they are taken for the same.
    const unread = failed.some(({ link }) => !link) ? [] : unreadLinks(member);
    return [
      ...failed.filter(({ helper }) => !helper).map(failedChild),
      ...unread
        .filter(({ status }) => status === "failed" || status === "exhausted")
        .map((link) => DELEGATE.create({ subject: link.id, cause: reasonIn(link) }, link.span, { identity: link.id })),
    ];
  },
};
