import { caught, FileError } from "../../core/errors.js";
import { asArray, asObject, asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { measureFiles } from "../../io/files.js";
import { MAX_LINE_BYTES, withLines } from "../../io/lines.js";
import type { ListedSession, Stored, StoredSession } from "./stored.js";

/** What `opencode export` and `opencode session export` print: one JSON object, `{info, messages}`. */

const HEAD_LINES = 200;
const MAX_BYTES = 2 * MAX_LINE_BYTES;
/** A redirect may catch other lines first, and some versions end their own without a newline. */
const OBJECT_START = /^(?:Exporting session: \w{1,60})?(?=\{)/m;
const OPENING = /^\{\s*(?:"data":\s*\{\s*)?"(?:info|messages)":/;
const ID_FIRST = /^[^[]{0,100}?"info":\s*\{\s*"id":\s*"(ses_\w{1,60})"/;
/** For a file that does not parse, so that reading it can say why. */
const ANY_ID = /"(?:id|sessionID)": ?"(ses_\w{1,60})"/;
const REDACTED = /^\/?\[redacted:session-/;

/** The text from the object's start on. */
function textIn(path: string, maxLines = Infinity): string {
  const text = withLines(path, {}, (lines) => {
    const all: string[] = [];
    while (lines.number < maxLines && lines.next()) {
      if (lines.oversized || lines.bytesRead > MAX_BYTES) throw new FileError("read", path, "it is too large");
      all.push(lines.text());
    }
    return all.join("\n");
  });
  const start = OBJECT_START.exec(text);
  return start ? text.slice(start.index + start[0].length) : "";
}

/** opencode's own API wraps the same object in `data`. */
function objectIn(text: string): JsonObject {
  const whole = asObject(parseJson(text) ?? parseJson(text.slice(0, text.lastIndexOf("\n}") + 2)));
  return isObject(whole.data) ? whole.data : whole;
}

function idIn(path: string): string | undefined {
  const head = textIn(path, HEAD_LINES);
  if (!OPENING.test(head)) return undefined;
  return ID_FIRST.exec(head)?.[1] ?? asString(asObject(objectIn(textIn(path)).info).id) ?? ANY_ID.exec(head)?.[1];
}

/** `firstRecords` tell a log of JSON lines without a further look. */
export function exportAt(path: string, firstRecords: readonly JsonObject[]): ListedSession | undefined {
  const isLog = firstRecords.filter((record) => Object.keys(record).length > 0).length > 1;
  const id = isLog ? undefined : caught(FileError, () => idIn(path));
  if (typeof id !== "string" || !id.startsWith("ses_")) return undefined;
  return { id, path, files: [path], bucket: "", exported: true, ...measureFiles([path]) };
}

function storedOf(message: JsonObject): Stored {
  const { id, type, info, parts } = message;
  if (!isObject(info)) return { id: asString(id) ?? "", type: asString(type) ?? "", data: message };
  return { id: asString(info.id) ?? "", data: info, parts: asArray(parts).map(asObject) };
}

export function loadFromExport({ path, bytes }: Session, coverage: CoverageLog): StoredSession {
  const { info, messages: listed } = objectIn(textIn(path));
  if (!isObject(info) || !Array.isArray(listed))
    throw new FileError(
      "read",
      path,
      "it is an opencode export that is cut short or damaged; export it again, straight to a file",
    );
  const messages = listed.map(asObject).map(storedOf);
  coverage.bytes = bytes;
  coverage.records = messages.reduce((count, one) => count + 1 + ("parts" in one ? one.parts.length : 0), 0);
  const directory = info.directory ?? asObject(info.location).directory;
  const sanitized = REDACTED.test(asString(directory) ?? "");
  if (sanitized)
    coverage.unreadable.push({
      path,
      error: "`--sanitize` took out its texts, commands and exit codes, so only its calls and tokens were counted",
    });
  const names = sanitized ? { directory: undefined, title: undefined, sanitized } : { directory };
  return { info: { ...info, ...names }, messages, origin: asString(asObject(info.fork).sessionID) };
}
