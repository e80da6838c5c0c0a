import { basename, dirname, join } from "node:path";
import { FileError } from "../../core/errors.js";
import { asCount, asObject, asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { Session, Unreadable } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { listFolder, measureFiles, peekJson, readText } from "../../io/files.js";
import type { ListedSession, StoredSession } from "./stored.js";

// Before 1.2, each session, message and part is one JSON file under `storage`.

const idOf = (path: string): string => basename(path, ".json");

export const storageOf = (sessionFile: string): string => dirname(dirname(dirname(sessionFile)));

function filesIn(folder: string, unreadable?: Unreadable[]): string[] {
  return listFolder(folder, unreadable)
    .flatMap(({ name }) => (name.endsWith(".json") ? join(folder, name) : []))
    .sort();
}

const partFiles = (storage: string, messages: readonly string[]): string[] =>
  messages.flatMap((message) => filesIn(join(storage, "part", idOf(message))));

export function allFilesOf({ path, id }: Session): string[] {
  const messages = filesIn(join(storageOf(path), "message", id));
  return [path, ...messages, ...partFiles(storageOf(path), messages)];
}

export function listFiles(storage: string, wanted: (id: string) => boolean, unreadable: Unreadable[]): ListedSession[] {
  const projects = listFolder(join(storage, "session"), unreadable);
  const paths = projects.flatMap(({ name }) => filesIn(join(storage, "session", name), unreadable));
  return paths
    .filter((path) => wanted(idOf(path)))
    .map((path) => {
      const id = idOf(path);
      const messages = filesIn(join(storage, "message", id));
      // opencode writes only to the parts of the latest messages, and a store has too many others to look at each.
      const files = [path, ...messages, ...partFiles(storage, messages.slice(-2))];
      const { bytes, modifiedAt } = measureFiles(files);
      const parentId = asString(peekJson(path).parentID);
      return { id, path, files, bucket: basename(dirname(path)), parentId, bytes, modifiedAt };
    });
}

export function loadFromFiles({ path, id }: Session, coverage: CoverageLog): StoredSession {
  const storage = storageOf(path);
  const dataOf = (file: string): JsonObject[] => {
    const text = coverage.sideFile(() => readText(file));
    if (text === undefined) return [];
    const data = parseJson(text);
    coverage.bytes += Buffer.byteLength(text);
    if (isObject(data)) coverage.records++;
    else coverage.corrupt({ path: file, line: 1, offset: 0, cause: "not valid JSON" });
    return isObject(data) ? [data] : [];
  };
  const info = parseJson(readText(path));
  if (!isObject(info)) throw new FileError("read", path, "it is not valid JSON");
  const messages = filesIn(join(storage, "message", id), coverage.unreadable).flatMap((file) =>
    dataOf(file).map((data) => {
      const parts = filesIn(join(storage, "part", idOf(file)), coverage.unreadable).flatMap(dataOf);
      return { id: idOf(file), data, parts };
    }),
  );
  const createdAt = (data: JsonObject): number => asCount(asObject(data.time).created);
  return { info, messages: messages.sort((a, b) => createdAt(a.data) - createdAt(b.data)) };
}
