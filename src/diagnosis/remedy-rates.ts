import type { DiagnosedSession } from "../core/facts.js";
import type { Effect, Rate } from "../core/remedy.js";
import { verdictOn } from "../remedies/effect.js";
import { rootOf } from "../sessions/relatives.js";
import { DAY_MS } from "../util/format.js";
import { categoryNamed } from "./categories.js";
import { withoutCopies } from "./findings.js";
import { type Occurrence, sessionOf, timesOf } from "./occurrence.js";
import { lastActivityOf } from "./scope.js";

/** How much of the work before a remedy it is compared with, and for how long the digest then reports on it. */
export const FOLLOWED_MS = 30 * DAY_MS;

/** A time, and the start of the session that it lies in. */
type Moment = { time: number; start: number };

const momentsIn = (member: DiagnosedSession, times: readonly number[]): Moment[] =>
  times.map((time) => ({ time, start: rootOf(member).facts.profile.startedAt ?? time }));

/** A fork's copy of a turn has the time of its original. */
function turnsOf(sessions: readonly DiagnosedSession[]): Moment[] {
  const earlier = new Set<number | null>();
  return sessions.flatMap((member) => {
    const own = member.facts.profile.turnStarts.filter(([time]) => time === null || !earlier.has(time));
    for (const [time] of own) earlier.add(time);
    return momentsIn(
      member,
      own.map(([time]) => time ?? lastActivityOf(member)),
    );
  });
}

/**
 * `sessions` are the top-level ones of the remedy's agent and workspace. An agent loads its files when it starts, so
 * what a session did after the remedy counts only if that session began after it.
 */
export function effectOf(
  since: number,
  troubles: readonly Occurrence[],
  sessions: readonly DiagnosedSession[],
): Effect {
  const turns = turnsOf(sessions);
  const times = withoutCopies(troubles).flatMap((one) => {
    const member = sessionOf(one);
    return member ? momentsIn(member, timesOf(one)) : [];
  });
  const lastTime = times.reduce((last, { time }) => (time < since ? Math.max(last, time) : last), 0) || since;
  const rate = (counts: (moment: Moment) => boolean): Rate => ({
    times: times.filter(counts).length,
    turns: turns.filter(counts).length,
  });
  const before = rate(({ time }) => time < since && time >= lastTime - FOLLOWED_MS);
  const after = rate(({ start }) => start >= since);
  const isHarm = troubles.some(({ check }) => categoryNamed(check.category).isHarm);
  return { since: new Date(since).toISOString(), before, after, verdict: verdictOn(before, after, isHarm) };
}
