import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { agentNamed, agentsIn, findAgent } from "../agents/registry.js";
import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { DoctorError, FileError } from "../core/errors.js";
import type { Listing, Session } from "../core/session.js";
import { isFolder } from "../io/files.js";
import { whyNoRecords } from "../io/no-records.js";
import { readHead } from "../io/records.js";
import { rereadable, STDIN } from "../io/spool.js";
import { expandHome } from "../util/home.js";
import { whyUnread } from "./unread.js";

export const RECORDS_TO_RECOGNIZE = 12;
const MAX_CANDIDATES_SHOWN = 10;
const PATH_LIKE = /^-$|^[.~]?[/\\]|^\.\.[/\\]|^[a-z]:[/\\]|\.jsonl?(?:\.gz|\.zst)?$/i;

function merge(listings: Listing[]): Listing {
  return {
    sessions: ([] as Session[]).concat(...listings.map((listing) => listing.sessions)),
    unreadable: listings.flatMap((listing) => listing.unreadable),
  };
}

/** An agent's sessions. Children are left out where that saves work. */
export const listTopLevel = ({ store }: Agent, env: Environment): Listing =>
  store.listTopLevel?.(env) ?? store.list(env);

/** Every session of every runtime, children included unless `topLevel` says that they are not needed. */
export function listSessions(env: Environment, { topLevel = false } = {}): Listing {
  if (env.stateDir && !isFolder(env.stateDir)) {
    throw new DoctorError(`--state-dir ${env.stateDir} is not a folder`);
  }
  return merge(agentsIn(env).map((agent) => (topLevel ? listTopLevel(agent, env) : agent.store.list(env))));
}

/** A file that is known to be saved output is searched to its end for every agent's runs. */
function runsIn(file: string, env: Environment): Session[] {
  const stores = agentsIn(env).map(({ store }) => store);
  const early = stores.map((store) => store.runsIn?.(file, false) ?? []);
  if (early.flat().length === 0) return [];
  return stores.flatMap((store, index) => (early[index]?.length ? early[index] : (store.runsIn?.(file, true) ?? [])));
}

/** The session in a log at any path, or those in the saved output of unattended runs. The records tell the agent. */
export function sessionsAtPath(path: string, env: Environment): Session[] {
  const absolute = path === "-" || path === STDIN ? STDIN : resolve(env.cwd, expandHome(path, env.home));
  const file = rereadable(absolute);
  const records = readHead(file, RECORDS_TO_RECOGNIZE);
  for (const runtime of agentsIn(env)) {
    const session = runtime.store.recognize(file, records);
    if (session) return [{ ...session, ref: absolute }];
  }
  const runs = runsIn(file, env);
  if (runs.length > 0)
    return runs.map((run) => ({ ...run, ref: runs.length > 1 ? `${absolute}@${run.id}` : absolute }));
  const cause =
    whyNoRecords(file) ??
    (records.length === 0 ? "it holds no JSON lines" : "its records are not those of a known agent");
  throw new DoctorError(`${absolute} is not a session log: ${cause}`);
}

function parseSelector(
  selector: string,
  env: Environment,
): { runtimes: readonly Agent[]; id: string; bucket?: string } {
  const [scheme = "", ...rest] = selector.split(":");
  const runtimes = agentsIn(env);
  if (rest.length === 0) return { runtimes, id: selector };
  if (scheme === "local") return { runtimes, id: rest.join(":") };
  if (scheme === "proj" && rest.length >= 2)
    return { runtimes, bucket: rest.slice(0, -1).join(":"), id: rest.at(-1) ?? "" };
  const runtime = findAgent(scheme);
  if (runtime) return { runtimes: [runtime], id: rest.join(":") };
  throw new DoctorError(
    `"${selector}" is not a selector. Use an id, <agent>:<id>, proj:<bucket>:<id> or a log's path.`,
  );
}

/** An exact id wins over longer ids that start with it. */
function bestFor(id: string, candidates: Session[]): Session[] {
  const exact = candidates.filter((session) => session.id === id);
  return exact.length > 0 ? exact : candidates;
}

function theOne(matches: Session[], selector: string): Session {
  if (matches[0] && matches.length === 1) return matches[0];
  const refs = matches.map((session) => session.ref);
  const names = new Set(refs).size === refs.length ? refs : matches.map((session) => session.path);
  const shown = names.sort().slice(0, MAX_CANDIDATES_SHOWN);
  if (names.length > shown.length) shown.push(`and ${names.length - shown.length} more`);
  throw new DoctorError(`"${selector}" is ambiguous: it matches ${names.length} sessions\n  ${shown.join("\n  ")}`);
}

export const sessionAtPath = (path: string, env: Environment): Session => theOne(sessionsAtPath(path, env), path);

