import type { Coverage, Topic } from "../../core/coverage.js";
import type { EventSink, Outcome } from "../../core/event.js";
import { asNumber, asObject, asString, isObject, type JsonObject, own } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { readRecords } from "../../io/records.js";
import { newRecent, recall, remember, remembers } from "../../util/recent.js";
import { addTo } from "../../util/tally.js";
import { EventWriter } from "../kit/event-writer.js";
import { recordsOfLine } from "./frames.js";
import { RunEvents } from "./run-events.js";

const REMEMBERED_RECORDS = 5000;
const SILENT_TYPES =
  /^(?:runtime\.user_intent\.|runtime\.session\.permission|session\.workspace_branch\.|run\.model\.|tool_batch\.effect\.started$|subagent\.control\.|user_shell\.result$)/;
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
      runs.provider = asString(record.provider_id) ?? runs.provider;
      out.emit({ kind: "session_info", at: out.at, workspace, version, model: asString(record.model_id) });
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
      if (outcome) runs.foresee(asString(record.call_id) ?? "", outcome);
      return true;
    }
    case "user_shell.command":
      out.emit({
        kind: "user_shell",
        at: out.at,
        command: asString(record.command_text ?? payload.command_text) ?? "",
      });
      return true;
    case "subagent.control.start_attested": {
      const detail = isObject(payload.record) ? record : payload;
      const childId = asString(detail.subagent_session_id);
      if (childId)
        out.emit({ kind: "child_link", at: out.at, childId, callId: asString(detail.dispatched_via_tool_call_id) });
      return true;
    }
    default:
      return type === "runtime.session.route_facts" || SILENT_TYPES.test(type);
  }
}

export const RECORDS: readonly Topic[] = [
  "tokens",
  "cache",
  "timestamps",
  "provider_errors",
  "turn_ends",
  "steering",
  "jobs",
  "latency",
  "retries",
  "hook_failures",
];

export function read(session: Session, sink: EventSink): Coverage {
  const coverage = new CoverageLog();
  const out = new EventWriter(sink, "before-content");
  const runs = new RunEvents(out, (kind) => addTo(coverage.unknownKinds, kind));
  const idAtSequence = newRecent<number, unknown>(REMEMBERED_RECORDS);

  readRecords(session.path, coverage, {}, (lineRecord, line) => {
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
      if (mirrored || record.retained_marker !== undefined) continue;
      const sequence = asNumber(record.sequence);
      const repeats = sequence !== undefined && remembers(idAtSequence, sequence);
      if (repeats && record.id !== undefined && recall(idAtSequence, sequence) === record.id) continue;
      if (sequence !== undefined) remember(idAtSequence, sequence, record.id);
      const microseconds = asNumber(record.recorded_at);
      out.moveTo(
        sequence ?? line.number,
        line.offset,
        microseconds === undefined ? null : Math.floor(microseconds / 1000),
      );
      if (repeats) sink({ kind: "state_fault", at: out.at, fault: "concurrent_writers" });
      const type = asString(record.payload_type) ?? "(no type)";
      if (!decodePayload(type, asObject(record.payload), out, runs)) addTo(coverage.unknownKinds, type);
    }
  });
  return coverage.finish(RECORDS);
}
