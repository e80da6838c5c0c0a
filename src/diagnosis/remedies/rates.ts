import type { DiagnosedSession } from "../../core/facts.js";
import type { Incident } from "../../core/incident.js";
import type { Effect, Rate } from "../../core/remedy.js";
import { verdictOn } from "../../remedies/effect.js";
import { holdsFor } from "../../runbooks/evaluate.js";
import { isTopLevel, rootOf } from "../../sessions/relatives.js";
import { DAY_MS } from "../../util/format.js";
import { categoryNamed } from "../categories.js";
import { withoutCopies } from "../findings.js";
import { type Occurrence, sessionOf, timesOf } from "../occurrence.js";
import { lastActivityOf } from "../reading/scope.js";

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

/** Adds the same trouble where it came too seldom in one session to be a finding. */
function withLesser(troubles: readonly Occurrence[], sessions: readonly DiagnosedSession[]): Occurrence[] {
  const keyOf = ({ kind, identity }: Incident): string => `${kind} ${identity}`;
  const byKey = new Map(
    troubles.flatMap((one) => (one.incident?.identity ? [[keyOf(one.incident), one] as const] : [])),
  );
  const found = new Set(troubles.map(({ incident }) => incident));
  const lesser = sessions.flatMap((subject) =>
    subject.incidents.flatMap((incident) => {
      const alike = !found.has(incident) && byKey.get(keyOf(incident));
      return alike && holdsFor(alike.check.all, { ...alike, subject, incident }) ? { ...alike, subject, incident } : [];
    }),
  );
  return [...troubles, ...lesser];
}

/** `sessions` are those of the remedy's agent and workspace. */
export function effectOf(
  since: number,
  troubles: readonly Occurrence[],
  sessions: readonly DiagnosedSession[],
): Effect {
  const turns = turnsOf(sessions.filter(isTopLevel));
  const times = withoutCopies(withLesser(troubles, sessions)).flatMap((one) => {
    const member = sessionOf(one);
    return member ? momentsIn(member, timesOf(one)) : [];
  });
  const lastTime = times.reduce((last, { time }) => (time < since ? Math.max(last, time) : last), 0) || since;
  const rate = (counts: (moment: Moment) => boolean): Rate => ({
    times: times.filter(counts).length,
    turns: turns.filter(counts).length,
  });
  const before = rate(({ time }) => time < since && time >= lastTime - FOLLOWED_MS);
  // An agent loads its files when it starts. A session that goes on a day later has most likely been resumed.
  const after = rate(({ start, time }) => start >= since || time >= since + DAY_MS);
  const isHarm = troubles.some(({ check }) => categoryNamed(check.category).isHarm);
  return { since: new Date(since).toISOString(), before, after, verdict: verdictOn(before, after, isHarm) };
}