function sessionById(selector: string, env: Environment): Session {
  const { runtimes, id, bucket } = parseSelector(selector, env);
  if (id === "") throw new DoctorError(`the selector "${selector}" has no session id`);
  const { sessions, unreadable } = merge(runtimes.map((runtime) => runtime.store.list(env, id)));
  const candidates = sessions.filter((session) => bucket === undefined || session.bucket === bucket);
  if (candidates.length > 0) return theOne(bestFor(id, candidates), selector);
  const roots = new Set(runtimes.flatMap((runtime) => runtime.store.roots(env)));
  const notes = unreadable.map((one) => `\n  ${one.path} could not be read: ${whyUnread(one)}`);
  throw new DoctorError(`session "${selector}" not found. Looked in:\n  ${[...roots].join("\n  ")}${notes.join("")}`);
}

/** One of the runs in a file, or a descendant. */
function sessionWithin(parent: string, id: string, selector: string, env: Environment): Session {
  const roots = selectSessions(parent, env);
  const members = roots.flatMap((root) => familyOf(root, env).slice(roots.length > 1 ? 0 : 1));
  const candidates = members.filter((session) => session.id.startsWith(id));
  if (candidates.length > 0) return theOne(bestFor(id, candidates), selector);
  throw new DoctorError(
    roots.length > 1 ? `${parent} holds no session "${id}"` : `session ${roots[0]?.ref} has no child "${id}"`,
  );
}

/**
 * What a selector names: an id, a unique id prefix, `local:<id>`, `proj:<bucket>:<id>`, `<runtime>:<id>` or a log's
 * path. `<selector>@<id>` names a descendant, or a run in a file. Only a file of several runs gives several sessions.
 */
export function selectSessions(selector: string, env: Environment): Session[] {
  const isPath = (text: string): boolean => PATH_LIKE.test(text) || (/[/\\.]/.test(text) && !text.includes(":"));
  const [, parent, child] = /^(.+)@([\w-]+)$/s.exec(selector) ?? [];
  if (parent && child && !existsSync(resolve(env.cwd, selector))) return [sessionWithin(parent, child, selector, env)];
  return isPath(selector) ? sessionsAtPath(selector, env) : [sessionById(selector, env)];
}

export const selectSession = (selector: string, env: Environment): Session =>
  theOne(selectSessions(selector, env), selector);

/** An agent resumes only what it has stored, and not a run's saved output or an export. */
export function storedSessionOf(session: Session, env: Environment): Session | undefined {
  if (!session.headless && !session.exported) return session;
  return agentNamed(session.runtime)
    .store.list(env, session.id)
    .sessions.find(({ id }) => id === session.id);
}

/** As `selectSession`, but a run's saved output or an export leads to the session that the agent stored. */
export function selectStoredSession(selector: string, env: Environment): Session {
  const session = selectSession(selector, env);
  const stored = storedSessionOf(session, env);
  if (stored) return stored;
  const { title } = agentNamed(session.runtime);
  throw new DoctorError(
    `${session.ref} is ${session.exported ? "an export" : "what a run printed"}, and ${title} has not stored its session ${session.id} here, so it cannot resume it${session.exported ? " until you import that file" : ""}`,
  );
}

export type ChildFinder = (parent: Session) => Session[];

/** A log that cannot be read shows no children. Reading it says why, without stopping the work on other sessions. */
function childrenIfReadable(parent: Session, find: ChildFinder): Session[] {
  try {
    return find(parent);
  } catch (error) {
    if (error instanceof FileError && error.path === parent.path) return [];
    throw error;
  }
}

/**
 * Finds direct children, and looks at each store once however many parents it is asked about. The children of a log
 * outside the store are named through it.
 */
export function childFinder(env: Environment): ChildFinder {
  const finders = new Map<string, ChildFinder>();
  return (parent) => {
    const find = finders.get(parent.runtime) ?? agentNamed(parent.runtime).store.childFinder(env);
    finders.set(parent.runtime, find);
    const children = childrenIfReadable(parent, find);
    if (!PATH_LIKE.test(parent.ref)) return children;
    const log = parent.stream ? parent.ref.slice(0, parent.ref.lastIndexOf("@")) : parent.ref;
    return children.map((child) => ({ ...child, ref: child.stream ? `${log}@${child.id}` : child.path }));
  };
}

/** One file may hold many sessions. */
export const keyOfSession = ({ path, id }: Session): string => `${path}\0${id}`;

/** A session and all its descendants, parents first. Each comes once, even if the links form a cycle. */
export function familyOf(root: Session, env: Environment, childrenOf = childFinder(env)): Session[] {
  const family = new Map([[keyOfSession(root), root]]);
  for (const member of family.values()) {
    for (const child of childrenOf(member)) {
      const key = keyOfSession(child);
      if (!family.has(key)) family.set(key, { ...child, parentId: member.id });
    }
  }
  return [...family.values()];
}
