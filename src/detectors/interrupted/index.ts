import type { Detector } from "../../core/detector.js";
import { incidentKind } from "../../core/incident.js";
import { parentIdOf, withDescendants } from "../../sessions/relatives.js";
import { HOUR_MS, MINUTE_MS } from "../../util/format.js";

/** Released runbooks know an unfinished turn as `stall`. */
const UNFINISHED_TURN = incidentKind(
  "stall",
  {
    owner: ["none", "whether a process has the session open: live, none or unknown"],
    idle_minutes: [60, "minutes since the log last changed"],
    age_hours: [2, "hours since the last sign of life, by the times in the log"],
    responses: [1, "model responses in the unfinished turn"],
    subject: ["npm run build", "the call that has no result, if there is one"],
    waiting_for_user: [false, "it stopped at a question or an approval"],
  },
  { needsFamily: true, fromAbsence: true },
);

const ENTRIES_SHOWN_BEFORE = 3;

/** A last turn that has no end. */
export const interrupted: Detector = {
  name: "interrupted",
  incidents: [UNFINISHED_TURN],
  categories: { interrupted: { part: "sessions" } },
  derive(_, member, { now, ownerOf }) {
    const run = member.facts.lastRun;
    // A child ends with its parent's process, so only the root is reported.
    if (run?.outcome !== "open" || member.parent || parentIdOf(member) !== undefined) return [];
    const family = withDescendants(member);
    const activeAt = family.reduce(
      (latest, { session, facts }) => Math.max(latest, facts.profile.endedAt ?? session.modifiedAt),
      0,
    );
    const changedAt = family.reduce((latest, { session }) => Math.max(latest, session.modifiedAt), 0);
    const fields = {
      owner: ownerOf(member.session),
      idle_minutes: Math.max(0, Math.floor((now - changedAt) / MINUTE_MS)),
      age_hours: Math.max(0, Math.floor((now - activeAt) / HOUR_MS)),
      responses: run.responses,
      subject: run.pending,
      waiting_for_user: run.awaits === "approval" || run.awaits === "answer",
    };
    const firstEntry = Math.max(1, run.span.lastEntry - ENTRIES_SHOWN_BEFORE);
    return [UNFINISHED_TURN.create(fields, { ...run.span, firstEntry })];
  },
};
