import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import { asString, parseJson } from "../../core/json.js";
import type { Progress } from "../../facts/pool.js";
import { streamAtomically, type Write } from "../../io/write.js";
import { priceWarnings } from "../../prices/own-prices.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { outputPath } from "../../sessions/output-file.js";
import { parseSince } from "../../util/since.js";
import { discover } from "./discover.js";
import { groupsOf } from "./groups.js";
import { errorRow } from "./rows.js";
import { COLUMNS, type Column, type Row, SCHEMA_VERSION } from "./schema.js";
import { survey } from "./survey.js";
import { TABLE_FORMATS, type TableFormat } from "./tables.js";

export const TABLE_FORMAT_NAMES = Object.keys(TABLE_FORMATS) as TableFormat[];

export interface ScanOptions {
  /** Logs, and folders to search for logs. */
  paths: readonly string[];
  /** A file's path, or a function that takes the output piece by piece. */
  out: string | Write;
  /** By default the extension of `out` says, or else it is JSONL. */
  format?: TableFormat;
  /** The time at which an unfinished turn is judged. By default, now. */
  asOf?: string;
  progress?: Progress;
}

export interface ScanResult {
  path: string | null;
  format: TableFormat;
  schema_version: number;
  rows: Record<Row["type"], number>;
  warnings?: string[];
}

export function scanSchema(): { schema_version: number; columns: readonly Column[] } {
  return { schema_version: SCHEMA_VERSION, columns: COLUMNS };
}

/** Paths with NUL between them, or a line each, trimmed. A line may also be a JSON array of paths. */
export function parsePathList(text: string): string[] {
  const pieces = text.includes("\0") ? text.split("\0") : text.split(/[\r\n]/).map((line) => line.trim());
  const lines = pieces.filter((line) => line.trim() !== "");
  return lines.flatMap((line) => {
    const group = line.startsWith("[") ? parseJson(line) : undefined;
    return Array.isArray(group) ? group.flatMap((path) => asString(path) ?? []) : line;
  });
}

/** The files, in sets that can be scanned apart and give the same rows as when they are scanned together. */
export function scanGroups(env: Environment, { paths }: Pick<ScanOptions, "paths">): string[][] {
  const { found, unreadable } = discover(paths, env);
  const groups = groupsOf(found).map((group) => [...new Set(group.flatMap(({ sources }) => sources))]);
  return [...groups, ...unreadable.map(({ path }) => [path])];
}

/** A mistyped folder must not pass for a fleet without findings. */
export function requirePaths(env: Environment, paths: readonly string[]): void {
  const missing = paths.find((path) => !existsSync(resolve(env.cwd, path)));
  if (missing !== undefined && paths.every((path) => !existsSync(resolve(env.cwd, path))))
    throw new DoctorError(`cannot read ${resolve(env.cwd, missing)}: no such file or folder`);
}

export async function scan(
  env: Environment,
  { paths, out, asOf, progress, ...options }: ScanOptions,
): Promise<ScanResult> {
  const path =
    typeof out === "string"
      ? outputPath(
          out,
          env,
          paths.map((one) => resolve(env.cwd, one)),
        )
      : null;
  const format =
    options.format ?? TABLE_FORMAT_NAMES.find((name) => extname(path ?? "").toLowerCase() === `.${name}`) ?? "jsonl";
  if (format === "parquet" && path === null) throw new UsageError("--format parquet needs --out");
  const now = asOf === undefined ? env.now : parseSince(asOf, env.now);
  const library = await loadRunbooks(env);
  const { found, unreadable } = discover(paths, env);
  const counts = { session: 0, finding: 0, error: 0 };
  const writeTable = async (write: Write): Promise<void> => {
    const table = await TABLE_FORMATS[format](write);
    const add = (rows: readonly Row[]): void => {
      for (const { type } of rows) counts[type]++;
      table.add(rows);
      progress?.(Math.min(counts.session, found.length), found.length);
    };
    add([...library.unreadable, ...unreadable.filter((one) => one.path !== path)].map(errorRow));
    for await (const rows of survey(groupsOf(found), library.runbooks, { ...env, now })) add(rows);
    table.end?.();
  };
  await (path === null ? writeTable(out as Write) : streamAtomically(path, writeTable));
  return { path, format, schema_version: SCHEMA_VERSION, rows: counts, warnings: await priceWarnings(env) };
}
