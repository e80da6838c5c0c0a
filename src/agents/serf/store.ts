import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { JsonObject } from "../../core/json.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { listFolder, mayBeFolder, measureFiles } from "../../io/files.js";
import { distinctFolders, plainName, storedPath, withoutCompressedCopies } from "../../io/log-files.js";
import { optionalText } from "./fields.js";
import { ERAS, type Era, eraOfCaller, isSafeName, Layout, META_SUFFIX, TRANSCRIPT_SUFFIX } from "./layout.js";

export const NAME = "serf";
const SESSION_ID = /^[0-9A-Za-z]{22}$/;
const BUCKET = /^(?=.{1,80}$)[0-9A-Za-z-]+-[0-9A-Za-z]{10}$/;
const OLD_BUCKET = /^[0-9a-f]{16}$/;

function erasFor(env: Environment): Era[] {
  return eraOfCaller(env) === "serf" ? ERAS.toReversed() : [...ERAS];
}

export function stateRoot(env: Environment, era: Era = eraOfCaller(env) ?? "evener"): string {
  const chosen = env.stateDir ?? env.vars[`${era.toUpperCase()}_STATE_DIR`];
  return chosen ? resolve(env.cwd, chosen) : xdgFolder(env, "XDG_STATE_HOME");
}

export function roots(env: Environment): string[] {
  return env.stateDir ? [env.stateDir] : erasFor(env).map((era) => join(stateRoot(env, era), era));
}

function bucketsIn(projects: string, env: Environment, unreadable: Unreadable[]): string[] {
  const isBucket = (name: string): boolean => BUCKET.test(name) || (!env.standsInFor && OLD_BUCKET.test(name));
  const entries = listFolder(projects, unreadable).filter((entry) => mayBeFolder(entry) && isBucket(entry.name));
  return entries.map((entry) => join(projects, entry.name)).sort();
}

/** Every bucket's folder. A stand-in for one era's doctor looks at the other era only if its own has no store. */
export function bucketFolders(env: Environment, unreadable: Unreadable[]): string[] {
  const eras = erasFor(env);
  const stores = eras.map((era) => join(stateRoot(env, era), era, "projects")).filter((store) => existsSync(store));
  if (env.standsInFor) return stores[0] ? bucketsIn(stores[0], env, unreadable) : [stateRoot(env)];
  // `--state-dir` may also name an era's own folder.
  if (env.stateDir) stores.push(join(env.stateDir, "projects"));
  const flatRoots = new Set(eras.map((era) => stateRoot(env, era)));
  return distinctFolders([...stores.flatMap((store) => bucketsIn(store, env, unreadable)), ...flatRoots]);
}

function sessionAt(path: string, id: string, env?: Environment): Session {
  const layout = new Layout(path);
  const bucket = layout.projects ? basename(layout.bucketFolder) : "";
  const files = [path, layout.apiLog, layout.metaFile, layout.jobs, layout.delegates];
  // A tree's journal counts towards the size and age of its root alone.
  const { bytes, modifiedAt } = measureFiles(layout.ownsDelegates ? files : files.slice(0, -1));
  return {
    runtime: NAME,
    id,
    ref: bucket ? `proj:${bucket}:${id}` : `local:${id}`,
    path,
    files,
    bucket,
    bytes,
    modifiedAt: env?.standsInFor ? measureFiles([path]).modifiedAt : modifiedAt,
  };
}

const transcriptIn = (bucketFolder: string, id: string): string =>
  storedPath(join(bucketFolder, "sessions", id + TRANSCRIPT_SUFFIX));

function idsIn(bucketFolder: string, suffix: string, unreadable: Unreadable[]): string[] {
  const names = withoutCompressedCopies(listFolder(join(bucketFolder, "sessions"), unreadable)).map(({ name }) =>
    plainName(name),
  );
  return names
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .sort();
}

function sessionsNamed(id: string, folders: string[], env: Environment): Session[] {
  const paths = folders.map((folder) => transcriptIn(folder, id)).filter((path) => existsSync(path));
  return paths.map((path) => sessionAt(path, id, env));
}

export function list(env: Environment, idPrefix = ""): Listing {
  const unreadable: Unreadable[] = [];
  const folders = bucketFolders(env, unreadable);
  const exact = SESSION_ID.test(idPrefix) ? sessionsNamed(idPrefix, folders, env) : [];
  if (exact.length > 0 || (env.standsInFor && idPrefix !== "")) return { sessions: exact, unreadable };
  const sessions = folders.flatMap((folder) =>
    idsIn(folder, TRANSCRIPT_SUFFIX, unreadable)
      .filter((id) => id.startsWith(idPrefix))
      .map((id) => sessionAt(transcriptIn(folder, id), id, env)),
  );
  return { sessions, unreadable };
}

export function orphans(env: Environment): Session[] {
  return bucketFolders(env, []).flatMap((folder) =>
    idsIn(folder, META_SUFFIX, [])
      .filter((id) => !existsSync(transcriptIn(folder, id)))
      .map((id) => sessionAt(transcriptIn(folder, id), id, env)),
  );
}

/** The session that a record of `from` names by a ref or an id. It is sought in the store that `from` lies in. */
export function findLinked(from: Layout, refOrId: string, env: Environment): Session | undefined {
  const parts = refOrId.split(":");
  const id = parts.at(-1) ?? "";
  const bucket = parts[0] === "proj" ? parts[1] : undefined;
  if (!isSafeName(id) || (bucket !== undefined && !isSafeName(bucket))) return undefined;
  const { projects } = from;
  const beside = storedPath(join(from.transcript, "..", id + TRANSCRIPT_SUFFIX));
  if (projects && bucket) return sessionsNamed(id, [join(projects, bucket)], env)[0];
  if (existsSync(beside)) return sessionAt(beside, id, env);
  const found = projects ? sessionsNamed(id, bucketsIn(projects, env, []), env) : [];
  return found.length === 1 ? found[0] : undefined;
}

export function recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined {
  const [first = {}] = firstRecords;
  const sibling = storedPath(plainName(path).replace(/\.api\.jsonl$/, TRANSCRIPT_SUFFIX));
  const transcript = first.kind === "api_attempt" && sibling !== path && existsSync(sibling) ? sibling : path;
  const isHeader = first.kind === "header" && first.format_version !== undefined;
  if (transcript === path && !isHeader && !firstRecords.some((record) => record.kind === "entry" && record.turn))
    return undefined;
  const named = plainName(transcript).endsWith(TRANSCRIPT_SUFFIX)
    ? basename(plainName(transcript), TRANSCRIPT_SUFFIX)
    : undefined;
  return sessionAt(transcript, optionalText(first.session_id) ?? named ?? basename(path));
}
