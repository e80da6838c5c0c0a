import fs from "node:fs";
import { createRequire } from "node:module";
import { devNull } from "node:os";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import type { Database } from "node-sqlite3-wasm";
import { FileError } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { measureFiles, openRegularFile, realLocation } from "./files.js";

type Sqlite = typeof import("node-sqlite3-wasm");
export type Query = (sql: string, ...values: (string | number)[]) => JsonObject[];

const WAL_HEADER_BYTES = 32;
const MAX_TRIES = 4;

/** All that SQLite gets of the file system. Nothing here can write, so it can change no file and take no lock. */
const READ_ONLY_FILES = {
  constants: fs.constants,
  accessSync: (path: string) => fs.accessSync(path),
  closeSync: fs.closeSync,
  fstatSync: fs.fstatSync,
  readFileSync: fs.readFileSync,
  readSync: fs.readSync,
  // SQLite would create a missing write-ahead log. An empty one means the same.
  openSync: (path: string) => (fs.existsSync(path) ? openRegularFile(path).fd : fs.openSync(devNull, "r")),
  // This build locks a database by making a folder beside it.
  mkdirSync() {},
  rmdirSync() {},
};

let sqlite: Sqlite | undefined;
/** Opening replays the write-ahead log, so the last connection serves for as long as its files stay the same. */
let kept: { key: string | undefined; database: Database; query: Query } | undefined;

function loadSqlite(): Sqlite {
  const load = createRequire(import.meta.url);
  const path = load.resolve("node-sqlite3-wasm");
  const loaded = { exports: {} };
  const run = compileFunction(fs.readFileSync(path, "utf8"), ["module", "require", "__dirname"], { filename: path });
  run(loaded, (name: string): unknown => (name === "node:fs" ? READ_ONLY_FILES : load(name)), dirname(path));
  return loaded.exports as Sqlite;
}

/** SQLite keeps the write-ahead log beside the target of a link, except on Windows. */
const locationOf = (path: string): string => (process.platform === "win32" ? path : realLocation(path));
const walOf = (path: string): string => `${locationOf(path)}-wal`;

export const databaseFiles = (path: string): string[] => [path, walOf(path)];

function disconnect(): void {
  kept?.database.close();
  kept = undefined;
}

function connect(path: string): Query {
  const { stamp } = measureFiles(databaseFiles(path));
  const key = stamp && path + stamp;
  if (key && kept?.key === key) return kept.query;
  disconnect();
  fs.closeSync(openRegularFile(path).fd); // SQLite would not say why it cannot.
  sqlite ??= loadSqlite();
  const database = new sqlite.Database(locationOf(path), { readOnly: true });
  kept = { key, database, query: (sql, ...values) => database.all(sql, values) };
  // In this mode the index of the write-ahead log is in memory, and not in a `-shm` file.
  database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY");
  return kept.query;
}

/** Changes when a writer overwrites pages: it copies the log into the database, or starts the log again. */
function generationOf(path: string): string {
  const header = Buffer.alloc(WAL_HEADER_BYTES);
  const fd = READ_ONLY_FILES.openSync(walOf(path));
  fs.readSync(fd, header, 0, header.length, 0);
  fs.closeSync(fd);
  return `${measureFiles([path]).modifiedAt} ${header.toString("hex")}`;
}

/** Reads a database where it lies, with its write-ahead log. `read` runs again if pages were overwritten meanwhile. */
export function readDatabase<Result>(path: string, read: (query: Query) => Result): Result {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const generation = generationOf(path);
    try {
      const result = read(connect(path));
      if (generationOf(path) === generation) return result;
    } catch (error) {
      disconnect();
      if (generationOf(path) === generation)
        throw error instanceof FileError ? error : new FileError("read", path, error);
    }
  }
  throw new FileError("read", path, "it kept changing while it was read");
}
