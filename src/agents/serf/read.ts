import type { ReadOptions } from "../../core/agent.js";
import type { Coverage, Topic } from "../../core/coverage.js";
import type { EventSink, SessionInfo } from "../../core/event.js";
import { asObject, asTime, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { addTo } from "../../util/tally.js";
import { EventWriter } from "../kit/event-writer.js";
import { ApiLog } from "./api-log.js";
import { emitBackground, readSideFiles } from "./background.js";
import { Decoder } from "./decoder.js";
import { optionalText } from "./fields.js";
import { Layout } from "./layout.js";
import { Reading } from "./reading.js";
import { readTranscript } from "./transcript.js";

/** A header names the parent of a delegate and of a fork alike. The meta file names only a fork's origin. */
function infoOf(header: JsonObject, meta: JsonObject): SessionInfo {
  const forkOf = optionalText(meta.parent_session_id);
  return {
    workspace: optionalText(header.working_dir) ?? optionalText(asObject(meta.env_info).working_dir),
    version: optionalText(header.build_version),
    model: optionalText(header.model) ?? optionalText(meta.model),
    parentId: meta.is_subagent === true || !forkOf ? optionalText(header.parent_session_id) : undefined,
    forkOf: meta.is_subagent === true ? undefined : forkOf,
  };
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
  "job_output",
  "result_tool",
  "watches",
  "mutations",
];

export function read(session: Session, sink: EventSink, options: ReadOptions = {}): Coverage {
  const { conversationOnly, withoutAttempts, strict } = options;
  const wantsAttempts = !conversationOnly && !withoutAttempts && !strict;
  const layout = new Layout(session.path);
  const reading = new Reading(strict);
  const out = new EventWriter(sink, "before-content");
  const apiLog = wantsAttempts ? reading.sideFile(() => new ApiLog(layout.apiLog, reading)) : undefined;
  let hasAttempts: boolean;
  try {
    hasAttempts = reading.sideFile(() => apiLog?.peek()) !== undefined;
    const onUnknown = (kind: string): void => addTo(reading.unknownKinds, kind);
    const decoder = new Decoder(out, layout.resultTool, hasAttempts ? apiLog : undefined, onUnknown);
    readTranscript(session.path, reading, {
      header(header, line) {
        out.moveTo(0, line.offset, asTime(header.created_at));
        sink({ kind: "session_info", at: out.at, ...infoOf(header, layout.meta.fields) });
      },
      entry: (turn, record, line) => decoder.entry(turn, record, line),
    });
    decoder.finish();
  } finally {
    apiLog?.close();
  }
  if (!conversationOnly) emitBackground(readSideFiles(session, reading), out.at, sink);
  const { state, cause = "" } = layout.meta;
  if (state === "damaged") reading.unreadable.push({ path: layout.metaFile, error: cause });
  return reading.finish(RECORDS, hasAttempts || !wantsAttempts ? [] : ["latency", "retries"]);
}
