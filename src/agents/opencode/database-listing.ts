import { asArray, asCount, asString, type JsonObject, parseJson } from "../../core/json.js";
import type { Unreadable } from "../../core/session.js";
import { rowsWhere, unlessDamaged } from "../../io/damaged-tables.js";
import { databaseFiles, type Query, readDatabase } from "../../io/sqlite.js";
import type { ListedSession } from "./stored.js";

const COLUMNS = "id, project_id, parent_id, time_updated";

/** `octet_length` takes a value's size from its row's header, so no message is loaded. */
const sizeOf = (table: string): string => `(
  SELECT json_array(sum(octet_length(data)), max(time_updated)) FROM ${table} WHERE session_id = s.id)`;

const LISTING = `SELECT ${COLUMNS}, ${sizeOf("message")} AS messages, ${sizeOf("part")} AS parts
  FROM session s WHERE substr(id, 1, ?) = ?`;

interface Row {
  session: JsonObject;
  sizes: { bytes?: unknown; time_updated?: unknown }[];
}

function atOnce(query: Query, idPrefix: string): Row[] {
  return query(LISTING, idPrefix.length, idPrefix).map((session) => ({
    session,
    sizes: [session.messages, session.parts].map((size) => {
      const [bytes, time_updated] = asArray(parseJson(asString(size) ?? ""));
      return { bytes, time_updated };
    }),
  }));
}

/** The ids come from their index, which serves where a page of the table is damaged, and else from the table. */
function sessionsOneByOne(query: Query, idPrefix = ""): JsonObject[] {
  const ids =
    unlessDamaged(() => query("SELECT id FROM session ORDER BY id")) ?? query("SELECT id FROM session NOT INDEXED");
  return ids
    .flatMap(({ id }) => (typeof id === "string" && id.startsWith(idPrefix) ? id : []))
    .map((id) => rowsWhere(query, "session", COLUMNS, "id", id).rows[0] ?? { id });
}

function oneByOne(query: Query, idPrefix: string): Row[] {
  const sizesIn = (table: string, id: string): JsonObject[] =>
    unlessDamaged(() => rowsWhere(query, table, "octet_length(data) AS bytes, time_updated", "session_id", id).rows) ??
    [];
  return sessionsOneByOne(query, idPrefix).map((session) => ({
    session,
    sizes: ["message", "part"].flatMap((table) => sizesIn(table, String(session.id))),
  }));
}

export function listDatabase(path: string, idPrefix: string, unreadable: Unreadable[] = []): ListedSession[] {
  const whole = readDatabase(path, (query) => unlessDamaged(() => atOnce(query, idPrefix)));
  const rows = whole ?? readDatabase(path, (query) => oneByOne(query, idPrefix));
  if (!whole) unreadable.push({ path, error: "a page of the database is damaged; the other pages were read" });
  const files = databaseFiles(path);
  return rows.map(({ session, sizes }) => {
    const id = asString(session.id) ?? "";
    return {
      id,
      path,
      files,
      bucket: asString(session.project_id) ?? "",
      parentId: asString(session.parent_id),
      stream: id,
      inDatabase: true,
      bytes: sizes.reduce((sum, { bytes }) => sum + asCount(bytes), 0),
      modifiedAt: [session, ...sizes].reduce((latest, { time_updated }) => Math.max(latest, asCount(time_updated)), 0),
    };
  });
}

/** The id of each child's parent. */
export function parentsInDatabase(path: string): [child: string, parent: string][] {
  const sql = "SELECT id, parent_id FROM session WHERE parent_id IS NOT NULL";
  const rows = readDatabase(path, (query) => unlessDamaged(() => query(sql)) ?? sessionsOneByOne(query));
  return rows.flatMap(({ id, parent_id }) => (parent_id ? [[String(id), String(parent_id)]] : []));
}
