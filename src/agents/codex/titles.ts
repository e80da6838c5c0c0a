import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { FileError } from "../../core/errors.js";
import { asString } from "../../core/json.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { readRecords } from "../../io/records.js";
import { roots } from "./store.js";

/** Each renaming adds a line to the index. Without an index, no session has a name. */
export function titles(env: Environment): Map<string, string> {
  const names = new Map<string, string>();
  try {
    for (const root of roots(env))
      readRecords(join(root, "session_index.jsonl"), new CoverageLog(), {}, (record) => {
        const [id, name] = [record.id, record.thread_name].map(asString);
        if (id && name) names.set(id, name);
      });
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return names;
}
