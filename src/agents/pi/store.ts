import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { asString, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { foldersUpFrom, listFolder, mayBeFolder, measureFiles, peekJson } from "../../io/files.js";
import { distinctFolders, plainName, withoutCompressedCopies } from "../../io/log-files.js";
import { peekRecord } from "../../io/records.js";
import { fileName } from "../../util/file-name.js";
import { expandHome } from "../../util/home.js";

export const NAME = "pi";
const LOG_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/;

const expanded = (path: string, env: Environment): string => resolve(env.cwd, expandHome(path, env.home));

export function agentFolder(env: Environment): string {
  return env.stateDir ?? expanded(env.vars.PI_CODING_AGENT_DIR || "~/.pi/agent", env);
}

const sessionDirIn = (folder: string): string | undefined =>
  asString(peekJson(join(folder, "settings.json")).sessionDir);

/**
 * A project's own `sessionDir` counts even before it is trusted, and a relative one starts where pi was started. pi lists
 * its projects nowhere, so this looks at the working folder, those above it, and those whose trust was decided.
 */
function foldersOfProjects(root: string, env: Environment): string[] {
  const users = sessionDirIn(root);
  const projects = [...foldersUpFrom(env.cwd), ...Object.keys(peekJson(join(root, "trust.json")))];
  return projects.flatMap((cwd) =>
    [users, sessionDirIn(join(cwd, ".pi"))]
      .flatMap((setting) => (setting ? expanded(setting, { ...env, cwd }) : []))
      .filter((folder) => cwd === env.cwd || existsSync(folder)),
  );
}

export function roots(env: Environment): string[] {
  const root = agentFolder(env);
  if (env.stateDir) return [root];
  const moved = env.vars.PI_CODING_AGENT_SESSION_DIR;
  return [...new Set([root, ...(moved ? [expanded(moved, env)] : []), ...foldersOfProjects(root, env)])];
}

/** The id in a log's name. The path may be from another system. */
export const idInPath = (path: string): string | undefined => LOG_NAME.exec(fileName(plainName(path)))?.[1];

function sessionAt(path: string, id: string): Session {
  const files = [path];
  const bucket = basename(dirname(path));
  return { runtime: NAME, id, ref: `${NAME}:${id}`, path, files, bucket, ...measureFiles(files) };
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  const [root = "", ...moved] = roots(env);
  const store = join(root, "sessions");
  const workspaces = listFolder(store, unreadable).flatMap((entry) =>
    mayBeFolder(entry) && entry.name.startsWith("--") ? join(store, entry.name) : [],
  );
  const sessions = distinctFolders([...workspaces, ...moved, ...(env.stateDir ? [root] : [])]).flatMap((folder) =>
    withoutCompressedCopies(listFolder(folder, unreadable)).flatMap(({ name }) => {
      const id = idInPath(name);
      return id?.startsWith(idPrefix) ? sessionAt(join(folder, name), id) : [];
    }),
  );
  return { sessions, unreadable };
}

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const header = firstRecords.find(({ type, cwd }) => type === "session" && typeof cwd === "string");
  const id = asString(header?.id);
  return id ? sessionAt(path, id) : undefined;
}

export const workspaceOf = (session: Session): string | undefined => asString(peekRecord(session.path).cwd);
