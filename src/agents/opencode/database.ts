import { FileError } from "../../core/errors.js";
import { asCount, asObject, asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { rowsWhere, unlessDamaged } from "../../io/damaged-tables.js";
import { type Query, readDatabase } from "../../io/sqlite.js";
import { byText, groupBy } from "../../util/collections.js";
import { addTo } from "../../util/tally.js";
import type { StoredSession } from "./stored.js";

// Other tables hold credentials, and are never read.

/** A copy keeps its time, so the oldest session with a message of that time is the one that made it. */
const ORIGIN = `SELECT id FROM session s WHERE time_created < ? AND EXISTS (
  SELECT 1 FROM message WHERE session_id = s.id AND time_created = ?) ORDER BY time_created LIMIT 1`;

const textOf = (value: unknown): string => asString(value) ?? "";
const byId = byText(({ id }: JsonObject) => textOf(id));

const ownRow = (query: Query, id: string) =>
  rowsWhere(query, "session", "directory, title, version, permission, time_created", "id", id);

export function infoInDatabase({ path, id }: Session): JsonObject | undefined {
  return readDatabase(path, (query) => ownRow(query, id)).rows[0];
}

function rowsOf(query: Query, id: string) {
  const session = ownRow(query, id);
  const message = rowsWhere(query, "message", "id, time_created, data", "session_id", id);
  const part = rowsWhere(query, "part", "id, message_id, data", "session_id", id);
  const created = asCount(session.rows[0]?.time_created);
  message.rows.sort((a, b) => asCount(a.time_created) - asCount(b.time_created) || byId(a, b));
  const lastCopy = message.rows.findLast(({ time_created }) => asCount(time_created) < created);
  const origin = lastCopy && unlessDamaged(() => query(ORIGIN, created, asCount(lastCopy.time_created)));
  const hasNewShape = query("SELECT 1 FROM sqlite_master WHERE name = 'session_message'").length > 0;
  const session_message = hasNewShape
    ? rowsWhere(query, "session_message", "type", "session_id", id)
    : { rows: [], lost: [] };
  return { tables: { session, message, part, session_message }, origin: asString(origin?.[0]?.id) };
}

export function loadFromDatabase({ path, id, bytes }: Session, coverage: CoverageLog): StoredSession {
  const { tables, origin } = readDatabase(path, (query) => rowsOf(query, id));
  const [row] = tables.session.rows;
  if (!row && tables.session.lost.length === 0)
    throw new FileError("read", path, `it no longer holds the session ${id}`);
  const corrupt = (cause: string): void => coverage.corrupt({ path, line: 0, offset: 0, cause });
  for (const [table, { lost }] of Object.entries(tables))
    for (const rowid of lost) corrupt(`row ${rowid} of the table ${table} lies on a damaged page`);
  const dataOf = (one: JsonObject): JsonObject[] => {
    const data = parseJson(textOf(one.data));
    if (isObject(data)) coverage.records++;
    else corrupt(`the row ${textOf(one.id)} is not valid JSON`);
    return isObject(data) ? [data] : [];
  };
  for (const { type } of tables.session_message.rows) addTo(coverage.unknownKinds, `session_message/${textOf(type)}`);
  coverage.bytes = bytes;
  const partsOf = groupBy(tables.part.rows.sort(byId), (part) => textOf(part.message_id));
  const messages = tables.message.rows.flatMap((one) =>
    dataOf(one).map((data) => {
      return { id: textOf(one.id), data, parts: (partsOf.get(textOf(one.id)) ?? []).flatMap(dataOf) };
    }),
  );
  const info = row
    ? { ...row, permission: parseJson(textOf(row.permission)), time: { created: row.time_created } }
    : { directory: asObject(messages.find(({ data }) => data.path)?.data.path).cwd };
  return { info, origin, messages };
}
