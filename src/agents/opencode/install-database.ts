/** What opencode's database says of its install. Its table of credentials is never read. */
import { join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { caught, FileError } from "../../core/errors.js";
import type { Setup } from "../../core/install.js";
import type { JsonObject } from "../../core/json.js";
import { isPresent } from "../../io/files.js";
import { readDatabase } from "../../io/sqlite.js";
import { dataRoot } from "./store.js";

export const databaseOf = (env: Environment): string =>
  env.vars.OPENCODE_DB ? resolve(dataRoot(env), env.vars.OPENCODE_DB) : join(dataRoot(env), "opencode.db");

/** None if the database cannot be read or lacks the table. The listing of sessions reports a damaged one. */
function rowsOf(env: Environment, sql: string): JsonObject[] {
  const path = databaseOf(env);
  const rows = isPresent(path) ? caught(FileError, () => readDatabase(path, (query) => query(sql))) : [];
  return rows instanceof FileError ? [] : rows;
}

/** Every settings file asks, and one look at the database serves a whole command. */
const hasNewTable = new WeakMap<Environment, boolean>();

/** Where the program has not been asked for its version, the table that version 2 adds speaks for it. */
export function isVersion2({ env, version }: Pick<Setup, "env" | "version">): boolean {
  if (version) return Number.parseInt(version, 10) >= 2;
  const isNew = hasNewTable.get(env) ?? rowsOf(env, "SELECT 1 FROM sqlite_master WHERE name = 'session_v2'").length > 0;
  hasNewTable.set(env, isNew);
  return isNew;
}

/** The ids of the projects that were git repositories. */
export function repositoryProjects(env: Environment): unknown[] {
  return rowsOf(env, "SELECT id FROM project WHERE vcs = 'git'").map(({ id }) => id);
}
