import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { asObject, asString, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { listFolder, mayBeFolder, measureFiles } from "../../io/files.js";
import { distinctFolders, plainName, storedPath } from "../../io/log-files.js";
import { getOrAdd } from "../../util/collections.js";
import { isApprovalLog } from "./approval-log.js";
import { recordsOfLine } from "./frames.js";

export const NAME = "muse";
const LOG_NAME = "session.jsonl";
const MAX_CHILD_DEPTH = 16;
const TREE_OF_LOG = /^.*[/\\]sessions(?=[/\\]\d{4}[/\\]\d\d[/\\]\d\d[/\\])/;

export function roots(env: Environment): string[] {
  return [env.stateDir ?? join(xdgFolder(env, "XDG_DATA_HOME"), "muse")];
}

function sessionAt(path: string, id: string, parentId?: string, approvalLog?: string): Session {
  const files = approvalLog ? [path, approvalLog] : [path];
  return { runtime: NAME, id, ref: `${NAME}:${id}`, path, files, bucket: "", parentId, ...measureFiles(files) };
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

function topLevelFolders(trees: readonly string[], unreadable: Unreadable[]): string[] {
  const descend = (folders: readonly string[]): string[] => folders.flatMap((folder) => subfolders(folder, unreadable));
  return descend(distinctFolders(descend(descend(descend(trees)))));
}

const logIn = (folder: string): string => storedPath(join(folder, LOG_NAME));
const byName = (folders: readonly string[]): Map<string, string> =>
  new Map(folders.map((folder) => [basename(folder), folder]));

/** The top-level folders, by id, of the tree that a log lies in. */
function foldersBeside(path: string): Map<string, string> {
  const tree = TREE_OF_LOG.exec(path)?.[0];
  return byName(topLevelFolders(tree ? [tree] : [], []));
}

function withApprovalLog(session: Session, topLevel: ReadonlyMap<string, string>): Session {
  const folder = session.parentId === undefined ? undefined : topLevel.get(session.id);
  const log = folder && logIn(folder);
  return log && isApprovalLog(log) ? sessionAt(session.path, session.id, session.parentId, log) : session;
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  const trees = roots(env).map((root) => join(root, "sessions"));
  const folders = topLevelFolders(trees, unreadable);
  // A whole id that names a top-level session needs no walk through every other session's children.
  const exact = folders.filter((folder) => basename(folder) === idPrefix);
  const topLevel = byName(folders);
  const isEnough = exact.some((folder) => existsSync(logIn(folder)) && !isApprovalLog(logIn(folder)));
  const sessions = (isEnough ? exact : folders)
    .flatMap((folder) => sessionsIn(folder, undefined, MAX_CHILD_DEPTH, unreadable))
    .filter((session) => session.id.startsWith(idPrefix))
    .map((session) => withApprovalLog(session, topLevel));
  const approvalLogs = new Set(sessions.flatMap(({ files }) => files.slice(1)));
  return { sessions: sessions.filter(({ path }) => !approvalLogs.has(path)), unreadable };
}

export function childFinder(): (parent: Session) => Session[] {
  const trees = new Map<string | undefined, Map<string, string>>();
  return ({ path, id }) => {
    if (basename(plainName(path)) !== LOG_NAME) return [];
    const topLevel = (): Map<string, string> => getOrAdd(trees, TREE_OF_LOG.exec(path)?.[0], () => foldersBeside(path));
    return subfolders(join(dirname(path), "subagent"), [])
      .flatMap((folder) => sessionsIn(folder, id, 0, []))
      .map((child) => withApprovalLog(child, topLevel()));
  };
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
  const session = sessionAt(path, id ?? basename(folder), parentId);
  return parentId ? withApprovalLog(session, foldersBeside(path)) : session;
}

export function leasePath(session: Session): string {
  return join(dirname(session.path), ".session.lock");
}
