import { FileError } from "../../core/errors.js";
import { asCount, asObject, asString, asText, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { type RowsRead, rowsWhere, unlessDamaged } from "../../io/damaged-tables.js";
import { type Query, readDatabase } from "../../io/sqlite.js";
import { byText, groupBy } from "../../util/collections.js";
import { schemaOf, type Table } from "./schema.js";
import { createdAt, type Stored, type StoredSession } from "./stored.js";

/** A copy keeps its time, so the oldest session with a message of that time is the one that made it. */
const ORIGIN = `SELECT id FROM session s WHERE time_created < ? AND EXISTS (
  SELECT 1 FROM message WHERE session_id = s.id AND time_created = ?) ORDER BY time_created LIMIT 1`;
const INFO = "directory title version time_created time_updated fork_session_id";
/** The start of an id gives its time. A row that the upgrade adds for a message starts as that message's id does. */
const TIME_IN_ID = 16;

const byId = byText(({ id }: JsonObject) => asText(id));
const byNumber = (column: string) => (a: JsonObject, b: JsonObject) => asCount(a[column]) - asCount(b[column]);

/** Columns were added from version to version, so only those that the table has are asked for. */
function select(query: Query, table: Table, wanted: string, by: string, id: string): RowsRead {
  const has = schemaOf(query).columns.get(table);
  const columns = wanted.split(" ").filter((column) => has?.includes(column));
  return has ? rowsWhere(query, table, columns.join(", "), by, id) : { rows: [], lost: [] };
}

const ownRows = (query: Query, id: string) => ({
  session: select(query, "session", `${INFO} permission`, "id", id),
  session_v2: select(query, "session_v2", `${INFO} time_suspended`, "id", id),
});

/** Either version may go on with a session that both know, so the later row wins. */
function joinedInfo({ session, session_v2 }: ReturnType<typeof ownRows>): JsonObject | undefined {
  const [first, second] = [...session.rows, ...session_v2.rows].sort(byNumber("time_updated"));
  // opencode 2 claims a session for as long as it runs a turn, and the claim outlasts a crash.
  return first && { ...first, ...second, claimed: asCount(session_v2.rows[0]?.time_suspended) > 0 };
}

export function infoInDatabase({ path, id }: Session): JsonObject | undefined {
  return joinedInfo(readDatabase(path, (query) => ownRows(query, id)));
}

function rowsOf(query: Query, id: string) {
  const tables = {
    ...ownRows(query, id),
    message: select(query, "message", "id time_created data", "session_id", id),
    part: select(query, "part", "id message_id data", "session_id", id),
    session_message: select(query, "session_message", "id type seq time_created data", "session_id", id),
    session_part: select(query, "session_part", "message_id ordinal data", "session_id", id),
  };
  const created = asCount(tables.session.rows[0]?.time_created);
  const messages = tables.message.rows.sort((a, b) => byNumber("time_created")(a, b) || byId(a, b));
  const lastCopy = messages.findLast(({ time_created }) => asCount(time_created) < created);
  const origin = lastCopy && unlessDamaged(() => query(ORIGIN, created, asCount(lastCopy.time_created)));
  return { tables, origin: asString(origin?.[0]?.id) };
}

/** By time, but each list keeps its own order. */
function interleaved(first: readonly Stored[], second: readonly Stored[]): Stored[] {
  const all: Stored[] = [];
  let taken = 0;
  for (const one of second) {
    for (let next = first[taken]; next && createdAt(next) <= createdAt(one); next = first[++taken]) all.push(next);
    all.push(one);
  }
  return all.concat(first.slice(taken));
}

export function loadFromDatabase({ path, id, bytes }: Session, coverage: CoverageLog): StoredSession {
  const { tables, origin } = readDatabase(path, (query) => rowsOf(query, id));
  const row = joinedInfo(tables);
  if (!row && tables.session.lost.length + tables.session_v2.lost.length === 0)
    throw new FileError("read", path, `it no longer holds the session ${id}`);
  const corrupt = (cause: string): void => coverage.corrupt({ path, line: 0, offset: 0, cause });
  for (const [table, { lost }] of Object.entries(tables))
    for (const rowid of lost) corrupt(`row ${rowid} of the table ${table} lies on a damaged page`);
  const dataOf = (one: JsonObject): JsonObject[] => {
    const data = parseJson(asText(one.data));
    if (isObject(data)) coverage.records++;
    else corrupt(`the row ${asText(one.id ?? one.message_id)} is not valid JSON`);
    return isObject(data) ? [data] : [];
  };
  coverage.bytes = bytes;
  const partsOf = groupBy(tables.part.rows.sort(byId), (part) => part.message_id);
  const messages = tables.message.rows.flatMap((one) =>
    dataOf(one).map((data) => ({ id: asText(one.id), data, parts: (partsOf.get(one.id) ?? []).flatMap(dataOf) })),
  );
  // An upgrade's copies have lost some of what their originals hold, such as the tokens of a compaction.
  const keyOf = (one: JsonObject): string => `${asText(one.id).slice(0, TIME_IN_ID)} ${one.time_created}`;
  const originals = new Set(tables.message.rows.map(keyOf));
  const contentOf = groupBy(tables.session_part.rows.sort(byNumber("ordinal")), (part) => part.message_id);
  const rows = tables.session_message.rows
    .filter((one) => !originals.has(keyOf(one)))
    .sort(byNumber("seq"))
    .flatMap((one) =>
      dataOf(one).map((data) => {
        const content = contentOf.get(one.id)?.flatMap(dataOf) ?? data.content;
        return { id: asText(one.id), type: asText(one.type), data: { ...data, content } };
      }),
    );
  const info = row
    ? { ...row, permission: parseJson(asText(row.permission)), time: { created: row.time_created } }
    : { directory: asObject(messages.find(({ data }) => data.path)?.data.path).cwd };
  return { info, origin: asString(row?.fork_session_id) ?? origin, messages: interleaved(messages, rows) };
}
