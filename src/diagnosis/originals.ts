import { statSync } from "node:fs";
import { dirname } from "node:path";
import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import { responseId } from "../core/ledger.js";
import type { Session } from "../core/session.js";
import { groupBy } from "../util/collections.js";
import { MINUTE_MS } from "../util/format.js";

/** Which of the sessions that hold a response made it. A copy keeps the id and the time of its original. */

function createdAt({ path }: Session): number {
  try {
    return statSync(path).birthtimeMs || Infinity;
  } catch {
    return Infinity;
  }
}

/** When the log was created, if that was while the session ran. A later time is that of a backup or a move. */
function begunAt({ session, facts }: DiagnosedSession): number {
  const time = createdAt(session);
  return time <= (facts.profile.endedAt ?? 0) + MINUTE_MS ? time : Infinity;
}

const lastResponseOf = ({ facts: { profile } }: DiagnosedSession): string =>
  responseId(profile.ledger, profile.responses - 1);

/** Sessions that share responses, each before its forks. The signs are in the order in which they can be trusted. */
export function originalsFirst(sharing: readonly DiagnosedSession[]): DiagnosedSession[] {
  const alike = groupBy(sharing, ({ facts }) => facts.profile.startedAt);
  const isContinued = (member: DiagnosedSession): boolean => {
    const others = alike.get(member.facts.profile.startedAt) ?? [];
    return others.some((other) => other !== member && other.facts.profile.ledger.ids.includes(lastResponseOf(member)));
  };
  const ranked = sharing.map((member) => {
    const { copiedUntil = 0, startedAt } = member.facts.profile;
    const signs = [
      copiedUntil,
      startedAt ?? 0,
      begunAt(member),
      isContinued(member) ? 0 : 1,
      createdAt(member.session),
    ];
    return { member, signs };
  });
  ranked.sort((a, b) => a.signs.reduce((order, sign, index) => order || sign - (b.signs[index] ?? 0) || 0, 0));
  return ranked.map(({ member }) => member);
}

/** Its log marks the copies, or was created well after its first record. */
function holdsCopies(member: DiagnosedSession): boolean {
  const { copiedUntil, startedAt, forkOf } = member.facts.profile;
  // A reader that names the original has left the copies out already.
  if (forkOf !== undefined || member.parent || member.session.inDatabase || startedAt === null) return false;
  if (copiedUntil !== undefined) return true;
  const begun = begunAt(member);
  return begun < Infinity && begun > startedAt + MINUTE_MS;
}

/** The sessions in the store that may have made responses which these sessions have only copied. */
export function possibleOriginals(members: readonly DiagnosedSession[], env: Environment): Session[] {
  const known = new Set(members.map(({ session }) => session.path));
  return [...groupBy(members.filter(holdsCopies), ({ session }) => session.runtime)].flatMap(([runtime, forks]) => {
    const byFolder = groupBy(forks, ({ session }) => dirname(session.path));
    const { store } = agentNamed(runtime);
    return (store.listTopLevel?.(env) ?? store.list(env)).sessions.filter(
      ({ path, modifiedAt }) =>
        !known.has(path) &&
        byFolder.get(dirname(path))?.some(({ facts }) => modifiedAt >= (facts.profile.startedAt ?? 0)),
    );
  });
}
