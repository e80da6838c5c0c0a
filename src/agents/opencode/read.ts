import type { Topic } from "../../core/coverage.js";
import { asArray, asCount, asNumber, asObject, asString, own } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { CoverageLog } from "../../io/coverage-log.js";
import { addTo } from "../../util/tally.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { type DecoderContext, USUAL_TOPICS } from "../kit/log-reader.js";
import { wholeReading } from "../kit/whole-reader.js";
import { loadFromDatabase } from "./database.js";
import { loadFromExport } from "./export-file.js";
import { loadFromFiles } from "./json-files.js";
import { decodeResponse } from "./responses.js";
import { ROW_DECODERS } from "./rows.js";
import { createdAt, type Stored, type StoredMessage, type StoredSession } from "./stored.js";

const PART_TYPES = new Set<unknown>(
  "text reasoning tool step-start step-finish patch compaction file agent subtask retry snapshot".split(" "),
);
/** Stands before a command that the user ran, which is stored as the assistant's call. */
const USER_SHELL = "The following tool was executed by the user";

const partsOf = (stored: Stored | undefined) =>
  stored && "parts" in stored ? stored.parts : asArray(stored?.data.content).map(asObject);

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

function decodeMessage(
  message: StoredMessage,
  previous: Stored | undefined,
  unattended: boolean,
  { out, coverage }: DecoderContext,
): void {
  const { role } = message.data;
  if (role === "user") decodeUser(message, createdAt(message) < asCount(asObject(previous?.data.time).completed), out);
  else if (role !== "assistant") addTo(coverage.unknownKinds, asString(role) ?? "(no role)");
  else if (partsOf(previous).some(({ text, synthetic }) => synthetic && text === USER_SHELL))
    decodeUserShell(message, out);
  else decodeResponse(message, { unattended }, out);
}

function load(session: Session, coverage: CoverageLog): StoredSession {
  if (session.exported) return loadFromExport(session, coverage);
  return (session.inDatabase ? loadFromDatabase : loadFromFiles)(session, coverage);
}

/** A session that was moved has its last folder in `directory`, and its first in the row of the first move. */
function firstWorkspace(messages: readonly Stored[], last: unknown): string | undefined {
  const move = messages.find((one) => "type" in one && one.type === "location-switched");
  return asString(asObject(asObject(move?.data.previous).location).directory ?? last);
}

function read(context: DecoderContext): Topic[] {
  const { session, out, coverage } = context;
  const { info, messages, origin } = load(session, coverage);
  const startedAt = asCount(asObject(info.time).created);
  // A fork's copies keep their times, which are before its own.
  const made = messages.filter((message) => createdAt(message) >= startedAt);
  const forkOf = made.length < messages.length ? (origin ?? "unknown") : undefined;
  // opencode 1's `run` forbids questions, as nobody is there.
  const unattended = asArray(info.permission)
    .map(asObject)
    .some(({ permission, action }) => permission === "question" && action === "deny");
  out.moveTo(0, 0, startedAt || null);
  const [version, parentId] = [info.version, session.exported && info.parentID].map(asString);
  // Until the model has named a session, its title is a placeholder.
  const title = asString(info.title)?.startsWith("New session - ") ? undefined : asString(info.title);
  out.report({
    kind: "session_info",
    workspace: firstWorkspace(made, info.directory),
    version,
    title,
    parentId,
    forkOf,
  });
  for (const [index, message] of made.entries()) {
    const [previous, next] = [made[index - 1], made[index + 1]];
    out.moveTo(index + 1, 0, asNumber(asObject(message.data.time).created) ?? null);
    for (const { type } of partsOf(message))
      if (!PART_TYPES.has(type)) addTo(coverage.unknownKinds, asString(type) ?? "(no type)");
    if ("type" in message && message.type === "assistant" && !Array.isArray(message.data.content))
      addTo(coverage.unknownKinds, "assistant row without its text and calls");
    if ("parts" in message) decodeMessage(message, previous, unattended, context);
    else {
      const decode = own(ROW_DECODERS, message.type);
      if (decode) decode(message, out, { previous, next, claimed: info.claimed === true });
      else addTo(coverage.unknownKinds, `session_message/${message.type || "(no type)"}`);
    }
  }
  return info.sanitized ? ["prompts"] : [];
}

export const reading = wholeReading({
  records: [...USUAL_TOPICS, "jobs"],
  usageComes: "before-content",
  read,
});
