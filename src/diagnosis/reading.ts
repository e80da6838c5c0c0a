import type { Environment } from "../core/environment.js";
import { FileError } from "../core/errors.js";
import type { DiagnosedSession, Member } from "../core/facts.js";
import type { Runbook } from "../core/runbook.js";
import type { Session, Unreadable } from "../core/session.js";
import { Cache } from "../facts/cache.js";
import type { Progress } from "../facts/pool.js";
import { Scanner, type ScanOptions } from "../facts/scanner.js";
import { patternsOf } from "../runbooks/evaluate.js";
import { loadRunbooks } from "../runbooks/library.js";
import { workspaceOf } from "../sessions/workspace.js";
import { linkBasics, linkFamilies, scanAncestors, scanWithInlineChildren } from "./families.js";
import { outrunIn } from "./outrun.js";
import { type ChosenScope, lastActivityOf, type ScopeOptions, selectScope } from "./scope.js";

/** From sessions, or a command's scope, to their facts and families. */

export interface ReadingOptions {
  /** False neither reads nor writes the cache. The answers are the same. */
  cache?: boolean;
  progress?: Progress;
}

/** What sessions are judged by. The cache holds prices too. */
export interface Judging {
  runbooks: readonly Runbook[];
  cache?: Cache;
}

export interface Reading<One extends Member = DiagnosedSession>
  extends Judging,
    Pick<Scanner, "unreadable" | "counts"> {
  members: One[];
  unreadableRunbooks: Unreadable[];
}

type SessionOptions = ReadingOptions & ScanOptions & { runbooks?: readonly Runbook[] };

async function readWith<One extends Member>(
  membersFrom: (scanner: Scanner) => Promise<One[]>,
  options: SessionOptions,
  env: Environment,
): Promise<Reading<One>> {
  const { runbooks, unreadable: unreadableRunbooks } = options.runbooks
    ? { runbooks: options.runbooks, unreadable: [] }
    : await loadRunbooks(env);
  const cache = options.cache === false ? undefined : new Cache(env);
  const scanner = new Scanner({ patterns: patternsOf(runbooks) }, cache, options);
  const members = await membersFrom(scanner);
  cache?.save();
  return { members, runbooks, cache, unreadable: scanner.unreadable, counts: scanner.counts, unreadableRunbooks };
}

/** Gets the facts of sessions, and joins their families. The call patterns of the runbooks, by default all, are counted. */
export function readSessions(
  sessions: readonly Session[],
  options: SessionOptions,
  env: Environment,
): Promise<Reading> {
  async function membersFrom(scanner: Scanner): Promise<DiagnosedSession[]> {
    const scanned = await scanWithInlineChildren(sessions, (some) => scanner.scan(some));
    return linkFamilies([...scanned, ...(await scanAncestors(scanned, scanner, env))]).slice(0, scanned.length);
  }
  return readWith(membersFrom, options, env);
}

/** As `readSessions`, but only for what the sessions spent. */
export function readSpending(
  sessions: readonly Session[],
  options: ReadingOptions,
  env: Environment,
): Promise<Reading<Member>> {
  async function membersFrom(scanner: Scanner): Promise<Member[]> {
    return linkBasics(await scanWithInlineChildren(sessions, (some) => scanner.scanBasics(some)));
  }
  return readWith(membersFrom, options, env);
}

/** For sessions that the user named: that none could be read is a failure, and not an empty answer. */
export function requireReadable({ members, unreadable: [failure] }: Reading<Member>): void {
  if (members.length === 0 && failure) throw new FileError("read", failure.path, failure.error);
}

export interface ScopeReading<One extends Member = DiagnosedSession> extends ChosenScope<One> {
  reading: Reading<One>;
  /** Folders and logs. `reading.unreadable` has the logs alone. */
  unreadable: Unreadable[];
}

async function readScopeWith<One extends Member>(
  read: (sessions: readonly Session[], options: ReadingOptions, env: Environment) => Promise<Reading<One>>,
  options: ScopeOptions & ReadingOptions,
  env: Environment,
): Promise<ScopeReading<One>> {
  const { sessions, choose, unreadable } = selectScope(options, env);
  const reading = await read(sessions, options, env);
  const choice = choose(reading.members);
  if (choice.scope.kind === "selected") requireReadable(reading);
  // A log that is not understood may not even show its workspace, and so could belong to any scope.
  const unplaced = reading.members.filter((one) => !workspaceOf(one) && lastActivityOf(one) >= choice.from);
  const outrun = outrunIn([...new Set([...choice.members, ...unplaced])]);
  return { ...choice, reading, unreadable: [...outrun, ...unreadable, ...reading.unreadable] };
}

/** Reads the sessions that a command's selectors and scope flags name. */
export const readScope = (options: ScopeOptions & ReadingOptions, env: Environment): Promise<ScopeReading> =>
  readScopeWith(readSessions, options, env);

export const readScopeSpending = (
  options: ScopeOptions & ReadingOptions,
  env: Environment,
): Promise<ScopeReading<Member>> => readScopeWith(readSpending, options, env);
