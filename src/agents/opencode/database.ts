import { FileError } from "../../core/errors.js";
import { asArray, asCount, asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { databaseFiles, type Query, readDatabase } from "../../io/sqlite.js";
import { groupBy } from "../../util/collections.js";
import { addTo } from "../../util/tally.js";
import type { ListedSession, StoredSession } from "./stored.js";

// Other tables hold credentials, and are never read.

/** `octet_length` takes a value's size from its row's header, so no message is loaded. */
const sizeOf = (table: string): string => `(
  SELECT json_array(count(*), sum(octet_length(data)), max(time_updated)) FROM ${table} WHERE session_id = s.id)`;

const LISTING = `SELECT id, project_id, parent_id, time_updated, ${sizeOf("message")} AS messages,
  ${sizeOf("part")} AS parts FROM session s WHERE substr(id, 1, ?) = ?`;

/** A copy keeps its time, so the oldest session with a message of that time is the one that made it. */
const ORIGIN = `SELECT id FROM session s WHERE time_created < ? AND EXISTS (
  SELECT 1 FROM message WHERE session_id = s.id AND time_created = ?) ORDER BY time_created LIMIT 1`;

const textOf = (value: unknown): string => asString(value) ?? "";

export function listDatabase(path: string, idPrefix: string): ListedSession[] {
  return readDatabase(path, (query) => query(LISTING, idPrefix.length, idPrefix)).map((row) => {
    const sizes = [row.messages, row.parts].map((size) => asArray(parseJson(textOf(size))));
    return {
      id: textOf(row.id),
      path,
      files: databaseFiles(path),
      bucket: textOf(row.project_id),
      parentId: asString(row.parent_id),
      stream: textOf(row.id),
      inDatabase: true,
      bytes: sizes.reduce((sum, size) => sum + asCount(size[1]), 0),
      modifiedAt: Math.max(asCount(row.time_updated), ...sizes.map((size) => asCount(size[2]))),
      stamp: [row.time_updated, row.messages, row.parts].join(),
    };
  });
}

/** The id of each child's parent. */
export function parentsInDatabase(path: string): [child: string, parent: string][] {
  const rows = readDatabase(path, (query) => query("SELECT id, parent_id FROM session WHERE parent_id IS NOT NULL"));
  return rows.map(({ id, parent_id }) => [textOf(id), textOf(parent_id)]);
}

export function infoInDatabase({ path, id }: Session): JsonObject {
  const sql = "SELECT directory, title, version, permission, time_created FROM session WHERE id = ?";
  const [row] = readDatabase(path, (query) => query(sql, id));
  if (!row) throw new FileError("read", path, `it no longer holds the session ${id}`);
  return { ...row, permission: parseJson(textOf(row.permission)), time: { created: row.time_created } };
}

function rowsOf(query: Query, id: string, created: number) {
  const messages = query("SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1", id);
  const lastCopy = messages.findLast(({ time_created }) => asCount(time_created) < created);
  const hasNewShape = query("SELECT 1 FROM sqlite_master WHERE name = 'session_message'").length > 0;
  return {
    messages,
    parts: query("SELECT id, message_id, data FROM part WHERE session_id = ?", id),
    origin: lastCopy && asString(query(ORIGIN, created, asCount(lastCopy.time_created))[0]?.id),
    unread: hasNewShape ? query("SELECT type FROM session_message WHERE session_id = ?", id) : [],
  };
}

export function loadFromDatabase(session: Session, coverage: CoverageLog): StoredSession {
  const { path, id } = session;
  const info = infoInDatabase(session);
  const { messages, parts, origin, unread } = readDatabase(path, (query) =>
    rowsOf(query, id, asCount(info.time_created)),
  );
  const dataOf = (row: JsonObject): JsonObject[] => {
    const data = parseJson(textOf(row.data));
    if (isObject(data)) coverage.records++;
    else coverage.corrupt({ path, line: 0, offset: 0, cause: `the row ${textOf(row.id)} is not valid JSON` });
    return isObject(data) ? [data] : [];
  };
  for (const { type } of unread) addTo(coverage.unknownKinds, `session_message/${textOf(type)}`);
  coverage.bytes = session.bytes;
  const inOrder = parts.sort((a, b) => (textOf(a.id) < textOf(b.id) ? -1 : 1));
  const partsOf = groupBy(inOrder, (part) => textOf(part.message_id));
  return {
    info,
    origin,
    messages: messages.flatMap((row) =>
      dataOf(row).map((data) => {
        return { id: textOf(row.id), data, parts: (partsOf.get(textOf(row.id)) ?? []).flatMap(dataOf) };
      }),
    ),
  };
}
