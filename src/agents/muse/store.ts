import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { asObject, asString, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { listFolder, mayBeFolder, measureFiles } from "../../io/files.js";
import { distinctFolders, plainName, storedPath } from "../../io/log-files.js";
import { recordsOfLine } from "./frames.js";

export const NAME = "muse";
const LOG_NAME = "session.jsonl";
const MAX_CHILD_DEPTH = 16;

export function roots(env: Environment): string[] {
  return [env.stateDir ?? join(xdgFolder(env, "XDG_DATA_HOME"), "muse")];
}

function sessionAt(path: string, id: string, parentId?: string): Session {
  return {
    runtime: NAME,
    id,
    ref: `${NAME}:${id}`,
    path,
    files: [path],
    bucket: "",
    parentId,
    ...measureFiles([path]),
  };
}

/** Hidden folders hold derived views, which would count everything twice. */
function subfolders(folder: string, unreadable: Unreadable[]): string[] {
  const entries = listFolder(folder, unreadable).filter((entry) => mayBeFolder(entry) && !entry.name.startsWith("."));
  const folders = entries.map((entry) => join(folder, entry.name)).sort();
  return entries.some((entry) => entry.isSymbolicLink()) ? distinctFolders(folders) : folders;
}

/** The session in a folder, then its descendants down to `depth` levels. A folder without a log never started. */
function sessionsIn(folder: string, parentId: string | undefined, depth: number, unreadable: Unreadable[]): Session[] {
  const id = basename(folder);
  const names = listFolder(folder, unreadable).map((entry) => entry.name);
  const childFolders = depth > 0 && names.includes("subagent") ? subfolders(join(folder, "subagent"), unreadable) : [];
  const log = storedPath(LOG_NAME, (name) => names.includes(name));
  return [
    ...(names.includes(log) ? [sessionAt(join(folder, log), id, parentId)] : []),
    ...childFolders.flatMap((child) => sessionsIn(child, id, depth - 1, unreadable)),
  ];
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  const descend = (folders: string[]): string[] => folders.flatMap((folder) => subfolders(folder, unreadable));
  const days = descend(descend(descend(roots(env).map((root) => join(root, "sessions")))));
  const folders = descend(distinctFolders(days));
  // A whole id that names a top-level session needs no walk through every other session's children.
  const exact = folders.filter((folder) => basename(folder) === idPrefix);
  const sessions = (exact.length > 0 ? exact : folders).flatMap((folder) =>
    sessionsIn(folder, undefined, MAX_CHILD_DEPTH, unreadable),
  );
  return { sessions: sessions.filter((session) => session.id.startsWith(idPrefix)), unreadable };
}

export function children(parent: Session): Session[] {
  if (basename(plainName(parent.path)) !== LOG_NAME) return [];
  return subfolders(join(dirname(parent.path), "subagent"), []).flatMap((folder) =>
    sessionsIn(folder, parent.id, 0, []),
  );
}

export function recognize(path: string, firstLines: readonly JsonObject[]): Session | undefined {
  const records = firstLines.flatMap(recordsOfLine).map(asObject);
  const streams = records
    .filter((record) => typeof record.payload_type === "string")
    .map((record) => asObject(record.stream));
  if (streams.length === 0) return undefined;
  const folder = dirname(path);
  const inOwnFolder = basename(plainName(path)) === LOG_NAME && /^[0-9a-f-]{36}$/.test(basename(folder));
  const id = inOwnFolder ? basename(folder) : asString(streams.find((stream) => stream.kind === "session")?.id);
  const parentId = basename(dirname(folder)) === "subagent" ? basename(dirname(dirname(folder))) : undefined;
  return sessionAt(path, id ?? basename(folder), parentId);
}

export function leasePath(session: Session): string {
  return join(dirname(session.path), ".session.lock");
}
