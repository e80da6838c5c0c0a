import type { Environment } from "../../core/environment.js";
import { FileError } from "../../core/errors.js";
import type { SessionKeeping, TypedPrompt } from "../../core/install.js";
import type { JsonObject } from "../../core/json.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { isPresent } from "../../io/files.js";
import { readRecords } from "../../io/records.js";

/** A history that has one record a line. A broken line is passed over. */
export function historyInLines(
  place: (env: Environment) => string,
  promptOf: (record: JsonObject) => TypedPrompt,
): SessionKeeping["promptHistory"] {
  return {
    place,
    read(env, add) {
      if (!isPresent(place(env))) return;
      const coverage = new CoverageLog();
      readRecords(place(env), coverage, {}, (record) => add(promptOf(record)));
      if (coverage.records === 0 && coverage.bytes > 1)
        throw new FileError("read", place(env), "no line of it is a record");
    },
  };
}
