import { type CorruptLine, type Coverage, TOPICS, type Topic } from "../core/coverage.js";
import { caught, FileError } from "../core/errors.js";
import type { Unreadable } from "../core/session.js";
import { countsOf, newTally } from "../util/tally.js";

const MAX_LISTED_LINES = 20;

export type SavedCoverage = Omit<CoverageLog, "corrupt" | "sideFile" | "save" | "finish">;

/** Collects a session's coverage while its files are read. */
export class CoverageLog {
  records = 0;
  /** The bytes read from the files that have been closed. */
  bytes = 0;
  tornTail = false;
  corruptCount = 0;
  readonly corruptLines: CorruptLine[] = [];
  readonly unknownKinds = newTally();
  readonly unreadable: Unreadable[] = [];

  constructor(saved?: SavedCoverage) {
    Object.assign(this, saved);
  }

  corrupt(line: CorruptLine): void {
    if (this.corruptCount++ < MAX_LISTED_LINES) this.corruptLines.push(line);
  }

  /** Opens or reads a file that a session can do without. A missing one means "none". */
  sideFile<Result>(read: () => Result): Result | undefined {
    const result = caught(FileError, read);
    if (!(result instanceof FileError)) return result;
    if (!result.missing) this.unreadable.push({ path: result.path, error: result.reason });
    return undefined;
  }

  save(): SavedCoverage {
    const { records, bytes, tornTail, corruptCount, corruptLines, unknownKinds, unreadable } = this;
    return { records, bytes, tornTail, corruptCount, corruptLines, unknownKinds, unreadable };
  }

  /** `recorded` is what the agent records, and `gaps` those of its topics that this log lacks. */
  finish(recorded: readonly Topic[] = TOPICS, gaps: readonly Topic[] = []): Coverage {
    return {
      records: this.records,
      bytes: this.bytes,
      unknown_kinds: countsOf(this.unknownKinds),
      corrupt_count: this.corruptCount,
      corrupt_lines: this.corruptLines,
      torn_tail: this.tornTail,
      not_recorded: [...TOPICS.filter((topic) => !recorded.includes(topic)), ...gaps],
      unreadable: this.unreadable,
    };
  }
}
