import { existsSync } from "node:fs";
import { agentNamed } from "../agents/registry.js";
import type { FoldSettings } from "../core/detector.js";
import type { Facts, Scanned } from "../core/facts.js";
import type { Session, Unreadable } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import { digest } from "../util/digest.js";
import { MINUTE_MS } from "../util/format.js";
import type { Cache } from "./cache.js";
import type { Job } from "./job.js";
import { unpackFacts } from "./packed-facts.js";
import type { Progress } from "./pool.js";
import type { Haste } from "./read-on.js";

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

/** A hook's deadline, which holds for every session, and its news, which is of one. */
interface HookReading extends Haste {
  session: Session;
}

export interface ScanOptions {
  progress?: Progress;
  /** The sessions are running and will soon be read again, so small ones get a bookmark too. */
  growing?: boolean;
  hook?: HookReading;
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
    this.#cache = cache;
    this.#options = options;
  }

  /** In the order given. A session that cannot be read is left out and noted in `unreadable`. */
  async scan(sessions: readonly Session[]): Promise<Scanned[]> {
    // Stamps are taken before reading, so that a log that grows meanwhile is read again next time.
    const toRead = new Map<Session, string | undefined>();
    const cached = sessions.map((session) => {
      const isCached = this.#cache && !this.#isChanging(session);
      const stamp = isCached ? stampOf(session) : undefined;
      const packed = stamp && this.#cache?.get(this.#nameOf(session), stamp);
      if (!packed) toRead.set(session, stamp);
      return packed ? unpackFacts(packed) : undefined;
    });
    this.counts.cached += sessions.length - toRead.size;
    this.counts.read += toRead.size;
    const read = toRead.size > 0 ? await this.#read(toRead) : undefined;

    const scanned: Scanned[] = [];
    sessions.forEach((session, index) => {
      const result = cached[index] ?? read?.get(session);
      if (typeof result === "string") this.unreadable.push({ ref: session.ref, path: session.path, error: result });
      else if (result) scanned.push({ session, facts: result });
    });
    return scanned;
  }

  /** Its facts would be out of date before they were used again, and its bookmark serves as well. */
  #isChanging(session: Session): boolean {
    const { growing, hook } = this.#options;
    if (session === hook?.session) return true;
    return growing === true && isFresh(session) && "reopen" in agentNamed(session.runtime);
  }

  #nameOf({ path, id, stream }: Session): string {
    return `${this.#variant}${path}\0${id}\0${stream ?? ""}`;
  }

  /** For each session its facts, or why there are none. */
  async #read(stamps: ReadonlyMap<Session, string | undefined>): Promise<Map<Session, Facts | string>> {
    const { progress, growing, hook } = this.#options;
    const bookmarked = worthBookmarks([...stamps.keys()], growing);
    const jobs = [...stamps.keys()].map(
      (session): Job => ({
        session,
        bookmarkPath: bookmarked.has(session) ? this.#cache?.bookmarkPath(this.#nameOf(session)) : undefined,
        deadline: hook?.deadline,
        news: session === hook?.session ? hook.news : undefined,
      }),
    );
    // A log that has just grown past its bookmark will grow again before its facts could be used.
    const stillGrowing = new Set(
      jobs
        .filter(({ session, bookmarkPath }) => bookmarkPath && isFresh(session) && existsSync(bookmarkPath))
        .map(({ session }) => session),
    );
    const results = new Map<Session, Facts | string>();
    const { runJobs } = await import("./pool.js");
    await runJobs(jobs, this.#settings, progress, ({ session }, outcome) => {
      if ("error" in outcome) return void results.set(session, outcome.error);
      const facts = unpackFacts(outcome.packed);
      const stamp = stamps.get(session);
      if (stamp && !stillGrowing.has(session) && facts.coverage.unreadable.length === 0)
        this.#cache?.set(this.#nameOf(session), stamp, outcome.packed);
      results.set(session, facts);
    });
    return results;
  }
}
