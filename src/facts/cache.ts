import { rm } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../core/environment.js";
import { BUILD_ID } from "../core/version.js";
import { cacheFolder } from "../io/environment.js";
import { listFolder, measureFiles } from "../io/files.js";
import { holdsCredential } from "../privacy/secrets.js";
import { digest } from "../util/digest.js";
import { DAY_MS } from "../util/format.js";
import { readSealed, writeSealed } from "./sealed-file.js";

const BUILD = digest(BUILD_ID);
const UNUSED_DAYS = 30;
const DRAFT_LIFETIME_MS = 3_600_000;

interface Entry {
  stamp: string;
  day: number;
  text: string;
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

  get(name: string, stamp: string): string | undefined {
    const key = digest(name);
    const entry = this.#shardOf(key).entries.get(key);
    if (entry?.stamp !== stamp) return undefined;
    if (this.#today - entry.day > UNUSED_DAYS / 2) this.set(name, stamp, entry.text);
    return entry.text;
  }

  /** `text` is one line of ASCII, as `asciiJson` gives it. One that holds a credential is not kept. */
  set(name: string, stamp: string, text: string): void {
    if (holdsCredential(text)) return;
    const key = digest(name);
    const shard = this.#shardOf(key);
    shard.entries.set(key, { stamp, day: this.#today, text });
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
      const text = kept.map(([key, { stamp, day, text }]) => `${key}\t${stamp}\t${day}\t${text}`).join("\n");
      writeSealed(join(this.#folder, name), Buffer.from(text, "latin1"));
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
    const entries = new Map<string, Entry>();
    for (const line of readSealed(join(this.#folder, name))?.toString("latin1").split("\n") ?? []) {
      const stampAt = line.indexOf("\t") + 1;
      const dayAt = line.indexOf("\t", stampAt) + 1;
      const textAt = line.indexOf("\t", dayAt) + 1;
      const stamp = line.slice(stampAt, dayAt - 1);
      const day = Number(line.slice(dayAt, textAt));
      entries.set(line.slice(0, stampAt - 1), { stamp, day, text: line.slice(textAt) });
    }
    return entries;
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
