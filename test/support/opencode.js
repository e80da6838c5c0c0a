import fs from "node:fs";
import path from "node:path";
import sqlite from "node-sqlite3-wasm";

export const PAGE_BYTES = 1024;
export const databaseIn = (home) => path.join(home, ".local/share/opencode/opencode.db");

/** The columns and indexes that the reader uses. */
const SCHEMA = `PRAGMA page_size = ${PAGE_BYTES};
  CREATE TABLE session (id text PRIMARY KEY, project_id text, parent_id text, directory text, title text, version text,
    permission text, time_created integer, time_updated integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer,
    data text);
  CREATE INDEX session_parent ON session (parent_id);
  CREATE INDEX message_session ON message (session_id, time_created, id);
  CREATE INDEX part_session ON part (session_id);`;

/** Changes opencode's database in this home, which is made if there is none. */
export function withOpencodeDatabase(home, change) {
  const file = databaseIn(home);
  const isNew = !fs.existsSync(file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const database = new sqlite.Database(file);
  // This build of SQLite opens a database with a write-ahead log only in this locking mode.
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; ${isNew ? SCHEMA : ""}`);
  change(database);
  database.close();
}

/** A prompt and an answer, each with this text. */
export function addOpencodeSession(database, number, text, more = {}) {
  const [id, created] = [`ses_${String(number).padStart(8, "0")}`, Date.UTC(2026, 0, 5, number)];
  const insert = (table, ...values) => database.run(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`, values);
  insert("session", id, "p", null, "/work/shop", "Work", "1.19.5", null, created, created);
  const answer = {
    role: "assistant",
    path: { cwd: "/work/shop" },
    tokens: { input: 7, output: 10, reasoning: 0, cache: { write: 0, read: 0 } },
    modelID: "claude-sonnet-4-5",
    time: { created: created + 1, completed: created + 2 },
    finish: "stop",
    ...more,
  };
  for (const [index, data] of [{ role: "user", time: { created } }, answer].entries()) {
    const [name, time] = [`${number}_${index}`, created + index];
    insert("message", `msg_${name}`, id, time, time, JSON.stringify(data));
    insert("part", `prt_${name}`, `msg_${name}`, id, time, time, JSON.stringify({ type: "text", text }));
  }
}
