import type { Outcome } from "../../core/event.js";
import { asNumber, asObject, asString, isObject, type JsonObject, own } from "../../core/json.js";
import type { LineReader } from "../../io/lines.js";
import { newRecent, type Recent, recall, remember, remembers } from "../../util/recent.js";
import { addTo } from "../../util/tally.js";
import type { EventWriter } from "../kit/event-writer.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { recordsOfLine } from "./frames.js";
import { newRunsState, RunEvents, type RunsState } from "./run-events.js";

const REMEMBERED_RECORDS = 5000;
const SILENT_TYPES =
  /^(?:runtime\.user_intent\.|runtime\.session\.permission|session\.workspace_branch\.|run\.model\.|tool_batch\.effect\.started$|subagent\.control\.)/;
const EFFECT_OUTCOMES: Record<string, Outcome> = { timed_out: "timeout", cancelled: "declined" };

function decodePayload(type: string, payload: JsonObject, out: EventWriter, runs: RunEvents): boolean {
  const record = asObject(payload.record);
  switch (type) {
    case "runtime.session":
      runs.decode(payload);
      return true;
    case "runtime.session.metadata": {
      const workspace = asString(record.workspace_root) ?? asString(payload.workspace_root);
      const version = asString(asObject(record.build).semver);
      runs.useProvider(asString(record.provider_id));
      out.report({ kind: "session_info", workspace, version, model: asString(record.model_id) });
      return true;
    }
    case "session.opened.observed":
      out.endRun("abandoned");
      return true;
    case "session.end":
      if (record.exit_reason === "clean") out.endRun("cancelled");
      return true;
    case "tool_batch.effect.terminal": {
      const { kind, task_completion } = asObject(record.outcome);
      const outcome =
        asObject(task_completion).kind === "pending" ? "running" : own(EFFECT_OUTCOMES, asString(kind) ?? "");
      if (outcome) runs.foresee(asString(record.call_id) ?? "", outcome, asString(record.task_id));
      return true;
    }
    case "user_shell.command":
      out.report({ kind: "user_shell", command: asString(record.command_text ?? payload.command_text) ?? "" });
      return true;
    case "user_shell.result": {
      const { visible_output, exit_code } = isObject(payload.record) ? record : payload;
      out.report({ kind: "user_shell_output", text: asString(visible_output) ?? "", exitCode: asNumber(exit_code) });
      return true;
    }
    case "subagent.control.start_attested": {
      const detail = isObject(payload.record) ? record : payload;
      const childId = asString(detail.subagent_session_id);
      if (childId) out.report({ kind: "child_link", childId, callId: asString(detail.dispatched_via_tool_call_id) });
      return true;
    }
    default:
      return type === "runtime.session.route_facts" || SILENT_TYPES.test(type);
  }
}

interface State {
  runs: RunsState;
  idAtSequence: Recent<number, string | undefined>;
}

function decoder(state: State, { session, out, coverage }: DecoderContext): LogDecoder {
  const runs = new RunEvents(state.runs, out, (kind) => addTo(coverage.unknownKinds, kind));

  function decodeOwn(record: JsonObject, line: LineReader): void {
    const [sequence, id] = [asNumber(record.sequence), asString(record.id)];
    const repeats = sequence !== undefined && remembers(state.idAtSequence, sequence);
    if (repeats && id !== undefined && recall(state.idAtSequence, sequence) === id) return;
    if (sequence !== undefined) remember(state.idAtSequence, sequence, id);
    const microseconds = asNumber(record.recorded_at);
    out.moveTo(
      sequence ?? line.number,
      line.offset,
      microseconds === undefined ? null : Math.floor(microseconds / 1000),
    );
    if (repeats) out.report({ kind: "state_fault", fault: "concurrent_writers" });
    const type = asString(record.payload_type) ?? "(no type)";
    if (!decodePayload(type, asObject(record.payload), out, runs)) addTo(coverage.unknownKinds, type);
  }

  return {
    decode(lineRecord, line) {
      for (const record of recordsOfLine(lineRecord)) {
        if (!isObject(record)) {
          coverage.corrupt({
            path: session.path,
            line: line.number,
            offset: line.offset,
            cause: "a frame holds a broken record",
          });
          continue;
        }
        const streamId = asObject(record.stream).id;
        const mirrored = streamId !== undefined && streamId !== session.id;
        if (!mirrored && record.retained_marker === undefined) decodeOwn(record, line);
      }
    },
    finish: () => [],
  };
}

export const reading = logReading<State>({
  records: [...USUAL_TOPICS, "steering", "jobs", "latency", "retries", "hook_failures"],
  usageComes: "before-content",
  lines: {},
  seenIds: ({ runs, idAtSequence }) => [runs.foreseen, runs.approvals, idAtSequence],
  newState: () => ({ runs: newRunsState(), idAtSequence: newRecent(REMEMBERED_RECORDS) }),
  decoder,
});
