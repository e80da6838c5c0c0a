import { basename, dirname, join, sep } from "node:path";
import type { Environment } from "../../core/environment.js";
import { asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { listFolder, mayBeFolder, measureFiles, readText } from "../../io/files.js";
import { latestInLog } from "../../io/log-ends.js";
import { distinctFolders, plainName, withoutCompressedCopies } from "../../io/log-files.js";
import { peekRecord } from "../../io/records.js";
import { byText, groupBy } from "../../util/collections.js";
import { contentText } from "../kit/content.js";

export const NAME = "claude-code";
export const CHILD_PREFIX = "agent-";
const LOG_SUFFIX = ".jsonl";
const MAX_SUBAGENT_FOLDER_DEPTH = 3;

export function roots(env: Environment): string[] {
  const chosen = env.stateDir ?? env.vars.CLAUDE_CONFIG_DIR;
  return chosen ? [chosen] : [join(env.home, ".claude"), join(xdgFolder(env, "XDG_CONFIG_HOME"), "claude")];
}

const isLog = (name: string): boolean => plainName(name).endsWith(LOG_SUFFIX);
const isChildLog = (name: string): boolean => name.startsWith(CHILD_PREFIX) && isLog(name);

function sessionAt(path: string, bucket: string, id = basename(plainName(path), LOG_SUFFIX)): Session {
  const files = [path];
  const { bytes, modifiedAt, stamp } = measureFiles(files);
  return { runtime: NAME, id, ref: `${NAME}:${id}`, path, files, bucket, bytes, modifiedAt, stamp };
}

const idOf = (logName: string): string => plainName(logName).slice(0, -LOG_SUFFIX.length);

function asChild(session: Session, rootId: string, parentId = rootId): Session {
  session.ref = `${NAME}:${rootId}@${session.id}`;
  session.parentId = parentId;
  return session;
}

/** The first record of a child that the CLI starts only to fill the prompt cache. */
export function isWarmUp(record: JsonObject): boolean {
  return record.isSidechain === true && contentText(asObject(record.message).content) === "Warmup";
}

/** 2.0 keeps a child beside its parent, and names the parent only inside. */
function siblingChildAt(path: string, bucket: string): Session {
  const first = peekRecord(path);
  const parentId = asString(first.sessionId);
  if (parentId === undefined) return sessionAt(path, bucket);
  return {
    ...asChild(sessionAt(path, bucket), parentId),
    helper: isWarmUp(first),
  };
}

function readMeta(path: string): JsonObject {
  try {
    return asObject(parseJson(readText(path)));
  } catch {
    return {}; // The child then counts as the root's own, which most are.
  }
}

/** 2.1 keeps the children of all depths under one folder. */
function childrenUnder(folder: string, bucket: string, rootId: string, unreadable: Unreadable[], depth = 1): Session[] {
  const entries = withoutCompressedCopies(listFolder(folder, unreadable));
  const names = new Set(entries.map((entry) => entry.name));
  return entries.flatMap((entry) => {
    const path = folder + sep + entry.name;
    if (!isChildLog(entry.name)) {
      const descend = entry.isDirectory() && depth < MAX_SUBAGENT_FOLDER_DEPTH;
      if (entry.isDirectory() && !descend) unreadable.push({ path, error: "it lies deeper than logs are looked for" });
      return descend ? childrenUnder(path, bucket, rootId, unreadable, depth + 1) : [];
    }
    const id = idOf(entry.name);
    const metaName = `${id}.meta.json`;
    const parentAgent = names.has(metaName) ? asString(readMeta(folder + sep + metaName).parentAgentId) : undefined;
    const child = asChild(sessionAt(path, bucket, id), rootId, parentAgent && CHILD_PREFIX + parentAgent);
    return /^agent-a(?:compact|prompt_suggestion|side_question)/.test(child.id) ? { ...child, helper: true } : child;
  });
}

function listProject(
  folder: string,
  idPrefix: string,
  wantsChildren: boolean,
  { sessions, unreadable }: Listing,
): void {
  const bucket = basename(folder);
  for (const entry of withoutCompressedCopies(listFolder(folder, unreadable))) {
    const { name } = entry;
    if (isLog(name)) {
      if (!name.startsWith(idPrefix)) continue;
      if (!isChildLog(name)) sessions.push(sessionAt(folder + sep + name, bucket, idOf(name)));
      else if (wantsChildren) sessions.push(siblingChildAt(join(folder, name), bucket));
    } else if (wantsChildren && mayBeFolder(entry)) {
      const children = childrenUnder(`${folder}${sep}${name}${sep}subagents`, bucket, name, unreadable);
      sessions.push(...children.filter((child) => child.id.startsWith(idPrefix)));
    }
  }
}

/** A session that was carried to another workspace is in two project folders; the folder then tells them apart. */
function qualifyDuplicates(sessions: Session[]): void {
  const firstByRef = new Map<string, Session>();
  for (const session of sessions) {
    const twin = firstByRef.get(session.ref);
    if (!twin) firstByRef.set(session.ref, session);
    else for (const one of [twin, session]) one.ref = one.ref.replace(`${NAME}:`, () => `proj:${one.bucket}:`);
  }
}

export function list(
  env: Environment,
  idPrefix = "",
  wantsChildren = idPrefix === "" || idPrefix.startsWith(CHILD_PREFIX),
): Listing {
  const listing: Listing = { sessions: [], unreadable: [] };
  const projects = distinctFolders(roots(env).map((root) => join(root, "projects"))).flatMap((folder) =>
    listFolder(folder, listing.unreadable)
      .filter(mayBeFolder)
      .map(({ name }) => join(folder, name)),
  );
  for (const project of distinctFolders(projects)) listProject(project, idPrefix, wantsChildren, listing);
  qualifyDuplicates(listing.sessions);
  return listing;
}

/** Finds the children that have a log of their own. Each folder is listed once. */
export function childLogFinder(): (parent: Session) => Session[] {
  const byFolder = new Map<string, Map<string | undefined, Session[]>>();
  return ({ id, path, bucket }) => {
    const among = (folder: string, list: () => Session[]): Session[] => {
      const byParent = byFolder.get(folder) ?? groupBy(list(), (child) => child.parentId);
      byFolder.set(folder, byParent);
      return byParent.get(id) ?? [];
    };
    const folder = dirname(path);
    const rootFolder = /^(.*)[/\\]subagents(?:[/\\]|$)/s.exec(folder)?.[1] ?? join(folder, id);
    const subagents = join(rootFolder, "subagents");
    const nested = among(subagents, () => childrenUnder(subagents, bucket, basename(rootFolder), []));
    const siblings = id.startsWith(CHILD_PREFIX) ? [] : among(folder, () => siblingChildrenIn(folder, bucket));
    return [...nested, ...siblings].sort(byText((child) => child.id));
  };
}

function siblingChildrenIn(folder: string, bucket: string): Session[] {
  return withoutCompressedCopies(listFolder(folder)).flatMap(({ name }) =>
    isChildLog(name) ? siblingChildAt(join(folder, name), bucket) : [],
  );
}

const FIRST_RECORD_TYPES = new Set(["summary", "file-history-snapshot", "queue-operation"]);

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const ours = firstRecords.filter((record) => typeof record.type === "string");
  const sessionId = ours.map((record) => asString(record.sessionId)).find(Boolean);
  if (sessionId === undefined && !ours.some((record) => FIRST_RECORD_TYPES.has(String(record.type)))) return undefined;
  const agentId = ours.map((record) => asString(record.agentId)).find(Boolean);
  const nameIsId = /^[0-9a-f-]{36}\.jsonl$/.test(basename(plainName(path))) || isChildLog(basename(path));
  const id = nameIsId ? undefined : agentId ? CHILD_PREFIX + agentId : sessionId;
  return { ...sessionAt(path, basename(dirname(path)), id), parentId: agentId && sessionId };
}

export const latestFolderOf = ({ path }: Session): string | undefined =>
  latestInLog(path, '"cwd"', ({ cwd }) => asString(cwd));
