import type { FactOptions, Facts } from "../folds/facts.js";
import { measureFiles } from "../io/files.js";
import { digest } from "../model/digest.js";
import type { Session, Unreadable } from "../model/session.js";
import type { Cache } from "./cache.js";
import { unpackFacts } from "./packed-facts.js";
import type { Progress } from "./pool.js";
import type { Reading } from "./read-facts.js";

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
    const stamps = sessions.map((session) => {
      const stamp = this.#cache && (session.stamp ?? measureFiles(session.files).stamp);
      return stamp && variant + stamp;
    });
    const scanned = sessions.map((session, index) => this.#recall(session, stamps[index]));
    const toRead = sessions.filter((_, index) => !scanned[index]);
    this.counts.cached += sessions.length - toRead.length;
    this.counts.read += toRead.length;
    if (toRead.length > 0) {
      const { readAll } = await import("./pool.js");
      const readings = await readAll(toRead, this.#options, this.#progress);
      sessions.forEach((session, index) => {
        const reading = readings.get(session);
        if (reading) scanned[index] ??= this.#accept(session, stamps[index], reading);
      });
    }
    return scanned.filter((one) => one !== undefined);
  }

  #recall(session: Session, stamp: string | undefined): Scanned | undefined {
    const packed = stamp && this.#cache?.get(cacheName(session), stamp);
    return packed ? { session, facts: unpackFacts(packed) } : undefined;
  }

  #accept(session: Session, stamp: string | undefined, reading: Reading): Scanned | undefined {
    if ("error" in reading) {
      this.unreadable.push({ ref: session.ref, path: session.path, error: reading.error });
      return undefined;
    }
    const facts = unpackFacts(reading.packed);
    if (stamp && facts.coverage.unreadable.length === 0) this.#cache?.set(cacheName(session), stamp, reading.packed);
    return { session, facts };
  }
}
