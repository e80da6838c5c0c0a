import type { Topic } from "../../core/coverage.js";
import { asNumber, asObject, asString, asTime, isObject, type JsonObject, parseJson } from "../../core/json.js";
import type { LineReader } from "../../io/lines.js";
import type { Skim } from "../../io/records.js";
import { addTo } from "../../util/tally.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { newRolloutState, RolloutDecoder, type RolloutState } from "./decoder.js";
import { type Inheritance, isInherited, newInheritance } from "./inheritance.js";
import { newWriterWatch, seesSecondWriter, type WriterWatch } from "./writer-watch.js";

const inPayload = (keys: readonly string[]): string[] => keys.map((key) => `payload.${key}`);

const UNREAD = [
  ...["replacement_history", "guardian_history", "retained_context", "state", "tools", "encrypted_content"],
  ...["base_instructions", "instructions", "user_instructions", "developer_instructions", "permission_profile"],
  ...["content.image_url", "output.image_url", "item.stdout", "item.stderr", "item.formatted_output"],
  ...["stdout", "stderr", "aggregated_output", "formatted_output", "internal_chat_message_metadata_passthrough"],
  ...["collaboration_mode", "last_agent_message", "parsed_cmd", "summary", "memory_citation"],
];
const SKIM: Skim = { omit: inPayload(UNREAD) };

/** What was said and called bears on no count of tokens. */
const SPEND_SKIM: Skim = {
  omit: inPayload([
    ...UNREAD,
    "content",
    "arguments",
    "input",
    "output",
    "changes",
    "result",
    "message",
    "dynamic_tools",
  ]),
};

const WITHOUT_TURN_MARKS: readonly Topic[] = ["provider_errors", "turn_ends"];
const WITHOUT_ENVELOPES: readonly Topic[] = ["tokens", "cache", "timestamps"];

interface State {
  rollout: RolloutState;
  hasEnvelopes: boolean;
  /** `inheritance` and `writers` start afresh with each of a session's files. */
  inheritance: Inheritance;
  writers: WriterWatch;
}

/** The two records that say how long the system prompt and the tool definitions are get parsed again, whole. */
function payloadOf(record: JsonObject, line: LineReader): JsonObject {
  const payload = asObject(record.payload);
  const needsAll = record.type === "session_meta" || payload.type === "additional_tools";
  return needsAll ? asObject(asObject(parseJson(line.text())).payload) : payload;
}

function decoder(state: State, { out, coverage, options: { spendOnly } }: DecoderContext): LogDecoder {
  const rollout = new RolloutDecoder(state.rollout, out, (kind) => addTo(coverage.unknownKinds, kind));
  return {
    decode(record, line) {
      const type = asString(record.type);
      const time = asTime(record.timestamp);
      const payload = spendOnly ? asObject(record.payload) : payloadOf(record, line);
      if (isInherited(state.inheritance, record, payload, time)) {
        if (payload.type === "token_count") rollout.usage.tokenCount(payload, true);
        return;
      }
      out.moveTo(asNumber(record.ordinal) ?? line.number, line.offset, time);
      if (isObject(record.payload)) {
        state.hasEnvelopes = true;
        if (seesSecondWriter(state.writers, record, payload))
          out.report({ kind: "state_fault", fault: "concurrent_writers" });
        // An item gives only a time at which the session was active.
        if (spendOnly && type === "response_item") out.openEntry("ASSISTANT");
        else rollout.decode(type ?? "(no type)", payload);
      } else if (type !== undefined) rollout.decode("response_item", record);
      else if (record.id !== undefined) out.report({ kind: "session_info" });
      else if (record.record_type === undefined) addTo(coverage.unknownKinds, "(no type)");
    },
    join: (news) => rollout.join(news),
    nextLog() {
      state.inheritance = newInheritance();
      state.writers = newWriterWatch();
    },
    finish() {
      rollout.finish();
      // Without envelopes, only a call that has no result shows that the process died.
      if (!state.hasEnvelopes && out.openCalls().length === 0) out.endRun("completed");
      return [
        ...(state.rollout.marksTurns ? [] : WITHOUT_TURN_MARKS),
        ...(state.hasEnvelopes ? [] : WITHOUT_ENVELOPES),
      ];
    },
  };
}

export const reading = logReading<State>({
  records: [...USUAL_TOPICS, "steering", "jobs"],
  usageComes: "after-content",
  lines: { skim: SKIM },
  spendSkim: SPEND_SKIM,
  logs: ({ files, path }) => ({ earlier: files.slice(0, -1), current: files.at(-1) ?? path }),
  seenIds: ({ rollout: { calls, usage } }) => [calls.answered, calls.mcpOutcomes, usage.counted],
  newState: () => ({
    rollout: newRolloutState(),
    hasEnvelopes: false,
    inheritance: newInheritance(),
    writers: newWriterWatch(),
  }),
  decoder,
});
