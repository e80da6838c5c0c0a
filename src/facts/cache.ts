import { rm } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Environment } from "../core/environment.js";
import { BUILD_ID } from "../core/version.js";
import { cacheFolder } from "../io/environment.js";
import { listFolder, measureFiles } from "../io/files.js";
import { digest } from "../util/digest.js";
import { DAY_MS } from "../util/format.js";
import { readSealed, writeSealed } from "./sealed-file.js";

const BUILD = digest(BUILD_ID);
const UNUSED_DAYS = 30;
const DRAFT_LIFETIME_MS = 3_600_000;

interface Entry {
  stamp: string;
  day: number;
  bytes: Uint8Array;
}

interface Shard {
  entries: Map<string, Entry>;
  changed: boolean;
}

/**
 * Small named results under the user's cache folder, in 16 sealed files, so a damaged or outdated one reads as empty.
 * No failure here is ever an error.
 */
export class Cache {
  readonly #folder: string;
  readonly #today: number;
  readonly #shards = new Map<string, Shard>();

  constructor(env: Environment) {
    this.#folder = cacheFolder(env);
    this.#today = Math.floor(env.now / DAY_MS);
  }

  get(name: string, stamp: string): Uint8Array | undefined {
    const key = digest(name);
    const entry = this.#shardOf(key).entries.get(key);
    if (entry?.stamp !== stamp) return undefined;
    if (this.#today - entry.day > UNUSED_DAYS / 2) this.set(name, stamp, entry.bytes);
    return entry.bytes;
  }

  set(name: string, stamp: string, bytes: Uint8Array): void {
    const key = digest(name);
    const shard = this.#shardOf(key);
    shard.entries.set(key, { stamp, day: this.#today, bytes });
    shard.changed = true;
  }

  bookmarkPath(name: string): string {
    return join(this.#folder, `bookmark-${BUILD}-${digest(name)}`);
  }

  /** Each file is replaced whole. If two runs save at once, the entries of one are lost, and nothing is damaged. */
  save(): void {
    const changed = [...this.#shards].filter(([, shard]) => shard.changed);
    for (const [name, shard] of changed) {
      const kept = [...shard.entries].filter(([, { day }]) => this.#today - day <= UNUSED_DAYS);
      writeSealed(join(this.#folder, name), serialize(new Map(kept)));
      shard.changed = false;
    }
    if (changed.length > 0) this.#removeOldFiles();
  }

  #shardOf(key: string): Shard {
    const name = `facts-${BUILD}-${key.at(-1)}`;
    const shard = this.#shards.get(name) ?? { entries: this.#load(name), changed: false };
    this.#shards.set(name, shard);
    return shard;
  }

  #load(name: string): Map<string, Entry> {
    const saved = readSealed(join(this.#folder, name));
    return saved ? deserialize(saved) : new Map();
  }

  #removeOldFiles(): void {
    for (const { name } of listFolder(this.#folder).filter((entry) =>
      /^\.?(?:facts|bookmark|said)-/.test(entry.name),
    )) {
      const path = join(this.#folder, name);
      const lifetime = name.endsWith(".tmp") ? DRAFT_LIFETIME_MS : UNUSED_DAYS * DAY_MS;
      const isOfOtherBuild = /^(?:facts|bookmark)-/.test(name) && !name.includes(BUILD);
      if (isOfOtherBuild || Date.now() - measureFiles([path]).modifiedAt > lifetime) rm(path, () => {});
    }
  }
}
