import type { Session, Unreadable } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import { digest } from "../util/digest.js";
import type { Cache } from "./cache.js";
import type { FactOptions, Facts } from "./fold-facts.js";
import { unpackFacts } from "./packed-facts.js";
import type { Progress } from "./pool.js";
import type { Failure, Reading } from "./read-facts.js";

export interface Scanned {
  session: Session;
  facts: Facts;
}

const cacheName = ({ path, id, stream }: Session): string => `${path}\0${id}\0${stream ?? ""}`;

/** Gets the facts of sessions: from the cache where their files are unchanged, and else by reading them. */
export class Scanner {
  readonly unreadable: (Unreadable & { ref: string })[] = [];
  /** How many sessions were read, and how many came from the cache. */
  readonly counts = { read: 0, cached: 0 };

  readonly #options: FactOptions;
  readonly #cache: Cache | undefined;
  readonly #progress: Progress | undefined;

  constructor(options: FactOptions, cache?: Cache, progress?: Progress) {
    this.#options = options;
    this.#cache = cache;
    this.#progress = progress;
  }

  /** In the order given. A session that cannot be read is left out and noted in `unreadable`. */
  async scan(sessions: readonly Session[]): Promise<Scanned[]> {
    const variant = digest(JSON.stringify(this.#options));
    // Stamps are taken before reading, so that a log that grows meanwhile is read again next time.
    const toRead = new Map<Session, string | undefined>();
    const cached = sessions.map((session) => {
      const state = this.#cache && (session.stamp ?? measureFiles(session.files).stamp);
      const stamp = state && variant + state;
      const packed = stamp && this.#cache?.get(cacheName(session), stamp);
      if (!packed) toRead.set(session, stamp);
      return packed ? unpackFacts(packed) : undefined;
    });
    this.counts.cached += sessions.length - toRead.size;
    this.counts.read += toRead.size;
    const read = toRead.size > 0 ? await this.#read(toRead) : undefined;
    const scanned: Scanned[] = [];
    sessions.forEach((session, index) => {
      const result = cached[index] ?? read?.get(session);
      if (result && "error" in result)
        this.unreadable.push({ ref: session.ref, path: session.path, error: result.error });
      else if (result) scanned.push({ session, facts: result });
    });
    return scanned;
  }

  /** For each session its facts, or why there are none. */
  async #read(stamps: ReadonlyMap<Session, string | undefined>): Promise<Map<Session, Facts | Failure>> {
    const results = new Map<Session, Facts | Failure>();
    const accept = (session: Session, reading: Reading): void => {
      if ("error" in reading) return void results.set(session, reading);
      const facts = unpackFacts(reading.packed);
      const stamp = stamps.get(session);
      if (stamp && facts.coverage.unreadable.length === 0) this.#cache?.set(cacheName(session), stamp, reading.packed);
      results.set(session, facts);
    };
    const { readAll } = await import("./pool.js");
    await readAll([...stamps.keys()], this.#options, accept, this.#progress);
    return results;
  }
}
