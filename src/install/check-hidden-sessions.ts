/** The sessions that are stored, and that the agent's own list leaves out. */
import { basename } from "node:path";
import type { Flaw, Install, Origin } from "../core/install.js";
import type { Session } from "../core/session.js";
import { isInside } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";
import { DAY_MS, formatCount, plural } from "../util/format.js";
import { shellLine } from "../util/shell-quote.js";
import { checkOf, type ExaminedInstall, type LayerCheck } from "./check.js";
import { formerFolders, type Stay } from "./former-folders.js";
import { settingsLoad } from "./setup.js";

const MOST_SESSIONS = 1000;
const FOLDERS_SHOWN = 3;
/** Whoever has not missed a session in this time has moved on. */
const RECENT_MS = 30 * DAY_MS;

export interface PlacedSession extends Origin, Stay {
  session: Session;
}

const topLevel = (sessions: readonly Session[]): Session[] => sessions.filter(({ parentId }) => !parentId);

/** The latest sessions, newest first, each with where it began. */
export function placeSessions(sessions: readonly Session[], { sessionKeeping }: Install): PlacedSession[] {
  const latest = topLevel(sessions)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, MOST_SESSIONS);
  return latest.map((session) => ({ session, time: session.modifiedAt, ...sessionKeeping?.originOf(session) }));
}

function checkMoves(placed: readonly PlacedSession[], { install, workspace }: ExaminedInstall): LayerCheck[] {
  const isUsed = placed.some((one) => isInside(one.workspace, workspace));
  return formerFolders(placed, workspace)
    .slice(0, FOLDERS_SHOWN)
    .flatMap(([folder, [latest, ...others]]) => {
      const move = latest && install.sessionKeeping?.afterMove(latest.session);
      // A neighbour that is gone may be another project, unless the names are alike.
      const isAlike = [
        [folder, workspace],
        [workspace, folder],
      ].some(([a = "", b = ""]) => basename(a).includes(basename(b)));
      if (!move || (isUsed && !isAlike)) return [];
      const detail = `${plural(others.length + 1, "session")} began in ${folder}, which no longer exists and may have been moved or renamed to this folder: ${move.cause}`;
      const advice = { next: `${move.remedy} For the latest:`, command: shellLine(move.command) };
      return checkOf("sessions", isAlike && !isUsed ? "warn" : "info", detail, advice);
    });
}

function checkUnlisted(placed: readonly PlacedSession[], subject: ExaminedInstall): LayerCheck[] {
  const { install, runtime, workspace, env } = subject;
  const here = placed.filter((one) => one.workspace === workspace);
  const whyUnlisted = install.sessionKeeping?.whyUnlisted?.(subject, () => here[0]?.session);
  const hidden = placed.flatMap((one): (PlacedSession & Flaw & { isLost: boolean })[] => {
    const lost = one.provider && install.lostProvider?.(one.provider, subject);
    const flaw = lost || (here.includes(one) ? whyUnlisted?.(one.session, one) : undefined);
    return flaw ? [{ ...one, ...flaw, isLost: Boolean(lost) }] : [];
  });
  return [...groupBy(hidden, ({ cause }) => cause).values()].flatMap(([latest, ...others]) => {
    if (!latest) return [];
    const { cause, remedy, session, time, isLost } = latest;
    const isMissed = env.now - time < RECENT_MS && (isLost || !latest.provider);
    const command = runtime.resume && shellLine(runtime.resume(session));
    const detail = `${plural(others.length + 1, "stored session")} ${others.length > 0 ? "are" : "is"} hidden: ${cause}`;
    return checkOf("sessions", isMissed ? "warn" : "info", detail, { next: `${remedy} For the latest:`, command });
  });
}

export function checkHiddenSessions(
  subject: ExaminedInstall,
  placed: readonly PlacedSession[],
  all: readonly Session[],
): LayerCheck[] {
  const isPartial = subject.install.sessionKeeping && topLevel(all).length > placed.length;
  return [
    ...checkMoves(placed, subject),
    ...(settingsLoad(subject) ? checkUnlisted(placed, subject) : []),
    ...(isPartial
      ? [checkOf("sessions", "info", `hidden ones were looked for among the latest ${formatCount(MOST_SESSIONS)}`)]
      : []),
  ];
}
