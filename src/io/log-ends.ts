/** A look at one end of a plain log, for a hint that is not worth a full reading. A log that cannot be read gives none. */
import { readSync } from "node:fs";
import { caught, FileError } from "../core/errors.js";
import { asObject, type JsonObject, parseJson } from "../core/json.js";
import { withFile } from "./files.js";

/** The short look mostly does. */
const TAIL_BYTES = [2 ** 15, 2 ** 21];

export function textAtEnd(path: string, end: "first" | "last", bytes: number): string {
  const text = caught(FileError, () =>
    withFile(path, ({ fd, size }) => {
      const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
      return buffer.toString(
        "utf8",
        0,
        readSync(fd, buffer, 0, buffer.length, end === "first" ? 0 : size - buffer.length),
      );
    }),
  );
  return text instanceof FileError ? "" : text;
}

/** What `pick` finds in the latest record that it finds anything in. Only the lines that hold `mark` are parsed. */
export function latestInLog(
  path: string,
  mark: string,
  pick: (record: JsonObject) => string | undefined,
): string | undefined {
  for (const bytes of TAIL_BYTES)
    for (const line of textAtEnd(path, "last", bytes).split("\n").reverse()) {
      const found = line.includes(mark) && pick(asObject(parseJson(line)));
      if (found) return found;
    }
  return undefined;
}
