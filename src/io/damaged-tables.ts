import { causeOf } from "../core/errors.js";
import { asCount, type JsonObject } from "../core/json.js";
import { getOrAdd, groupBy } from "../util/collections.js";
import type { Query } from "./sqlite.js";

/** A query fails whole at the first damaged page that it meets. These go round the page, so it costs only its own rows. */

/** Undefined if a damaged page was in the way. */
export function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (causeOf(error).includes("disk image is malformed")) return undefined;
    throw error;
  }
}

/** By connection, since one pass over a table serves every session whose part of an index is damaged. */
const scans = new WeakMap<Query, Map<string, Map<unknown, JsonObject[]>>>();

function rowIdsWithoutIndex(query: Query, table: string, column: string, value: string): JsonObject[] {
  const sql = `SELECT rowid, ${column} FROM ${table} NOT INDEXED`;
  const known = scans.get(query) ?? new Map<string, Map<unknown, JsonObject[]>>();
  scans.set(query, known);
  return getOrAdd(known, sql, () => groupBy(query(sql), (row) => row[column])).get(value) ?? [];
}

export interface RowsRead {
  rows: JsonObject[];
  /** The numbers of the rows that lie on damaged pages. */
  lost: number[];
}

/** The rows with this value in an indexed column. It throws only if both the index and the table are damaged. */
export function rowsWhere(query: Query, table: string, columns: string, column: string, value: string): RowsRead {
  const select = (what: string, by: string, wanted: string | number): JsonObject[] | undefined =>
    unlessDamaged(() => query(`SELECT ${what} FROM ${table} WHERE ${by} = ?`, wanted));
  const rows = select(columns, column, value);
  if (rows) return { rows, lost: [] };
  const found: RowsRead = { rows: [], lost: [] };
  for (const { rowid } of select("rowid", column, value) ?? rowIdsWithoutIndex(query, table, column, value)) {
    const [row] = select(columns, "rowid", asCount(rowid)) ?? [];
    if (row) found.rows.push(row);
    else found.lost.push(asCount(rowid));
  }
  return found;
}
