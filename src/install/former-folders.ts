import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { textAtEnd } from "../io/log-ends.js";
import { isInside } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";
import type { PlacedSession } from "./placed-sessions.js";

const LOGS_SEARCHED = 3;
const BYTES_SEARCHED = 2 ** 18;
const MOST_FILES = 50;
/** A path within the folder, as JSON writes it. Names that start with a dot are the tools' own. */
const FILE_PATH = /^(?:(?:\/|\\\\)[\p{L}\d_][\p{L}\d_.-]{0,99}){1,20}\.[a-z]\w{0,7}/u;
/** These are in any project, so they tell none from another. */
const USUAL_FILE = /^\/(?:[A-Z][A-Z.a-z]{0,30}\.md|package(?:-lock)?\.json|tsconfig\.json|\w{1,20}\.toml|go\.mod)$/;

/** The files of a folder that the starts of its latest logs name. A database holds other folders' sessions too. */
function filesNamed(folder: string, own: readonly PlacedSession[]): string[] {
  const names = own
    .slice(0, LOGS_SEARCHED)
    .flatMap(({ session }) => (session.inDatabase ? [] : textAtEnd(session.path, "first", BYTES_SEARCHED)))
    .flatMap((text) => text.split(JSON.stringify(folder).slice(1, -1)).slice(1))
    .flatMap((after) => FILE_PATH.exec(after)?.[0].replaceAll("\\\\", "/") ?? []);
  return [...new Set(names)].filter((name) => !USUAL_FILE.test(name)).slice(0, MOST_FILES);
}

/** As `shop` and `shop-old`, or `shop2`. */
const addsOneWord = (name: string, longer: string): boolean =>
  longer.startsWith(name) && /^(?:[-_. ][^-_. ]+|\d+)$/.test(longer.slice(name.length));

/**
 * A moved folder has the same name. A renamed one holds the files that its logs name; if they name none, similar names
 * decide.
 */
function mayHaveBecome(folder: string, here: string, own: readonly PlacedSession[]): boolean {
  const [before, now] = [basename(folder), basename(here)];
  if (before === now) return true;
  if (dirname(folder) !== dirname(here)) return false;
  const files = filesNamed(folder, own);
  if (files.length === 0) return addsOneWord(before, now) || addsOneWord(now, before);
  return files.filter((file) => existsSync(join(here, file))).length > files.length / 2;
}

/**
 * The folders that this one may have been before a move or a renaming, with their sessions, the latest first. Such a
 * folder is gone, and was last used before this one was first.
 */
export function formerFolders(placed: readonly PlacedSession[], here: string): [string, PlacedSession[]][] {
  const arrival = placed.reduce(
    (first, { workspace, time }) => (isInside(workspace, here) ? Math.min(first, time) : first),
    Infinity,
  );
  const newestFirst = placed.toSorted((a, b) => b.time - a.time);
  return [...groupBy(newestFirst, ({ workspace = "" }) => workspace)].filter(
    ([folder, own]) =>
      folder !== "" &&
      own.every(({ time }) => time < arrival) &&
      !existsSync(folder) &&
      mayHaveBecome(folder, here, own),
  );
}

/** For a command that finds no session in a folder that exists: the folder in which its sessions may have begun. */
export function movedFrom(placed: readonly PlacedSession[], here: string): string | undefined {
  const isEmpty = existsSync(here) && !placed.some(({ workspace }) => isInside(workspace, here));
  return isEmpty ? formerFolders(placed, here)[0]?.[0] : undefined;
}
