import type { Agent } from "../../core/agent.js";
import type { Coverage, Topic } from "../../core/coverage.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { EventWriter, type UsageOrder } from "./event-writer.js";
import type { DecoderContext } from "./log-reader.js";
import { newWriterState } from "./writer-state.js";

/** A format that has no offset to go on from, so that a session is read whole each time. */
export interface WholeFormat {
  records: readonly Topic[];
  usageComes: UsageOrder;
  /** Emits every event, and gives the topics that this session lacks. */
  read(context: DecoderContext): readonly Topic[];
}

export function wholeReading({ records, usageComes, read }: WholeFormat): Pick<Agent, "records" | "open"> {
  return {
    records,
    open(session, sink, options = {}) {
      let result: Coverage | undefined;
      const finish = (): Coverage => {
        const coverage = new CoverageLog();
        const out = new EventWriter(newWriterState(), sink, usageComes);
        result ??= coverage.finish(records, out.withGaps(read({ session, out, coverage, options })));
        return result;
      };
      return { advance: () => void finish(), finish };
    },
  };
}
