import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { asObject, asString, asTime, isObject, type JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { listFolder, mayBeFolder, measureFiles } from "../../io/files.js";
import { latestInLog } from "../../io/log-ends.js";
import { plainName } from "../../io/log-files.js";
import { peekRecord } from "../../io/records.js";
import { byText, groupBy } from "../../util/collections.js";
import { DAY_MS } from "../../util/format.js";

export const NAME = "codex";
const LOG_FOLDERS = ["sessions", "archived_sessions"];
const LOCK_FOLDER = "thread-writer-locks";
const MAX_FOLDER_DEPTH = 4;
const ROLLOUT = /^rollout-(\d{4}-\d\d-\d\d)T[\d-]{8}-([^_.]+)(?:_[^.]+)?\.jsonl$/;
/** A file's name has its local date, so a comparison with a UTC time allows for the zone. */
const ZONE_MARGIN_MS = 2 * DAY_MS;

export function roots(env: Environment): string[] {
  return [env.stateDir ?? (env.vars.CODEX_HOME || join(env.home, ".codex"))];
}

/** The root that holds a log, if it lies in a store. */
export function rootOf(path: string): string | undefined {
  return /^(.*)[/\\](?:archived_)?sessions[/\\](?:\d+[/\\]){0,3}rollout-[^/\\]+$/s.exec(path)?.[1];
}

interface Rollout {
  id: string;
  day: string;
  name: string;
  path: string;
}

function rolloutsUnder(folder: string, idPrefix: string, unreadable: Unreadable[], depth = 1): Rollout[] {
  return listFolder(folder, unreadable).flatMap((entry) => {
    const { name } = entry;
    const [, day, id] = (name.includes(idPrefix) && ROLLOUT.exec(plainName(name))) || [];
    if (day && id) return id.startsWith(idPrefix) ? { id, day, name, path: join(folder, name) } : [];
    const descend = mayBeFolder(entry) && depth < MAX_FOLDER_DEPTH;
    if (entry.isDirectory() && !descend)
      unreadable.push({ path: join(folder, name), error: "it lies deeper than logs are looked for" });
    return descend ? rolloutsUnder(join(folder, name), idPrefix, unreadable, depth + 1) : [];
  });
}

function rolloutsIn(root: string, idPrefix: string, unreadable: Unreadable[] = []): Rollout[] {
  return LOG_FOLDERS.flatMap((folder) => rolloutsUnder(join(root, folder), idPrefix, unreadable));
}

function sessionOf(id: string, files: string[]): Session {
  return { runtime: NAME, id, ref: `${NAME}:${id}`, path: files[0] ?? "", files, bucket: "", ...measureFiles(files) };
}

/** A revert continues a session in a further file. A file that is there both plain and compressed counts once. */
function sessionsOf(rollouts: Rollout[]): Session[] {
  const filesById = new Map<string, Map<string, string>>();
  for (const { id, name, path } of rollouts.sort(byText(({ name }) => name))) {
    const files = filesById.get(id) ?? new Map<string, string>();
    if (!files.has(plainName(name))) files.set(plainName(name), path);
    filesById.set(id, files);
  }
  return [...filesById].map(([id, files]) => sessionOf(id, [...files.values()]));
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  return { sessions: sessionsOf(roots(env).flatMap((root) => rolloutsIn(root, idPrefix, unreadable))), unreadable };
}

/** What a `session_meta` payload says of the session's parent. */
export function parentage(meta: JsonObject): { parentId?: string; helper?: boolean } {
  const { subagent } = asObject(meta.source);
  if (subagent === undefined) return {};
  const spawn = asObject(subagent).thread_spawn;
  const parentId = asString(asObject(spawn).parent_thread_id) ?? asString(meta.parent_thread_id);
  return isObject(spawn) ? { parentId } : { parentId, helper: true };
}

/** The rollouts of the store that holds a log, or else of its folder. */
function rolloutsBeside(path: string): Rollout[] {
  const root = rootOf(path);
  return root ? rolloutsIn(root, "") : rolloutsUnder(dirname(path), "", [], MAX_FOLDER_DEPTH);
}

/** Only a child's own first line names its parent, so the logs since the parent's start are peeked at, once. */
export function childFinder(): (parent: Session) => Session[] {
  let known: { place: string; since: number; byParent: Map<string | undefined, Session[]> } | undefined;
  return (parent) => {
    const place = rootOf(parent.path) ?? dirname(parent.path);
    const since = (asTime(ROLLOUT.exec(basename(parent.path))?.[1]) ?? 0) - ZONE_MARGIN_MS;
    if (known?.place !== place || since < known.since) {
      const recent = sessionsOf(rolloutsBeside(parent.path).filter(({ day }) => Date.parse(day) >= since));
      const placed = recent.map((one) => ({ ...one, ...parentage(asObject(peekRecord(one.path).payload)) }));
      known = { place, since, byParent: groupBy(placed, (session) => session.parentId) };
    }
    return known.byParent.get(parent.id)?.filter(({ id }) => id !== parent.id) ?? [];
  };
}

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const [first = {}, second = {}] = firstRecords;
  const isOldHeader = first.type === undefined && typeof first.timestamp === "string" && first.kind === undefined;
  const oldId =
    isOldHeader && (second.record_type ?? second.type ?? first.instructions) !== undefined ? first.id : undefined;
  const hasEnvelopes = firstRecords.some((record) => record.type === "response_item" || record.type === "event_msg");
  const namedId = hasEnvelopes || isOldHeader ? ROLLOUT.exec(basename(path))?.[2] : undefined;
  const id = asString(first.type === "session_meta" ? asObject(first.payload).id : oldId) ?? namedId;
  return id === undefined ? undefined : sessionOf(id, [path]);
}

export function leasePath(session: Session): string | undefined {
  const root = rootOf(session.path);
  return root && /^[\w-]+$/.test(session.id) ? join(root, LOCK_FOLDER, `${session.id}.lock`) : undefined;
}

export function claimedIds(env: Environment): string[] {
  return roots(env).flatMap((root) => listFolder(join(root, LOCK_FOLDER)).map(({ name }) => basename(name, ".lock")));
}

/** The logs, in the same store as this one, whose names hold an id. */
export function filesOfThread(besidePath: string, id: string): string[] {
  return rolloutsBeside(besidePath)
    .filter(({ name }) => name.includes(id))
    .map(({ path }) => path);
}

export const latestFolderOf = ({ path, files }: Session): string | undefined =>
  latestInLog(files.at(-1) ?? path, '"turn_context"', ({ payload }) => asString(asObject(payload).cwd));
