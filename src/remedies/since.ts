import { existsSync } from "node:fs";
import { peekJson } from "../agents/kit/setup.js";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import { asNumber, asObject, asString } from "../core/json.js";
import type { Offer } from "../core/remedy.js";
import type { Unreadable } from "../core/session.js";
import { writeAtomically } from "../io/write.js";
import { readUntil } from "../sessions/read.js";
import { says } from "./instructions.js";
import { journalPath, sightingsPath } from "./places.js";

/** Since when a remedy has been in place. Its file's own time will not do for long, since each later edit moves that. */

const FORMAT = { format: "agent-doctor-sightings", version: 1 } as const;

/** What earlier runs have seen of one workspace. */
export interface Sightings {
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
export async function readSightings(workspace: string, env: Environment, unreadable: Unreadable[]): Promise<Sightings> {
  const noted = peekJson(sightingsPath(workspace, env));
  const { since, stamps } = asObject(noted.version === FORMAT.version && noted);
  const sightings = { since: entriesOf(since, asNumber), stamps: entriesOf(stamps, asString) };
  if (!existsSync(journalPath(workspace, env))) return sightings;
  const { readJournal } = await import("./journal.js");
  const journal = caught(FileError, () => readJournal(workspace, env));
  if (journal instanceof FileError) unreadable.push({ path: journal.path, error: journal.reason });
  else for (const applied of journal.applied) sightings.since[applied.id] = Date.parse(applied.since);
  return sightings;
}

/** As with all of the cache, a failure to write is no error. */
export function noteSightings(workspace: string, sightings: Sightings, env: Environment): void {
  const content = JSON.stringify({ ...FORMAT, ...sightings });
  caught(FileError, () => writeAtomically(sightingsPath(workspace, env), content, undefined, { sync: false }));
}

export const isTopLevel = ({ parent, helper }: DiagnosedSession): boolean => !parent && !helper;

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
