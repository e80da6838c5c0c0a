import { existsSync } from "node:fs";
import { agentNamed } from "../agents/registry.js";
import type { FoldSettings } from "../core/detector.js";
import type { Scanned, SpendFacts } from "../core/facts.js";
import type { Session, Unreadable } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import { digest } from "../util/digest.js";
import { MINUTE_MS } from "../util/format.js";
import type { Cache } from "./cache.js";
import type { Listener } from "./fold-set.js";
import { unpack } from "./packed-facts.js";
import type { Progress } from "./pool.js";
import type { HookOptions } from "./read-on.js";
import type { ReadResult, ReadTask } from "./run-task.js";

/** A smaller log is read whole in about the time that its bookmark would take to load and save. */
const BOOKMARK_BYTES = { always: 4e6, ifRecent: 2.5e5, ifGrowing: 1e4 };
const RECENT_MS = 3_600_000;
/** In a store that was just copied every log looks recent, and few sessions run at once. */
const MAX_RECENT = 16;

/** The sessions that are large, or are likely to grow. */
function worthBookmarks(sessions: readonly Session[], growing = false): Set<Session> {
  const recent = sessions
    .filter(({ bytes, modifiedAt }) => bytes >= BOOKMARK_BYTES.ifRecent && Date.now() - modifiedAt < RECENT_MS)
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const large = sessions.filter(({ bytes }) => bytes >= (growing ? BOOKMARK_BYTES.ifGrowing : BOOKMARK_BYTES.always));
  return new Set([...recent.slice(0, MAX_RECENT), ...large]);
}

const isFresh = ({ modifiedAt }: Session): boolean => Date.now() - modifiedAt < MINUTE_MS;

function stampOf(session: Session): string | undefined {
  const { store } = agentNamed(session.runtime);
  return store.stampOf ? store.stampOf(session) : (session.stamp ?? measureFiles(session.files).stamp);
}

export interface ScanOptions {
  progress?: Progress;
  /** The sessions are running and will soon be read again, so small ones get a bookmark too. */
  growing?: boolean;
  /** The deadline holds for every session, and the news is of the one that is named. */
  hook?: HookOptions & { session: Session };
  /** Every session is then read whole, on this thread and past the cache. */
  listenTo?(session: Session): Listener | undefined;
}

/** Gets the facts of sessions: from the cache where their files are unchanged, and else by reading them. */
export class Scanner {
  readonly unreadable: (Unreadable & { ref: string })[] = [];
  /** How many sessions were read, whole or in part, and how many came from the cache. */
  readonly counts = { read: 0, cached: 0 };
  readonly #settings: FoldSettings;
  /** Other settings give other facts, which are cached beside these. */
  readonly #variant: string;
  readonly #cache: Cache | undefined;
  readonly #options: ScanOptions;

  constructor(settings: FoldSettings, cache?: Cache, options: ScanOptions = {}) {
    this.#settings = settings;
    this.#variant = digest(JSON.stringify(settings));
    this.#cache = options.listenTo ? undefined : cache;
    this.#options = options;
  }

  /** In the order given. A session that cannot be read is left out and noted in `unreadable`. */
  scan(sessions: readonly Session[]): Promise<Scanned[]> {
    return this.#scan(sessions, false);
  }

  /** As `scan`, for a caller that needs only what the sessions spent. */
  scanSpend(sessions: readonly Session[]): Promise<Scanned<SpendFacts>[]> {
    return this.#scan(sessions, true);
  }

  async #scan<Known extends SpendFacts>(sessions: readonly Session[], spendOnly: boolean): Promise<Scanned<Known>[]> {
    // Stamps are taken before reading, so that a log that grows meanwhile is read again next time.
    const toRead = new Map<Session, string | undefined>();
    const cached = sessions.map((session) => {
      const stamp = this.#cache && !this.#isChanging(session) ? stampOf(session) : undefined;
      const bytes = stamp && this.#cache?.get(this.#nameOf(session, spendOnly), stamp);
      if (!bytes) toRead.set(session, stamp);
      return bytes ? { bytes } : undefined;
    });
    this.counts.cached += sessions.length - toRead.size;
    this.counts.read += toRead.size;
    const read = toRead.size > 0 ? await this.#read(toRead, spendOnly) : undefined;

    const scanned: Scanned<Known>[] = [];
    sessions.forEach((session, index) => {
      const result = cached[index] ?? read?.get(session);
      if (result && "error" in result)
        this.unreadable.push({ ref: session.ref, path: session.path, error: result.error });
      else if (result) scanned.push({ session, facts: unpack(result.bytes) });
    });
    return scanned;
  }

  /** A running session's facts would be stale before their next use, so they are not cached. Its bookmark serves instead. */
  #isChanging(session: Session): boolean {
    const { growing, hook } = this.#options;
    if (session === hook?.session) return true;
    return growing === true && isFresh(session) && "reopen" in agentNamed(session.runtime);
  }

  #nameOf({ path, id, stream }: Session, spendOnly: boolean): string {
    return `${spendOnly ? "spend" : this.#variant}${path}\0${id}\0${stream ?? ""}`;
  }

  /** Reads the sessions, and caches what will still hold at the next run. */
  async #read(stamps: ReadonlyMap<Session, string | undefined>, spendOnly: boolean): Promise<Map<Session, ReadResult>> {
    const { progress, growing, hook, listenTo } = this.#options;
    const bookmarked = worthBookmarks(spendOnly ? [] : [...stamps.keys()], growing);
    const tasks = [...stamps.keys()].map((session): ReadTask => {
      const bookmarkPath = bookmarked.has(session)
        ? this.#cache?.bookmarkPath(this.#nameOf(session, false))
        : undefined;
      const hasBookmark = bookmarkPath !== undefined && existsSync(bookmarkPath);
      return {
        session,
        spendOnly,
        bookmarkPath,
        hasBookmark,
        listener: listenTo?.(session),
        deadline: hook?.deadline,
        news: session === hook?.session ? hook.news : undefined,
      };
    });
    // A log that has just grown past its bookmark will grow again before its facts could be used.
    const settled = tasks.filter(({ session, hasBookmark }) => !(hasBookmark && isFresh(session)));
    const results = await (await import("./pool.js")).runTasks(tasks, this.#settings, progress);
    for (const task of settled) {
      const [stamp, result] = [stamps.get(task.session), results.get(task.session)];
      if (stamp && result && "bytes" in result && result.isFitToCache)
        this.#cache?.set(this.#nameOf(task.session, spendOnly), stamp, result.bytes);
    }
    return results;
  }
}
