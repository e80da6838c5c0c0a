/** What opencode's database says of its install. No credential's value is read. */
import { join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { caught, FileError } from "../../core/errors.js";
import type { Setup, Sourced } from "../../core/install.js";
import { asString, type JsonObject } from "../../core/json.js";
import { isPresent } from "../../io/files.js";
import { readDatabase } from "../../io/sqlite.js";
import { dataRoot } from "./store.js";

const databaseOf = (env: Environment): string =>
  env.vars.OPENCODE_DB ? resolve(dataRoot(env), env.vars.OPENCODE_DB) : join(dataRoot(env), "opencode.db");

/** Undefined if the database cannot be read or lacks the table. The listing of sessions reports a damaged one. */
function rowsOf(path: string, sql: string): JsonObject[] | undefined {
  if (!isPresent(path)) return [];
  const rows = caught(FileError, () => readDatabase(path, (query) => query(sql)));
  return rows instanceof FileError ? undefined : rows;
}

/** Where the program has not been asked for its version, the table that version 2 adds speaks for it. */
export function isVersion2({ env, version }: Pick<Setup, "env" | "version">): boolean {
  if (version) return Number.parseInt(version, 10) >= 2;
  return Boolean(rowsOf(databaseOf(env), "SELECT 1 FROM sqlite_master WHERE name = 'session_v2'")?.length);
}

/** Version 2 keeps credentials in the database. It copies those of auth.json there once. */
export function storedProviders(env: Environment): Sourced[] | undefined {
  const source = databaseOf(env);
  return rowsOf(source, "SELECT DISTINCT integration_id FROM credential")?.flatMap((row) => {
    const value = asString(row.integration_id);
    return value ? { value, source } : [];
  });
}

/** The ids of the projects that were git repositories. */
export function repositoryProjects(env: Environment): unknown[] {
  return rowsOf(databaseOf(env), "SELECT id FROM project WHERE vcs = 'git'")?.map(({ id }) => id) ?? [];
}
