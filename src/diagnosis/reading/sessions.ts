import type { Environment } from "../../core/environment.js";
import { FileError } from "../../core/errors.js";
import type { DiagnosedSession, Member } from "../../core/facts.js";
import type { Runbook } from "../../core/runbook.js";
import type { Session, Unreadable } from "../../core/session.js";
import { Cache } from "../../facts/cache.js";
import type { Progress } from "../../facts/pool.js";
import { Scanner, type ScanOptions } from "../../facts/scanner.js";
import { patternsOf } from "../../runbooks/evaluate.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { workspaceOf } from "../../sessions/workspace.js";
import { linkFamilies, linkSpendFacts, scanAncestors, scanWithInlineChildren } from "./families.js";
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

interface SpendReading extends Pick<Scanner, "unreadable"> {
  members: Member[];
}

export interface Reading extends Judging, Pick<Scanner, "unreadable" | "counts"> {
  members: DiagnosedSession[];
  unreadableRunbooks: Unreadable[];
}

export const cacheFor = ({ cache }: ReadingOptions, env: Environment): Cache | undefined =>
  cache === false ? undefined : new Cache(env);

/** Gets the facts of sessions, and joins their families. The call patterns of the runbooks, by default all, are counted. */
export async function readSessions(
  sessions: readonly Session[],
  options: ReadingOptions & ScanOptions & { runbooks?: readonly Runbook[] },
  env: Environment,
): Promise<Reading> {
  const { runbooks, unreadable: unreadableRunbooks } = options.runbooks
    ? { runbooks: options.runbooks, unreadable: [] }
    : await loadRunbooks(env);
  const cache = cacheFor(options, env);
  const scanner = new Scanner({ patterns: patternsOf(runbooks) }, cache, options);
  const scanned = await scanWithInlineChildren(sessions, (some) => scanner.scan(some));
  const members = linkFamilies([...scanned, ...(await scanAncestors(scanned, scanner, env))]).slice(0, scanned.length);
  cache?.save();
  return { members, runbooks, cache, unreadable: scanner.unreadable, counts: scanner.counts, unreadableRunbooks };
}

/** As `readSessions`, for a caller that wants only to know what the sessions spent. */
export async function readSpend(
  sessions: readonly Session[],
  options: ReadingOptions,
  env: Environment,
): Promise<SpendReading> {
  const cache = cacheFor(options, env);
  const scanner = new Scanner({ patterns: {} }, cache, { progress: options.progress });
  const members = linkSpendFacts(await scanWithInlineChildren(sessions, (some) => scanner.scanSpend(some)));
  cache?.save();
  return { members, unreadable: scanner.unreadable };
}

/** For sessions that the user named: that none could be read is a failure, and not an empty answer. */
export function requireReadable({ members, unreadable: [failure] }: SpendReading): void {
  if (members.length === 0 && failure) throw new FileError("read", failure.path, failure.error);
}

export interface ScopeReading<Read extends SpendReading = Reading> extends ChosenScope<Read["members"][number]> {
  reading: Read;
  /** Folders and logs. `reading.unreadable` has the logs alone. */
  unreadable: Unreadable[];
}

async function readScopeWith<Read extends SpendReading>(
  read: (sessions: readonly Session[], options: ReadingOptions, env: Environment) => Promise<Read>,
  options: ScopeOptions & ReadingOptions,
  env: Environment,
): Promise<ScopeReading<Read>> {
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

export const readScopeSpend = (
  options: ScopeOptions & ReadingOptions,
  env: Environment,
): Promise<ScopeReading<SpendReading>> => readScopeWith(readSpend, options, env);
