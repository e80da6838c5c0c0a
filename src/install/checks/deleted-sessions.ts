/** The logs that are gone, by the agent's history of prompts, and those that it is about to delete. */
import { caught, FileError } from "../../core/errors.js";
import type { Retention, SessionKeeping } from "../../core/install.js";
import type { Listing } from "../../core/session.js";
import { DAY_MS, isoTime, plural } from "../../util/format.js";
import { allSettingsLoad } from "../settings/setup.js";
import { checkOf, type ExaminedInstall, type LayerCheck } from "./check.js";

/** An earlier loss may be the work of a setting that has been changed since. */
const RECENT_MS = 30 * DAY_MS;
const NOTICE_MS = 7 * DAY_MS;
/** A session that was given up at once, or deleted on purpose, has no log either. So only a large loss is odd. */
const ODD_LOSS = { least: 3, share: 0.5 };
/** A command to the agent or the shell starts no log. */
const NO_PROMPT = /^\s*[/!]/;

const dayOf = (time: number): string | undefined => isoTime(time)?.slice(0, 10);

/** The time of the last prompt of each session. */
function lastPrompts(history: SessionKeeping["promptHistory"], { env }: ExaminedInstall): Map<string, number> {
  const times = new Map<string, number>();
  history?.read(env, ({ sessionId, time, text }) => {
    if (typeof sessionId !== "string" || typeof text !== "string" || !time || NO_PROMPT.test(text)) return;
    times.set(sessionId, Math.max(time, times.get(sessionId) ?? 0));
  });
  return times;
}

function describeRetention({ setting, maxAgeMs, maxCount, isDefault }: Retention, title: string): string {
  const age = plural(Math.ceil(maxAgeMs / DAY_MS), "day");
  const count = maxCount ? `, and all but a project's latest ${maxCount}` : "";
  return `${title} deletes a log ${age} after its last use${count} (${setting}${isDefault ? " is not set" : ""})`;
}

/** It warns only of a period that the user has not chosen, and only once that takes or is about to take a log. */
function checkRetention(
  retention: Retention,
  swept: number,
  place: string,
  { sessions }: Listing,
  { env, runtime }: ExaminedInstall,
): LayerCheck {
  const isDue = (time: number): boolean => env.now - time > retention.maxAgeMs - NOTICE_MS;
  const due = retention.isDefault
    ? sessions.filter(({ parentId, modifiedAt }) => !parentId && isDue(modifiedAt)).length
    : 0;
  const parts = [
    describeRetention(retention, runtime.title),
    ...(swept > 0
      ? [
          `${plural(swept, "log")} past that ${swept === 1 ? "is" : "are"} gone, and without a backup only the prompts remain, in ${place}`,
        ]
      : []),
    ...(due > 0 ? [`${plural(due, "log")} can be deleted within a week`] : []),
  ];
  const isNews = retention.isDefault && parts.length > 1;
  return checkOf("sessions", isNews ? "warn" : "info", parts.join("; "), isNews ? retention.remedy : undefined);
}

function checkLoss(
  lost: readonly number[],
  all: readonly number[],
  place: string,
  { env, install }: ExaminedInstall,
): LayerCheck[] {
  if (lost.length === 0) return [];
  const recent = (times: readonly number[]): number => times.filter((time) => env.now - time < RECENT_MS).length;
  const isOdd = recent(lost) >= Math.max(ODD_LOSS.least, recent(all) * ODD_LOSS.share);
  const latest = dayOf(lost.reduce((a, b) => Math.max(a, b)));
  const detail = `${lost.length} of the ${plural(all.length, "session")} in ${place} ${lost.length === 1 ? "has" : "have"} no log, the latest of ${latest}`;
  const next = `Restore them from a backup of ${install.dataRoot(env)}, and look for a cleaner or a sync that removes files there.`;
  return [checkOf("sessions", isOdd ? "warn" : "info", detail, isOdd ? next : undefined)];
}

export function checkDeletedSessions(subject: ExaminedInstall, listing: Listing): LayerCheck[] {
  const { env, install } = subject;
  const history = install.sessionKeeping?.promptHistory;
  const place = history?.place(env) ?? "";
  // A folder that cannot be listed may hold the logs.
  const prompted = caught(FileError, () => lastPrompts(listing.unreadable.length > 0 ? undefined : history, subject));
  const times = prompted instanceof FileError ? [] : [...prompted];
  const stored = new Set(listing.sessions.map(({ id }) => id));
  const gone = times.flatMap(([id, time]) => (stored.has(id) ? [] : time));
  const retention = allSettingsLoad(subject) ? install.sessionKeeping?.retention?.(subject) : undefined;
  const lost = gone.filter((time) => !retention || (!retention.maxCount && env.now - time <= retention.maxAgeMs));
  return [
    ...(retention ? [checkRetention(retention, gone.length - lost.length, place, listing, subject)] : []),
    ...checkLoss(
      lost,
      times.map(([, time]) => time),
      place,
      subject,
    ),
    ...(prompted instanceof FileError
      ? [checkOf("sessions", "info", `not compared with ${place}: ${prompted.reason}`)]
      : []),
  ];
}
