import { type CorruptLine, type Coverage, TOPICS, type Topic } from "../core/coverage.js";
import type { Unreadable } from "../core/session.js";
import { countsOf, newTally } from "../util/tally.js";

const MAX_LISTED_LINES = 20;

/** Collects a session's coverage while its files are read. */
export class CoverageLog {
  records = 0;
  bytes = 0;
  tornTail = false;
  readonly unknownKinds = newTally();
  readonly unreadable: Unreadable[] = [];
  readonly #corruptLines: CorruptLine[] = [];
  #corruptCount = 0;

  corrupt(line: CorruptLine): void {
    if (this.#corruptCount++ < MAX_LISTED_LINES) this.#corruptLines.push(line);
  }

  /** `recorded` is what the agent records, and `gaps` those of its topics that this log lacks. */
  finish(recorded: readonly Topic[] = TOPICS, gaps: readonly Topic[] = []): Coverage {
    return {
      records: this.records,
      bytes: this.bytes,
      unknown_kinds: countsOf(this.unknownKinds),
      corrupt_count: this.#corruptCount,
      corrupt_lines: this.#corruptLines,
      torn_tail: this.tornTail,
      not_recorded: [...TOPICS.filter((topic) => !recorded.includes(topic)), ...gaps],
      unreadable: this.unreadable,
    };
  }
}
