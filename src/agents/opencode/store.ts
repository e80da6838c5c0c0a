import { basename, dirname, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { FileError } from "../../core/errors.js";
import { asString, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { isPresent, listFolder, measureFiles, peekJson } from "../../io/files.js";
import { getOrAdd, groupBy } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { infoInDatabase } from "./database.js";
import { listDatabase, parentsInDatabase } from "./database-listing.js";
import { exportAt } from "./export-file.js";
import { allFilesOf, listFiles, storageOf } from "./json-files.js";
import type { ListedSession } from "./stored.js";
import { NAME } from "./stored.js";

const DATABASE_NAME = /^opencode(?:-[\w.-]+)?\.db$/;
const SESSION_FILE = /[/\\]storage[/\\]session[/\\][^/\\]{1,200}[/\\]ses_\w{1,200}\.json$/;
const ID_START = "ses_";

export const dataRoot = (env: Environment): string => env.stateDir ?? join(xdgFolder(env, "XDG_DATA_HOME"), NAME);
export const roots = (env: Environment): string[] => [dataRoot(env)];

const named = (session: ListedSession): Session => ({ ...session, runtime: NAME, ref: `${NAME}:${session.id}` });

function databasesIn(env: Environment, unreadable: Unreadable[]): string[] {
  const root = dataRoot(env);
  const found = listFolder(root, unreadable).flatMap(({ name }) => (DATABASE_NAME.test(name) ? join(root, name) : []));
  const chosen = env.stateDir ? undefined : env.vars.OPENCODE_DB;
  return [...new Set([...found, ...(chosen && chosen !== ":memory:" ? [resolve(root, chosen)] : [])])];
}

function orNone<Item>(read: () => Item[], unreadable: Unreadable[] = []): Item[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    // A link that leads nowhere may be to a disk that is not mounted.
    if (isPresent(error.path)) unreadable.push({ path: error.path, error: error.reason });
    return [];
  }
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  if (!ID_START.startsWith(idPrefix.slice(0, ID_START.length))) return { sessions: [], unreadable };
  const rows = databasesIn(env, unreadable).flatMap((path) =>
    orNone(() => listDatabase(path, idPrefix, unreadable), unreadable),
  );
  const byId = new Map(rows.sort((a, b) => a.modifiedAt - b.modifiedAt).map((session) => [session.id, session]));
  // Files that were imported into the database stay behind.
  const isWanted = (id: string): boolean => id.startsWith(idPrefix) && !byId.has(id);
  const older = listFiles(join(dataRoot(env), "storage"), isWanted, unreadable);
  return { sessions: [...byId.values(), ...older].map(named), unreadable };
}

export function stateDirOf(path: string): string | undefined {
  if (DATABASE_NAME.test(basename(path))) return dirname(path);
  return SESSION_FILE.test(path) ? dirname(storageOf(path)) : undefined;
}

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const session = exportAt(path, firstRecords);
  return session && named(session);
}

export function childFinder(): (parent: Session) => Session[] {
  const links = new Map<string, Map<string, [string, string][]>>();
  const stored = new Map<string, Map<string | undefined, ListedSession[]>>();
  return (parent) => {
    const { path, id } = parent;
    // An export holds one session, without its children.
    if (parent.exported) return [];
    if (parent.inDatabase) {
      const byParent = getOrAdd(links, path, () =>
        groupBy(
          orNone(() => parentsInDatabase(path)),
          ([, of]) => of,
        ),
      );
      return (byParent.get(id) ?? []).flatMap(([child]) => orNone(() => listDatabase(path, child))).map(named);
    }
    const storage = storageOf(path);
    const byParent = getOrAdd(stored, storage, () => groupBy(listFiles(storage, Boolean, []), (one) => one.parentId));
    return (byParent.get(id) ?? []).map(named);
  };
}

/**
 * Any write to a database counts as a change of all its sessions. No size or time in a row shows that its text was
 * overwritten, and a digest of the rows takes half as long as reading them.
 */
export function stampOf(session: Session): string | undefined {
  const { stamp } = measureFiles(session.inDatabase || session.exported ? session.files : allFilesOf(session));
  return stamp && digest(stamp);
}

export function infoOf(session: Session): JsonObject | undefined {
  if (session.exported) return undefined;
  return orNone(() => [session.inDatabase ? infoInDatabase(session) : peekJson(session.path)])[0];
}

export const workspaceOf = (session: Session): string | undefined => asString(infoOf(session)?.directory);
