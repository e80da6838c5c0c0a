import type { Detector } from "../../core/detector.js";
import { incidentKind } from "../../core/incident.js";
import { activityOf } from "../../sessions/activity.js";
import { parentIdOf, withDescendants } from "../../sessions/relatives.js";
import { MINUTE_MS } from "../../util/format.js";

const WAIT = incidentKind("wait", {
  on: ["permission", "what a running session waits for now: permission, answer or model"],
  minutes: [11, "for how long"],
  subject: ["npm test", "the call that needs the permission"],
  inferred: [false, "the agent does not record the prompt, and only the call suggests it"],
});

const AWAITED: Record<string, string> = { permission: "permission", question: "answer", stalled: "model" };

/** A turn that is held up at this moment, in a session that a process has open. */
export const waits: Detector = {
  name: "waits",
  incidents: [WAIT],
  categories: {},
  derive(_, member, surroundings) {
    const run = member.facts.lastRun;
    if (!run || member.parent || parentIdOf(member) !== undefined) return [];
    if (!withDescendants(member).some(({ facts }) => facts.lastRun?.outcome === "open")) return [];
    const { doing, since, subject, guessed } = activityOf(member, surroundings);
    const on = AWAITED[doing];
    if (!on || guessed === "owner") return [];
    const minutes = Math.max(0, Math.floor((surroundings.now - since) / MINUTE_MS));
    return [WAIT.create({ on, minutes, subject, inferred: guessed === "prompt" }, run.span)];
  },
};
