import type { CorruptLine } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { caught, DoctorError, FileError } from "../../core/errors.js";
import { CoverageLog } from "../../io/coverage-log.js";

/** The Go tools give up at the first damage, where we note it and read on. */
class StrictCoverageLog extends CoverageLog {
  override corrupt({ path, line, offset, cause }: CorruptLine): void {
    throw new DoctorError(`${path}: line ${line} (byte ${offset}): ${cause}`);
  }

  override sideFile<Result>(read: () => Result): Result | undefined {
    const result = caught(FileError, read);
    if (result instanceof FileError && !result.missing) throw result;
    return result instanceof FileError ? undefined : result;
  }
}

export const newCoverage = (strict: boolean): CoverageLog => (strict ? new StrictCoverageLog() : new CoverageLog());
export const coverageFor = (env: Environment): CoverageLog => newCoverage(env.standsInFor !== undefined);
export const isStrict = (coverage: CoverageLog): boolean => coverage instanceof StrictCoverageLog;
