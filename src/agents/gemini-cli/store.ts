import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { FileError } from "../../core/errors.js";
import { asObject, asString, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { listFolder, mayBeFolder, measureFiles, peekJson, readText } from "../../io/files.js";
import { LineReader } from "../../io/lines.js";
import { distinctFolders, plainName, withoutCompressedCopies } from "../../io/log-files.js";
import { groupBy } from "../../util/collections.js";
import { sha256 } from "../../util/digest.js";

export const NAME = "gemini-cli";
const LOG_NAME = /^session-.*-([^-]+)\.jsonl?$/;
const SESSION_ID = /^\{\s*"sessionId":\s*"([^"]+)",\s*"projectHash"/;
const HEAD = { lines: 3, chunkBytes: 1024 };

export const configRoot = (env: Environment): string =>
  env.stateDir ?? join(env.vars.GEMINI_CLI_HOME || env.home, ".gemini");

export function roots(env: Environment): string[] {
  const underSandbox = env.platform === "darwin" && !env.stateDir ? [join(env.home, ".cache", ".gemini")] : [];
  return [configRoot(env), ...underSandbox];
}

/** Older versions keep a session as one JSON document. */
export const isDocument = (path: string): boolean => path.endsWith(".json");

function ifReadable(read: () => string | undefined): string | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

/** The id with which a log or a document starts. */
function idInside(path: string): string | undefined {
  const lines = new LineReader(path, HEAD);
  try {
    let head = "";
    while (lines.number < HEAD.lines && !SESSION_ID.test(head) && lines.next()) head += lines.text();
    return SESSION_ID.exec(head)?.[1];
  } finally {
    lines.close();
  }
}

/** The `tmp/<project>` folder above a log. */
function projectOf(path: string): string {
  const folder = dirname(path);
  return dirname(basename(folder) === "chats" ? folder : dirname(folder));
}

/** A resume may leave a stub beside a log, or copy a document into a log. */
function sessionOf(id: string, paths: string[], parentId?: string): Session {
  const logs = paths.filter((path) => !isDocument(path));
  const files = (logs.length > 0 ? logs : paths).sort();
  const [path = ""] = files;
  const bucket = basename(projectOf(path));
  return { runtime: NAME, id, ref: `${NAME}:${id}`, path, files, bucket, parentId, ...measureFiles(files) };
}

function subagentsIn(folder: string, unreadable: Unreadable[]): Session[] {
  return withoutCompressedCopies(listFolder(folder, unreadable)).flatMap(({ name }) => {
    const id = /^(.+)\.jsonl?$/.exec(plainName(name))?.[1];
    return id ? sessionOf(id, [join(folder, name)], basename(folder)) : [];
  });
}

function sessionsIn(chats: string, idPrefix: string, unreadable: Unreadable[]): Session[] {
  const entries = withoutCompressedCopies(listFolder(chats, unreadable));
  const logs = entries.flatMap(({ name }) => {
    const start = LOG_NAME.exec(plainName(name))?.[1];
    if (!start || !(start.startsWith(idPrefix) || idPrefix.includes(start))) return [];
    const path = join(chats, name);
    return { path, id: ifReadable(() => idInside(path)) ?? start };
  });
  const mains = [...groupBy(logs, ({ id }) => id)].map(([id, same]) => {
    return sessionOf(
      id,
      same.map(({ path }) => path),
    );
  });
  const subagents = entries.filter(mayBeFolder).flatMap(({ name }) => subagentsIn(join(chats, name), unreadable));
  return [...mains, ...subagents].filter(({ id }) => id.startsWith(idPrefix));
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  const folders = roots(env).flatMap((root) =>
    listFolder(join(root, "tmp"), unreadable).map(({ name }) => join(root, "tmp", name, "chats")),
  );
  const found = distinctFolders(folders).flatMap((chats) => sessionsIn(chats, idPrefix, unreadable));
  // An upgrade copies a project's folder to its short name, and leaves the old one. The fuller copy counts.
  const fullest = new Map(found.toSorted((a, b) => a.bytes - b.bytes).map((session) => [session.id, session]));
  return { sessions: found.filter((session) => fullest.get(session.id) === session), unreadable };
}

export function children({ path, id }: Session): Session[] {
  return /^[\w-]+$/.test(id) ? subagentsIn(join(projectOf(path), "chats", id), []) : [];
}

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const header = firstRecords.find(({ projectHash }) => projectHash !== undefined);
  const id = header ? asString(header.sessionId) : isDocument(path) ? idInside(path) : undefined;
  if (!id) return undefined;
  const isInStore = basename(dirname(dirname(path))) === "chats";
  return sessionOf(id, [path], header?.kind === "subagent" && isInStore ? basename(dirname(path)) : undefined);
}

/** Older versions name a project's folder by a hash of its path, so only a path that is known otherwise can be found. */
export function workspaceOf({ path }: Session): string | undefined {
  const project = projectOf(path);
  const stated = ifReadable(() => readText(join(project, ".project_root")).trim());
  if (stated) return stated;
  const root = dirname(dirname(project));
  const known = [asObject(peekJson(join(root, "projects.json")).projects), peekJson(join(root, "trustedFolders.json"))];
  return known.flatMap(Object.keys).find((candidate) => sha256(candidate) === basename(project));
}
