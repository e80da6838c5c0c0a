import { statSync } from "node:fs";
import { dirname } from "node:path";
import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { Event } from "../core/event.js";
import type { Member } from "../core/facts.js";
import { responseId } from "../core/ledger.js";
import type { Session } from "../core/session.js";
import { readUntil } from "../sessions/read.js";
import { listTopLevel } from "../sessions/select.js";
import { groupBy } from "../util/collections.js";

/** Which of the sessions that hold a response made it. A copy keeps the id and the time of its original. */

/** An agent creates its log within this time of the record that it first writes there. */
const SLACK_MS = 5000;

function createdAt({ path }: Session): number {
  try {
    return statSync(path).birthtimeMs || Infinity;
  } catch {
    return Infinity;
  }
}

/** When the log was created, if that was while the session ran. A later time is that of a backup or a move. */
function begunAt({ session, facts }: Member): number {
  const time = createdAt(session);
  return time <= (facts.profile.endedAt ?? 0) + SLACK_MS ? time : Infinity;
}

/** Whether the session's first records are older than its log, which shows that they were copied into it. */
function startsBeforeItsLog(member: Member): boolean {
  const begun = begunAt(member);
  return begun < Infinity && begun > (member.facts.profile.startedAt ?? Infinity) + SLACK_MS;
}

const lastResponseOf = ({ facts: { profile } }: Member): string => responseId(profile.ledger, profile.responses - 1);

/** Sessions that share responses, each before its forks. The signs are in the order in which they can be trusted. */
export function originalsFirst(sharing: readonly Member[]): Member[] {
  const alike = groupBy(sharing, ({ facts }) => facts.profile.startedAt);
  const isContinued = (member: Member): boolean => {
    const others = alike.get(member.facts.profile.startedAt) ?? [];
    return others.some((other) => other !== member && other.facts.profile.ledger.ids.includes(lastResponseOf(member)));
  };
  const ranked = sharing.map((member) => {
    const { copiedUntil = 0, startedAt } = member.facts.profile;
    const signs = [
      copiedUntil,
      startedAt ?? 0,
      Number(startsBeforeItsLog(member)),
      begunAt(member),
      isContinued(member) ? 0 : 1,
      createdAt(member.session),
    ];
    return { member, signs };
  });
  ranked.sort((a, b) => a.signs.reduce((order, sign, index) => order || sign - (b.signs[index] ?? 0) || 0, 0));
  return ranked.map(({ member }) => member);
}

/** Where a reader knows a fork's original, it has left the copied responses out already. */
function mayHoldCopies({ facts: { profile }, parent, session }: Member): boolean {
  return profile.forkOf === undefined && !parent && !session.inDatabase && profile.startedAt !== null;
}

/** As `profile.startedAt`, from the head of the log alone. */
function startOf(session: Session): number | null {
  let start: number | null = null;
  const hasStart = ({ kind, at }: Event): boolean => {
    if (kind === "session_info" || kind === "entry") start = at.time;
    return start !== null;
  };
  caught(FileError, () => readUntil(session, hasStart, 0));
  return start;
}

/** A fork that shows no sign of being one still starts at the same moment as its original. */
function mayBeOriginalOf(forks: readonly Member[], session: Session): boolean {
  const later = forks.filter(({ facts }) => session.modifiedAt >= (facts.profile.startedAt ?? 0));
  if (later.length === 0) return false;
  if (later.some((fork) => fork.facts.profile.copiedUntil !== undefined || startsBeforeItsLog(fork))) return true;
  const start = startOf(session);
  return later.some(({ facts }) => facts.profile.startedAt === start);
}

/**
 * The sessions in the store that may have made responses which these sessions have only copied. A caller that has
 * listed the store passes it as `stored`.
 */
export function possibleOriginals(
  members: readonly Member[],
  env: Environment,
  stored?: readonly Session[],
): Session[] {
  const known = new Set(members.map(({ session }) => session.path));
  return [...groupBy(members.filter(mayHoldCopies), ({ session }) => session.runtime)].flatMap(([runtime, forks]) => {
    const byFolder = groupBy(forks, ({ session }) => dirname(session.path));
    return (stored ?? listTopLevel(agentNamed(runtime), env).sessions).filter(
      (session) =>
        session.runtime === runtime &&
        !known.has(session.path) &&
        mayBeOriginalOf(byFolder.get(dirname(session.path)) ?? [], session),
    );
  });
}
