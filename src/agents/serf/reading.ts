import type { CorruptLine } from "../../core/coverage.js";
import { DoctorError, FileError } from "../../core/errors.js";
import { CoverageLog } from "../../io/coverage-log.js";

/** The coverage of one reading. A strict one gives up at the first damage, as the Go tool does. */
export class Reading extends CoverageLog {
  readonly strict: boolean;

  constructor(strict = false) {
    super();
    this.strict = strict;
  }

  override corrupt(line: CorruptLine): void {
    if (this.strict) throw new DoctorError(`${line.path}: line ${line.line} (byte ${line.offset}): ${line.cause}`);
    super.corrupt(line);
  }

  /** Opens or reads a file that a session can do without. A missing one means "none". */
  sideFile<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FileError) || (this.strict && !error.missing)) throw error;
      if (!error.missing) this.unreadable.push({ path: error.path, error: error.reason });
      return undefined;
    }
  }
}
