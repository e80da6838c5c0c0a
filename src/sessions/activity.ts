import type { Surroundings } from "../core/detector.js";
import type { DiagnosedSession, LastRun } from "../core/facts.js";
import type { OwnStatus } from "../core/session.js";
import { MINUTE_MS } from "../util/format.js";
import { withDescendants } from "./relatives.js";

const STALLED_AFTER_MS = 4 * MINUTE_MS;
/** A call that reads or edits a file and is still open after this long is probably at a prompt. */
const FILE_CALL_MS = 15_000;
/** Without proof of an owner, a session counts as running for this long after its last record. */
export const PRESUMED_RUNNING_MS = 30 * MINUTE_MS;

/** What a session is doing now. `question` is asked in mid-turn, and `idle` is between turns. */
export interface Activity {
  doing: "model" | "tool" | "stalled" | "permission" | "question" | "idle" | "failed" | "ended";
  since: number;
  /** The call that has no result. */
  subject: string | null;
  /** What was guessed, where the agent's files do not settle it. */
  guessed?: "owner" | "prompt";
}

const activeAt = ({ facts, session }: DiagnosedSession): number => facts.lastRun?.activeAt ?? session.modifiedAt;

/** The open runs of the present turn, the children's included. One that a child left open earlier is not among them. */
function openRuns(family: readonly DiagnosedSession[], turn: LastRun | null): LastRun[] {
  return family.flatMap((member) => {
    const run = member.facts.lastRun;
    return run?.outcome === "open" && (run === turn || activeAt(member) >= (turn?.start.time ?? 0)) ? run : [];
  });
}

function waitInLog(runs: readonly LastRun[], now: number): Omit<Activity, "since"> | undefined {
  for (const { awaits, pending: subject, activeAt: since } of runs) {
    if (awaits === "approval") return { doing: "permission", subject };
    if (awaits === "answer") return { doing: "question", subject: null };
    if (awaits === "escalation" || (awaits === "file" && now - (since ?? now) >= FILE_CALL_MS))
      return { doing: "permission", subject, guessed: "prompt" };
  }
  return undefined;
}

function whileRunning(
  turn: LastRun | null,
  runs: readonly LastRun[],
  lastActive: number,
  said: OwnStatus | undefined,
  now: number,
): Activity {
  const since = said?.since ?? lastActive;
  const calling = runs.findLast(({ awaits }) => awaits !== "model" && awaits !== "delegate");
  const subject = (calling ?? turn)?.pending ?? null;
  if (said?.doing === "permission") return { doing: "permission", since, subject };
  if (said?.doing === "question") return { doing: "question", since, subject: null };
  if (said ? said.doing === "nothing" : turn?.outcome !== "open")
    return { doing: turn?.outcome === "failed" ? "failed" : "idle", since, subject: null };

  const wait = said ? undefined : waitInLog(runs, now);
  if (wait) return { ...wait, since: lastActive };
  const awaitsModel = !calling && runs.some(({ awaits }) => awaits === "model");
  const silentSince = Math.max(lastActive, since);
  if (awaitsModel && now - silentSince >= STALLED_AFTER_MS)
    return { doing: "stalled", since: silentSince, subject: null };
  const startedAt = turn?.outcome === "open" ? turn.start.time : null;
  return { doing: subject && !awaitsModel ? "tool" : "model", since: startedAt ?? since, subject };
}

/** Goes by what the agent's process says of itself, where it says anything, and else by the ends of the family's logs. */
export function activityOf(root: DiagnosedSession, { now, ownerOf, ownStatusOf }: Surroundings): Activity {
  const family = withDescendants(root);
  const turn = root.facts.lastRun;
  const latest = (timeOf: (member: DiagnosedSession) => number): number =>
    family.reduce((time, member) => Math.max(time, timeOf(member)), 0);
  const lastActive = latest(activeAt);
  const owner = ownerOf(root.session);
  const said = ownStatusOf(root.session);
  const running = whileRunning(turn, openRuns(family, turn), lastActive, said, now);
  if (owner === "live") return running;

  const ended: Activity = { doing: "ended", since: lastActive, subject: null };
  if (owner === "none") return ended;
  const age =
    now -
    Math.min(
      lastActive,
      latest(({ session }) => session.modifiedAt),
    );
  const mayRun = age < PRESUMED_RUNNING_MS && (said !== undefined || turn?.outcome === "open");
  return { ...(mayRun ? running : ended), guessed: "owner" };
}
