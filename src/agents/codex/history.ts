import { join } from "node:path";
import { DoctorError } from "../../core/errors.js";
import type { Defect, History, MendListener, MendOptions, Omission } from "../../core/history.js";
import { asNumber, asObject, asString, isObject, type JsonObject, own } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { LineReader } from "../../io/lines.js";
import { peekRecord } from "../../io/records.js";
import {
  eachRecord,
  IMAGE_REMOVED,
  MAX_TEXT_LENGTH,
  MEDIA_REMOVED,
  shortened,
  UNKNOWN_OUTCOME,
  wellFormed,
} from "../kit/mending.js";
import { type Segment, segmentsOf } from "./history-segments.js";
import { rootOf, roots } from "./store.js";

const MAX_IMAGE_URL_LENGTH = 20 * 2 ** 20;
const OUTPUT_OF_CALL = {
  function_call: "function_call_output",
  local_shell_call: "function_call_output",
  custom_tool_call: "custom_tool_call_output",
};
const OTHER_MEDIA = ["input_file", "input_audio", "input_video"];
const LINKS_TO_BASE = ["history_base", "forked_from_id", "forked_from_ordinal_exclusive"];

type Note = (what: Defect | Omission) => void;

const without = (object: JsonObject, keys: readonly string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
const outputTypeOf = (item: JsonObject): string | undefined => own(OUTPUT_OF_CALL, asString(item.type) ?? "");
const isOutput = (item: JsonObject): boolean => Object.values(OUTPUT_OF_CALL).includes(asString(item.type) ?? "");
/** The earliest logs hold bare items. */
const itemOf = (record: JsonObject): JsonObject =>
  isObject(record.payload) ? (record.type === "response_item" ? record.payload : {}) : record;

function eachOfHistory(
  segments: readonly Segment[],
  visit: (record: JsonObject, line: LineReader, index: number) => void,
): void {
  let index = 0;
  for (const { path, endOrdinal, endOffset } of segments) {
    eachRecord(path, (record, line) => {
      if ((asNumber(record.ordinal) ?? 0) < endOrdinal && line.offset < endOffset) visit(record, line, index++);
    });
  }
}

function survey(segments: readonly Segment[]): { answered: Set<unknown>; lastCompaction: number } {
  const called = new Set<unknown>();
  const found = { answered: new Set<unknown>(), lastCompaction: 0 };
  eachOfHistory(segments, (record, _, index) => {
    const item = itemOf(record);
    if (outputTypeOf(item)) called.add(item.call_id);
    else if (isOutput(item) && called.has(item.call_id)) found.answered.add(item.call_id);
    // Without a replacement, Codex builds the compacted history from the records before it.
    else if (record.type === "compacted" && asObject(record.payload).replacement_history) found.lastCompaction = index;
  });
  return found;
}

function mendParts(content: unknown, rejected: boolean, note: Note): unknown {
  if (typeof content === "string" && content.length > MAX_TEXT_LENGTH) {
    note("oversized_block");
    return shortened(content);
  }
  if (!Array.isArray(content)) return content;
  return content.map(asObject).map((part) => {
    if (rejected && OTHER_MEDIA.includes(String(part.type))) {
      note("media");
      return { type: "input_text", text: MEDIA_REMOVED };
    }
    if (part.type !== "input_image") return part.text ? { ...part, text: mendParts(part.text, rejected, note) } : part;
    const oversized = (asString(part.image_url)?.length ?? 0) > MAX_IMAGE_URL_LENGTH;
    if (!oversized && !rejected) return part;
    note(oversized ? "oversized_block" : "image");
    return { type: "input_text", text: IMAGE_REMOVED };
  });
}

/** Judges one response item at a time, and gives the items that take its place. */
function itemMender(answered: ReadonlySet<unknown>, rejected: boolean): (item: JsonObject, note: Note) => JsonObject[] {
  const openCalls = new Set<unknown>();
  return (original, note) => {
    // An item's id ties it to the reasoning before it, which a rejected history loses.
    const item = rejected ? without(original, ["id"]) : original;
    const outputType = outputTypeOf(item);
    const drop = (what: Defect | Omission): JsonObject[] => {
      note(what);
      return [];
    };
    if (outputType) {
      openCalls.add(item.call_id);
      if (answered.has(item.call_id)) return [item];
      note("unanswered_call");
      return [item, { type: outputType, call_id: item.call_id, output: UNKNOWN_OUTCOME }];
    }
    if (isOutput(item)) {
      // A code cell may send several outputs for one call, so a call stays open.
      return openCalls.has(item.call_id)
        ? [{ ...item, output: mendParts(item.output, rejected, note) }]
        : drop("orphan_result");
    }
    if (item.type === "reasoning" && rejected) return drop("thinking");
    if (item.type !== "message" || !Array.isArray(item.content)) return [original];
    if (item.content.every((part) => asObject(part).text === "")) return drop("empty_block");
    return [{ ...item, content: mendParts(item.content, rejected, note) }];
  };
}

/** An item that a compaction kept is sent again with every turn, and so are its images. */
function mendKept(item: JsonObject, rejected: boolean, note: Note): JsonObject {
  return item.type === "message" ? { ...item, content: mendParts(item.content, rejected, note) } : item;
}

/** Numbers the copy's records afresh, and makes them name the copy where they named a thread of its history. */
function copier(
  { id, workspace }: MendOptions,
  { keep }: MendListener,
): (record: JsonObject, payload: JsonObject) => void {
  let ordinal = 0;
  return (record, payload) => {
    const renamed = ["thread_id", "session_id"].filter((key) => key in payload).map((key) => [key, id]);
    const moved = workspace && record.type !== "event_msg" && "cwd" in payload ? { cwd: workspace } : {};
    const numbered = record.ordinal === undefined ? {} : { ordinal: ordinal++ };
    keep?.({ ...record, ...numbered, payload: { ...payload, ...Object.fromEntries(renamed), ...moved } });
  };
}

/** The copy stands alone: the history that the original only refers to is written into it. */
function mend(session: Session, options: MendOptions, listener: MendListener): void {
  const { segments, baseIsMissing } = segmentsOf(session);
  const { answered, lastCompaction } = survey(segments);
  const mendItem = itemMender(answered, options.rejected);
  const copy = copier(options, listener);
  const header = peekRecord(segments.at(-1)?.path ?? session.path);
  if (listener.keep && header.type !== "session_meta")
    throw new DoctorError(`${session.path} does not start with a session_meta record, so no copy can be made`);
  if (baseIsMissing) listener.changed("missing_base", 1);
  copy(header, { ...without(asObject(header.payload), LINKS_TO_BASE), id: options.id });

  eachOfHistory(segments, (record, line, index) => {
    const payload = asObject(record.payload);
    const item = itemOf(record);
    const note: Note = (what) => listener.changed(what, line.number);
    listener.measured?.(asString(record.type) ?? "(no type)", line.end - line.start);
    if (record.type === "session_meta") return;
    if (index < lastCompaction) {
      if (options.shorten) note("before_compaction");
      else copy(record, payload);
    } else if (item.type !== undefined) {
      for (const mended of mendItem(
        wellFormed(item, () => note("lone_surrogate")),
        note,
      ))
        copy(record, mended);
    } else if (Array.isArray(payload.replacement_history)) {
      const kept = payload.replacement_history.map((entry) => mendKept(asObject(entry), options.rejected, note));
      copy(record, { ...payload, replacement_history: kept });
    } else if (options.rejected && payload.type === "task_complete" && payload.error) {
      note("rejection");
      copy(record, without(payload, ["error"]));
    } else copy(record, payload);
  });
}

export const history: History = {
  placeCopy(session, env, { id }) {
    const local = new Date(env.now - new Date(env.now).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
    const folder = join(rootOf(session.path) ?? roots(env)[0] ?? "", "sessions", ...local.slice(0, 10).split("-"));
    return join(folder, `rollout-${local.replaceAll(":", "-")}-${id}.jsonl`);
  },
  mend,
};
