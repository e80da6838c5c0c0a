import type { Coverage, Topic } from "../../core/coverage.js";
import type { EventSink } from "../../core/event.js";
import { asNumber, asObject, asString, asTime, isObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { readRecords, type Skim } from "../../io/records.js";
import { addTo } from "../../util/tally.js";
import { EventWriter } from "../kit/event-writer.js";
import { RolloutDecoder } from "./decoder.js";
import { Inheritance } from "./inheritance.js";
import { WriterWatch } from "./writer-watch.js";

const SKIM: Skim = {
  omit: [
    ...["replacement_history", "guardian_history", "retained_context", "state", "tools", "encrypted_content"],
    ...["base_instructions", "instructions", "user_instructions", "developer_instructions", "permission_profile"],
    ...["content.image_url", "output.image_url", "item.stdout", "item.stderr", "item.formatted_output"],
    ...["stdout", "stderr", "aggregated_output", "formatted_output", "internal_chat_message_metadata_passthrough"],
  ].map((key) => `payload.${key}`),
};

const WITHOUT_TURN_MARKS: readonly Topic[] = ["provider_errors", "turn_ends"];
const WITHOUT_ENVELOPES: readonly Topic[] = ["tokens", "cache", "timestamps"];

export const RECORDS: readonly Topic[] = [
  "tokens",
  "cache",
  "timestamps",
  "provider_errors",
  "turn_ends",
  "steering",
  "jobs",
];

export function read(session: Session, sink: EventSink): Coverage {
  const coverage = new CoverageLog();
  const out = new EventWriter(sink, "after-content");
  const decoder = new RolloutDecoder(out, (kind) => addTo(coverage.unknownKinds, kind));
  let hasEnvelopes = false;

  for (const path of session.files) {
    const inheritance = new Inheritance();
    const writers = new WriterWatch();
    readRecords(path, coverage, { skim: SKIM }, (record, line) => {
      const type = asString(record.type);
      const time = asTime(record.timestamp);
      const payload = asObject(record.payload);
      if (inheritance.isInherited(record, payload, time)) {
        if (payload.type === "token_count") decoder.usage.tokenCount(payload, true);
        return;
      }
      out.moveTo(asNumber(record.ordinal) ?? line.number, line.offset, time);
      if (isObject(record.payload)) {
        hasEnvelopes = true;
        if (writers.seesSecondWriter(record, payload))
          sink({ kind: "state_fault", at: out.at, fault: "concurrent_writers" });
        decoder.decode(type ?? "(no type)", payload);
      } else if (type !== undefined) decoder.decode("response_item", record);
      else if (record.id !== undefined) sink({ kind: "session_info", at: out.at });
      else if (record.record_type === undefined) addTo(coverage.unknownKinds, "(no type)");
    });
  }
  decoder.settle();
  // Without envelopes, only a call that has no result shows that the process died.
  if (!hasEnvelopes && out.openCalls().length === 0) out.endRun("completed");
  return coverage.finish(RECORDS, [
    ...(decoder.marksTurns ? [] : WITHOUT_TURN_MARKS),
    ...(hasEnvelopes ? [] : WITHOUT_ENVELOPES),
  ]);
}
