import { asArray, asCount, asNumber, asObject, asString } from "../../core/json.js";
import { addTo } from "../../util/tally.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { type DecoderContext, USUAL_TOPICS } from "../kit/log-reader.js";
import { wholeReading } from "../kit/whole-reader.js";
import { loadFromDatabase } from "./database.js";
import { loadFromFiles } from "./json-files.js";
import { decodeResponse } from "./responses.js";
import type { StoredMessage } from "./stored.js";

const PART_TYPES = new Set<unknown>(
  "text reasoning tool step-start step-finish patch compaction file agent subtask retry snapshot".split(" "),
);
/** Stands before a command that the user ran, which is stored as the assistant's call. */
const USER_SHELL = "The following tool was executed by the user";

const createdAt = ({ data }: StoredMessage): number => asNumber(asObject(data.time).created) ?? Infinity;

/** `queued`: it was sent before the response that it follows had ended. */
function decodeUser({ parts }: StoredMessage, queued: boolean, out: EventWriter): void {
  const compaction = parts.find(({ type }) => type === "compaction");
  const texts = parts.filter(({ type, ignored }) => type === "text" && ignored !== true);
  const typed = texts.filter(({ synthetic }) => synthetic !== true);
  if (compaction) out.compaction(compaction.auto === false ? "manual" : "auto");
  else if (typed.length === 0 && !parts.some(({ type }) => type === "file" || type === "subtask"))
    out.notice(contentText(texts));
  else {
    const hasImage = parts.some(({ mime }) => asString(mime)?.startsWith("image/"));
    out.prompt(contentText(typed), hasImage, queued);
  }
}

function decodeUserShell({ parts }: StoredMessage, out: EventWriter): void {
  const { input, output, metadata } = asObject(parts.find(({ type }) => type === "tool")?.state);
  out.userShell(asString(asObject(input).command) ?? "", asString(output) ?? "", asNumber(asObject(metadata).exit));
}

function read({ session, out, coverage }: DecoderContext): [] {
  const { info, messages, origin } = (session.inDatabase ? loadFromDatabase : loadFromFiles)(session, coverage);
  const startedAt = asCount(asObject(info.time).created);
  // A fork's copies keep their times, which are before its own.
  const own = messages.filter((message) => createdAt(message) >= startedAt);
  const forkOf = own.length < messages.length ? (origin ?? "unknown") : undefined;
  // `opencode run` forbids questions, as nobody is there.
  const unattended = asArray(info.permission)
    .map(asObject)
    .some(({ permission, action }) => permission === "question" && action === "deny");
  out.moveTo(0, 0, startedAt || null);
  const [workspace, version] = [info.directory, info.version].map(asString);
  // Until the model has named a session, its title is a placeholder.
  const title = asString(info.title)?.startsWith("New session - ") ? undefined : asString(info.title);
  out.report({ kind: "session_info", workspace, version, title, forkOf });
  for (const [index, message] of own.entries()) {
    const { data, parts } = message;
    const previous = own[index - 1];
    const queued = createdAt(message) < asCount(asObject(previous?.data.time).completed);
    out.moveTo(index + 1, 0, asNumber(asObject(data.time).created) ?? null);
    for (const { type } of parts)
      if (!PART_TYPES.has(type)) addTo(coverage.unknownKinds, asString(type) ?? "(no type)");
    if (data.role === "user") decodeUser(message, queued, out);
    else if (data.role !== "assistant") addTo(coverage.unknownKinds, asString(data.role) ?? "(no role)");
    else if (previous?.parts.some(({ text, synthetic }) => synthetic && text === USER_SHELL))
      decodeUserShell(message, out);
    else decodeResponse(message, unattended, out);
  }
  return [];
}

export const reading = wholeReading({
  records: [...USUAL_TOPICS, "jobs"],
  usageComes: "before-content",
  read,
});
