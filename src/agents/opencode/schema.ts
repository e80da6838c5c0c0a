import { asString, own } from "../../core/json.js";
import { unlessDamaged } from "../../io/damaged-tables.js";
import type { Query } from "../../io/sqlite.js";

/** Which tables a database has. An upgrade to opencode 2 leaves those of version 1 beside its own. */

const SESSION_COLUMNS = "id project_id parent_id directory title version time_created time_updated";

/** The tables that are read, each with the columns that it needs. Other tables hold credentials, and are never read. */
const NEEDED = {
  session: SESSION_COLUMNS,
  session_v2: SESSION_COLUMNS,
  message: "id session_id time_created time_updated data",
  part: "id message_id session_id time_updated data",
  session_message: "id session_id type time_created time_updated data",
  session_part: "message_id session_id ordinal time_updated data",
};
export type Table = keyof typeof NEEDED;

/** These are about sessions, but hold nothing that has happened in one. */
const PASSED_OVER = /^session_(?:context_epoch|entry|inbox|input|pending|share)$/;
const SESSION_LIKE = /(?:^|_)(?:session|message|part|conversation|thread|turn|chat|transcript)s?(?:$|[_\d])/i;
/** A new table without such a column, as one of tags would be, holds no conversation. */
const CONTENT_COLUMN = /data|content|text|body|payload|json|parts|value|blob|directory|title/i;

export interface Schema {
  /** The columns of each table that can be read. */
  columns: Map<string, string[]>;
  /** Why sessions may be missing, if the database has tables of a shape that is not known. */
  unknown?: string;
}

const namesIn = (query: Query, sql: string, ...values: string[]): string[] =>
  query(sql, ...values).flatMap(({ name }) => asString(name) ?? []);

const hasRows = (query: Query, table: string): boolean =>
  unlessDamaged(() => query(`SELECT 1 FROM "${table.replaceAll('"', '""')}" LIMIT 1`))?.length !== 0;

function examine(query: Query): Schema {
  const tables = namesIn(query, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'").sort();
  const columns = new Map<string, string[]>();
  const strange: string[] = [];
  for (const table of tables) {
    const has = namesIn(query, "SELECT name FROM pragma_table_info(?)", table);
    const lacks = own(NEEDED, table)
      ?.split(" ")
      .filter((column) => !has.includes(column));
    const holdsContent = lacks !== undefined || has.some((column) => CONTENT_COLUMN.test(column));
    const isSessionLike =
      (SESSION_LIKE.test(table) && holdsContent) || (has.includes("session_id") && has.includes("data"));
    if (lacks?.length === 0) columns.set(table, has);
    else if (isSessionLike && !PASSED_OVER.test(table) && hasRows(query, table))
      strange.push(lacks ? `${table} (without ${lacks.join(", ")})` : table);
  }
  if (strange.length > 0)
    return { columns, unknown: `sessions may be missing: it has tables of an unknown shape: ${strange.join(", ")}` };
  const others = tables.filter((table) => !table.startsWith("sqlite_"));
  const isKnown =
    (columns.has("session") || columns.has("session_v2")) &&
    ((columns.has("message") && columns.has("part")) || columns.has("session_message"));
  return isKnown || others.length === 0
    ? { columns }
    : { columns, unknown: `it lacks the known tables of sessions and messages, and has: ${others.join(", ")}` };
}

const schemas = new WeakMap<Query, Schema>();

export function schemaOf(query: Query): Schema {
  const schema = schemas.get(query) ?? examine(query);
  schemas.set(query, schema);
  return schema;
}

/** Those of these tables that the database has, and that can be read. */
export const present = (query: Query, ...tables: Table[]): Table[] =>
  tables.filter((table) => schemaOf(query).columns.has(table));

export const sessionTables = (query: Query): Table[] => present(query, "session", "session_v2");
