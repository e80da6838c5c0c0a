/** The sessions that are stored, and that the agent's own list leaves out. */
import type { Flaw } from "../../core/install.js";
import type { Session } from "../../core/session.js";
import { isInside } from "../../sessions/workspace.js";
import { groupBy } from "../../util/collections.js";
import { DAY_MS, formatCount, plural } from "../../util/format.js";
import { shellLine } from "../../util/shell-quote.js";
import { formerFolders } from "../former-folders.js";
import { MOST_PLACED, type PlacedSession, topLevel } from "../placed-sessions.js";
import { allSettingsLoad } from "../settings/setup.js";
import { checkOf, type ExaminedInstall, type LayerCheck } from "./check.js";

const FOLDERS_SHOWN = 3;
/** A hidden session that is older than this draws no warning. */
const RECENT_MS = 30 * DAY_MS;

function checkMoves(placed: readonly PlacedSession[], { install, workspace, env }: ExaminedInstall): LayerCheck[] {
  const isUsed = placed.some((one) => isInside(one.workspace, workspace));
  return formerFolders(placed, workspace)
    .slice(0, FOLDERS_SHOWN)
    .flatMap(([folder, [latest, ...others]]) => {
      const move = latest && install.sessionKeeping?.afterMove(latest.session);
      if (!move || (isUsed && env.now - latest.time > RECENT_MS)) return [];
      const detail = `${plural(others.length + 1, "session")} began in ${folder}, which no longer exists and may have been moved or renamed to this folder: ${move.cause}`;
      const advice = { next: `${move.remedy} For the latest:`, command: shellLine(move.command) };
      return checkOf("sessions", isUsed ? "info" : "warn", detail, advice);
    });
}

/** `isSurprise`: the user has not chosen this, as they have by archiving or by selecting another provider. */
type Hiding = Flaw & { command?: string[]; isSurprise: boolean };

function checkUnlisted(placed: readonly PlacedSession[], subject: ExaminedInstall): LayerCheck[] {
  const { install, runtime, workspace, env } = subject;
  const keeping = install.sessionKeeping;
  const whyUnlisted = keeping?.whyUnlisted?.(subject, () => placed.find((one) => one.workspace === workspace)?.session);
  function hidingOf(one: PlacedSession): Hiding | undefined {
    const isHere = one.workspace === workspace;
    const archived = keeping?.archived?.(one.session);
    if (archived) return isHere ? { ...archived, isSurprise: false } : undefined;
    const lost = one.provider && keeping?.lostProvider?.(one.provider, subject);
    if (lost) return { ...lost, isSurprise: lost.isReplaced };
    const flaw = isHere ? whyUnlisted?.(one.session, one) : undefined;
    return flaw && { ...flaw, isSurprise: !one.provider };
  }
  const hidden = placed.flatMap((one) => {
    const hiding = hidingOf(one);
    return hiding ? { ...one, ...hiding } : [];
  });
  return [...groupBy(hidden, ({ cause }) => cause).values()].flatMap(([latest, ...others]) => {
    if (!latest) return [];
    const { cause, remedy, session, time, isSurprise, command = runtime.resume?.(session) } = latest;
    const detail = `${plural(others.length + 1, "stored session")} ${others.length > 0 ? "are" : "is"} hidden: ${cause}`;
    const advice = { next: `${remedy} For the latest:`, command: command && shellLine(command) };
    return checkOf("sessions", isSurprise && env.now - time < RECENT_MS ? "warn" : "info", detail, advice);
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
    ...(allSettingsLoad(subject) ? checkUnlisted(placed, subject) : []),
    ...(isPartial
      ? [checkOf("sessions", "info", `hidden ones were looked for among the latest ${formatCount(MOST_PLACED)}`)]
      : []),
  ];
}
