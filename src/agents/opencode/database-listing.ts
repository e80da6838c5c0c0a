import { asArray, asCount, asString, type JsonObject, parseJson } from "../../core/json.js";
import type { Unreadable } from "../../core/session.js";
import { rowsWhere, unlessDamaged } from "../../io/damaged-tables.js";
import { databaseFiles, type Query, readDatabase } from "../../io/sqlite.js";
import { present, schemaOf, sessionTables, type Table } from "./schema.js";
import { type ListedSession, NAME } from "./stored.js";

const COLUMNS = "id, project_id, parent_id, time_updated";

const contentTables = (query: Query): Table[] => present(query, "message", "part", "session_message", "session_part");

interface Row {
  session: JsonObject;
  sizes: { table: Table; bytes?: unknown; time_updated?: unknown }[];
}

/** `octet_length` takes a value's size from its row's header, so no message is loaded. */
const sizeOf = (table: Table): string => `(
  SELECT json_array(sum(octet_length(data)), max(time_updated)) FROM ${table} WHERE session_id = s.id) AS ${table}`;

/** An upgrade copies each session under its own id. Of the two rows, the later one counts. */
function atOnce(query: Query, idPrefix: string): Row[] {
  const sessions = sessionTables(query).map((table) => `SELECT ${COLUMNS} FROM ${table}`);
  if (sessions.length === 0) return [];
  const contents = contentTables(query);
  const sql = `SELECT ${[COLUMNS, ...contents.map(sizeOf)].join(", ")} FROM (
    SELECT id, project_id, parent_id, max(time_updated) AS time_updated FROM (${sessions.join(" UNION ALL ")})
    WHERE substr(id, 1, ?) = ? GROUP BY id) s`;
  return query(sql, idPrefix.length, idPrefix).map((session) => ({
    session,
    sizes: contents.map((table) => {
      const [bytes, time_updated] = asArray(parseJson(asString(session[table]) ?? ""));
      return { table, bytes, time_updated };
    }),
  }));
}

/** The ids come from their index, which serves where a page of the table is damaged, and else from the table. */
function sessionsOneByOne(query: Query, idPrefix = ""): JsonObject[] {
  const sessions = sessionTables(query).flatMap((table) =>
    (unlessDamaged(() => query(`SELECT id FROM ${table} ORDER BY id`)) ?? query(`SELECT id FROM ${table} NOT INDEXED`))
      .flatMap(({ id }) => (typeof id === "string" && id.startsWith(idPrefix) ? id : []))
      .map((id) => rowsWhere(query, table, COLUMNS, "id", id).rows[0] ?? { id }),
  );
  return [...new Map(sessions.map((session) => [session.id, session])).values()];
}

function oneByOne(query: Query, idPrefix: string): Row[] {
  const sizesIn = (table: Table, id: string): JsonObject[] =>
    unlessDamaged(() => rowsWhere(query, table, "octet_length(data) AS bytes, time_updated", "session_id", id).rows) ??
    [];
  return sessionsOneByOne(query, idPrefix).map((session) => ({
    session,
    sizes: contentTables(query).flatMap((table) =>
      sizesIn(table, String(session.id)).map((size) => ({ ...size, table })),
    ),
  }));
}

/** The tables of opencode 2 repeat what those of version 1 held at the upgrade, so the two are not added up. */
function bytesOf({ sizes }: Row): number {
  const sumIn = (...tables: Table[]): number =>
    sizes.reduce((sum, { table, bytes }) => sum + (tables.includes(table) ? asCount(bytes) : 0), 0);
  return Math.max(sumIn("message", "part"), sumIn("session_message", "session_part"));
}

export function listDatabase(path: string, idPrefix: string, unreadable: Unreadable[] = []): ListedSession[] {
  const { unknown } = readDatabase(path, schemaOf);
  if (unknown) unreadable.push({ path, error: unknown, outrun_by: NAME });
  const whole = readDatabase(path, (query) => unlessDamaged(() => atOnce(query, idPrefix)));
  const rows = whole ?? readDatabase(path, (query) => oneByOne(query, idPrefix));
  if (!whole) unreadable.push({ path, error: "a page of the database is damaged; the other pages were read" });
  const files = databaseFiles(path);
  return rows.map((row) => {
    const { session, sizes } = row;
    const id = asString(session.id) ?? "";
    return {
      id,
      path,
      files,
      bucket: asString(session.project_id) ?? "",
      parentId: asString(session.parent_id),
      stream: id,
      inDatabase: true,
      bytes: bytesOf(row),
      modifiedAt: [session, ...sizes].reduce((latest, { time_updated }) => Math.max(latest, asCount(time_updated)), 0),
    };
  });
}

/** The id of each child's parent. */
export function parentsInDatabase(path: string): [child: string, parent: string][] {
  const childrenIn = (query: Query): JsonObject[] =>
    sessionTables(query).flatMap((table) => query(`SELECT id, parent_id FROM ${table} WHERE parent_id IS NOT NULL`));
  const rows = readDatabase(path, (query) => unlessDamaged(() => childrenIn(query)) ?? sessionsOneByOne(query));
  return [...new Map(rows.flatMap(({ id, parent_id }) => (parent_id ? [[String(id), String(parent_id)]] : [])))];
}
