import { existsSync } from "node:fs";
import { peekJson } from "../agents/kit/setup.js";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import { asNumber, asObject } from "../core/json.js";
import type { Offer } from "../core/remedy.js";
import type { Unreadable } from "../core/session.js";
import { writeAtomically } from "../io/write.js";
import { readUntil } from "../sessions/read.js";
import { says } from "./instructions.js";
import { journalPath, sightingsPath } from "./places.js";

/** Since when a remedy has been in place. Its file's own time will not do for long, since each later edit moves that. */

const FORMAT = { format: "agent-doctor-sightings", version: 1 } as const;

/** By the remedy's id. */
export type Times = Map<string, number>;

/** When each remedy of a workspace was applied, or first seen. A journal that cannot be read is noted in `unreadable`. */
export async function knownTimes(workspace: string, env: Environment, unreadable: Unreadable[]): Promise<Times> {
  const { version, since } = peekJson(sightingsPath(workspace, env));
  const seen = Object.entries(asObject(version === FORMAT.version && since));
  const times: Times = new Map(seen.map(([id, time]) => [id, asNumber(time) ?? env.now]));
  if (!existsSync(journalPath(workspace, env))) return times;
  const { readJournal } = await import("./journal.js");
  const journal = caught(FileError, () => readJournal(workspace, env));
  if (journal instanceof FileError) unreadable.push({ path: journal.path, error: journal.reason });
  else for (const { id, since } of journal.applied) times.set(id, Date.parse(since));
  return times;
}

/** As with all of the cache, a failure to write is no error. */
export function noteTimes(workspace: string, times: Times, env: Environment): void {
  const content = JSON.stringify({ ...FORMAT, since: Object.fromEntries(times) });
  caught(FileError, () => writeAtomically(sightingsPath(workspace, env), content, undefined, { sync: false }));
}

function startedWith(offer: Offer, { session }: DiagnosedSession): boolean {
  let isLoaded = false;
  caught(FileError, () =>
    readUntil(session, (event) => {
      isLoaded = event.kind === "instructions" && event.source === "file" && says(event.text, offer);
      return isLoaded || event.at.response > 1;
    }),
  );
  return isLoaded;
}

/** The start of the earliest session since which every log shows the instruction. Only some agents log their files. */
export function firstLoaded(offer: Offer, sessions: readonly DiagnosedSession[], changedAt: number): number {
  const earlier = sessions
    .map((member) => ({ member, start: member.facts.profile.startedAt ?? Infinity }))
    .filter(({ member, start }) => start < changedAt && member.facts.profile.responses > 0)
    .sort((a, b) => b.start - a.start);
  const without = earlier.findIndex(({ member }) => !startedWith(offer, member));
  return earlier[(without < 0 ? earlier.length : without) - 1]?.start ?? changedAt;
}
