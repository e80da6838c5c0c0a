import { agentNamed } from "../../agents/registry.js";
import type { Cost } from "../../core/cost.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding } from "../../core/finding.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import type { Judged } from "../../diagnosis/diagnose.js";
import { type Occurrence, sessionOf, spanOfOccurrence } from "../../diagnosis/occurrence.js";
import type { Activity } from "../../sessions/activity.js";
import { rootOf } from "../../sessions/relatives.js";
import { isoTime } from "../../util/format.js";

/** In the order in which they are listed. */
export const STATES = [
  "waiting_for_permission",
  "failed",
  "stalled",
  "looping",
  "waiting_for_user",
  "working",
  "ended",
] as const;
export type State = (typeof STATES)[number];

export interface SessionStatus {
  id: string;
  ref: string;
  runtime: string;
  workspace: string | null;
  state: State;
  /** For a session at work, the start of its turn. */
  since: string | null;
  /** The call, question or error that the state is about. */
  detail: string | null;
  /** Why the state is only inferred, or null if the agent's files show it. */
  inferred: string | null;
  /** What the session and its children cost. Null if the agent records no tokens. */
  spend: Cost | null;
  /** The findings of the present turn. */
  findings: Finding[];
}

const STATE_OF: Record<Activity["doing"], State> = {
  model: "working",
  tool: "working",
  stalled: "stalled",
  permission: "waiting_for_permission",
  question: "waiting_for_user",
  idle: "waiting_for_user",
  failed: "failed",
  ended: "ended",
};
/** A loop still goes on if no more entries than these follow its last result. */
const LOOP_SLACK = 3;

export const needsUser = (state: State): boolean => state !== "working" && state !== "ended";

export function isInPresentTurn(occurrence: Occurrence): boolean {
  const member = sessionOf(occurrence);
  const start = member && rootOf(member).facts.lastRun?.start;
  if (!start) return false;
  const span = spanOfOccurrence(occurrence);
  return member.parent ? (span.time ?? 0) >= (start.time ?? Infinity) : span.lastEntry > start.lastEntry;
}

function isOngoingLoop(occurrence: Occurrence): boolean {
  const run = sessionOf(occurrence)?.facts.lastRun;
  if (run?.outcome !== "open" || !categoryNamed(occurrence.check.category).isLoop) return false;
  return spanOfOccurrence(occurrence).lastEntry >= run.span.lastEntry - LOOP_SLACK;
}

function detailOf({ doing, subject }: Activity, { facts: { lastRun } }: DiagnosedSession): string | null {
  if (doing === "question") return "it asked a question";
  if (doing === "stalled") return "nothing from the model";
  if (doing === "failed") return `provider error: ${lastRun?.errorClass?.replace("_", " ") ?? "unknown"}`;
  if (doing === "ended") return lastRun?.outcome === "open" ? "in mid-turn" : null;
  return doing === "model" ? null : subject;
}

function inferenceOf({ guessed }: Activity, runtime: string): string | null {
  const { title, store } = agentNamed(runtime);
  if (guessed === "owner") return `No process of ${title} is seen to own the session, so this goes by its log.`;
  if (guessed === "prompt") return `${title} has logged no prompt, but the open call may need approval.`;
  return store.guessesOwner
    ? `${title} does not record its owner, so this goes by the processes that are running.`
    : null;
}

export function rowOf(root: DiagnosedSession, activity: Activity, judged: Judged, spend: Cost | null): SessionStatus {
  const { id, ref, runtime } = root.session;
  const loop = STATE_OF[activity.doing] === "working" ? judged.occurrences.find(isOngoingLoop) : undefined;
  return {
    id,
    ref,
    runtime,
    workspace: root.facts.profile.workspace ?? null,
    state: loop ? "looping" : STATE_OF[activity.doing],
    since: isoTime(loop?.incident?.span.time ?? activity.since),
    detail: detailOf(activity, root),
    inferred: inferenceOf(activity, runtime),
    spend,
    findings: judged.findings,
  };
}
