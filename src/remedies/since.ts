import { existsSync } from "node:fs";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import { asNumber, asObject, asString } from "../core/json.js";
import type { Offer } from "../core/remedy.js";
import type { Unreadable } from "../core/session.js";
import { peekJson } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { readUntil } from "../sessions/read.js";
import { isTopLevel } from "../sessions/relatives.js";
import { says } from "./instructions.js";
import { journalPath, remedyDatesPath } from "./places.js";

/** When each remedy was first in place. A file's modification time cannot tell, because every later edit changes it. */

const FORMAT = { format: "agent-doctor-sightings", version: 1 } as const;

/** What earlier runs have seen of one workspace. */
export interface RemedyDates {
  /** When each remedy was applied or first seen, by its id. */
  since: Record<string, number>;
  /** For each agent that was proposed a remedy, the stamp of its files at the last look. */
  stamps: Record<string, string>;
}

const entriesOf = <Value>(table: unknown, as: (value: unknown) => Value | undefined): Record<string, Value> =>
  Object.fromEntries(Object.entries(asObject(table)).filter(([, value]) => as(value) !== undefined)) as Record<
    string,
    Value
  >;

/** A journal that cannot be read is noted in `unreadable`. */
export async function readRemedyDates(
  workspace: string,
  env: Environment,
  unreadable: Unreadable[],
): Promise<RemedyDates> {
  const noted = peekJson(remedyDatesPath(workspace, env));
  const { since, stamps } = asObject(noted.version === FORMAT.version && noted);
  const dates = { since: entriesOf(since, asNumber), stamps: entriesOf(stamps, asString) };
  if (!existsSync(journalPath(workspace, env))) return dates;
  const { readJournal } = await import("./journal.js");
  const journal = caught(FileError, () => readJournal(workspace, env));
  if (journal instanceof FileError) unreadable.push({ path: journal.path, error: journal.reason });
  else for (const applied of journal.applied) dates.since[applied.id] = Date.parse(applied.since);
  return dates;
}

/** As with all of the cache, a failure to write is no error. */
export function noteRemedyDates(workspace: string, dates: RemedyDates, env: Environment): void {
  const content = JSON.stringify({ ...FORMAT, ...dates });
  caught(FileError, () => writeAtomically(remedyDatesPath(workspace, env), content, undefined, { sync: false }));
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
    .filter(({ member, start }) => start < changedAt && member.facts.profile.responses > 0 && isTopLevel(member))
    .sort((a, b) => b.start - a.start);
  const without = earlier.findIndex(({ member }) => !startedWith(offer, member));
  return earlier[(without < 0 ? earlier.length : without) - 1]?.start ?? changedAt;
}
