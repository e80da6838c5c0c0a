import type { Coverage, Topic } from "../../core/coverage.js";
import type { EventSink } from "../../core/event.js";
import { asString, asTime, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { readHead, readRecords, type Skim } from "../../io/records.js";
import { newRecent, recall, remember } from "../../util/recent.js";
import { addTo } from "../../util/tally.js";
import { EventWriter } from "../kit/event-writer.js";
import { ConversationDecoder } from "./decoder.js";
import { CHILD_PREFIX } from "./store.js";

const CONVERSATION = new Set(["user", "assistant", "system", "attachment"]);
/** Understood, and of no use to a diagnosis. The request records and `progress` repeat the conversation. */
const BOOKKEEPING = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
  atis-latch call-started cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link
  progress queue-operation summary tag tools-used worktree-state`.split(/\s+/),
);
const REMEMBERED_SIDECHAIN_RECORDS = 5000;
const RECORDS_TO_FIND_VERSION = 10;

const under = (parent: string, keys: string): string[] => keys.split(/\s+/).map((key) => parent + key);

const SKIM: Skim = {
  omit: [
    ...under(
      "toolUseResult.",
      "stdout stderr content prompt filenames originalFile structuredPatch oldString newString usage",
    ),
    ...under("toolUseResult.", "type filePath userModified replaceAll isImage mode numFiles"),
    ...under("toolUseResult.file.", "filePath content base64 cells numLines startLine totalLines"),
    ...under("message.content.", "thinking signature source content.source"),
    ...under("message.", "role type stop_sequence"),
    ...under("message.usage.", "service_tier server_tool_use iterations cache_creation.ephemeral_5m_input_tokens"),
    ...under("attachment.", "content systemPrompt tools stdout"),
    ...under("", "rendered snapshot data sessionId gitBranch userType entrypoint slug agentId requestId requestRef"),
    ...under("", "requestedModel sourceToolAssistantUUID input apiBlockIndex lastPrompt leafUuid messageId toolUseId"),
    ...under("permissionDecision.", "decision reasonType reasonCode ruleSource"),
  ],
  except: {
    prefix: '{"type":"api-request',
    omit: [
      ...under("", "message shape params tail cacheControl sessionId hash shapeHash requestDigest"),
      ...under("", "id timestamp version base keep"),
    ],
  },
};

/** 1.0 writes a subagent's records into its parent's log. Each chain of them, named by its first, is one child. */
class Sidechains {
  readonly #chainOf = newRecent<string, string>(REMEMBERED_SIDECHAIN_RECORDS);

  chainOf(record: JsonObject): string {
    const uuid = asString(record.uuid) ?? "";
    const chain = recall(this.#chainOf, asString(record.parentUuid) ?? uuid) ?? uuid;
    remember(this.#chainOf, uuid, chain);
    return chain;
  }
}

function inlineChild(parent: Session, stream: string): Session {
  const id = `sidechain-${stream.replace(/[^\w-]/g, "").slice(0, 13)}`;
  return { ...parent, id, ref: `${parent.ref}@${id}`, parentId: parent.id, stream };
}

export const RECORDS: readonly Topic[] = [
  "tokens",
  "cache",
  "timestamps",
  "provider_errors",
  "turn_ends",
  "steering",
  "jobs",
  "retries",
  "hook_failures",
];

export function read(session: Session, sink: EventSink): Coverage {
  const coverage = new CoverageLog();
  const out = new EventWriter(sink, "after-content");
  const decoder = new ConversationDecoder(out);
  const sidechains = session.id.startsWith(CHILD_PREFIX) ? undefined : new Sidechains();
  let version: string | undefined;
  let described = false;

  readRecords(session.path, coverage, { skim: SKIM }, (record, line) => {
    const type = asString(record.type) ?? "(no type)";
    if (!CONVERSATION.has(type)) {
      if (!BOOKKEEPING.has(type)) addTo(coverage.unknownKinds, type);
      return;
    }
    const stream = record.isSidechain === true ? sidechains?.chainOf(record) : undefined;
    if (stream !== session.stream) {
      if (session.stream !== undefined || stream === undefined || stream !== record.uuid) return;
      const child = inlineChild(session, stream);
      sink({ kind: "child_link", at: out.at, childId: child.id, session: child });
      return;
    }
    decoder.decode(record, () => {
      out.moveTo(line.number, line.offset, asTime(record.timestamp));
      if (described && (record.version === version || typeof record.version !== "string")) return;
      version = asString(record.version);
      sink({ kind: "session_info", at: out.at, version, workspace: described ? undefined : asString(record.cwd) });
      described = true;
    });
  });
  decoder.finish();
  return coverage.finish(RECORDS, /^(?:[01]\.|2\.0\.)/.test(version ?? "") ? ["retries"] : []);
}

/** The children whose records are in the session's own log. Only 1.0 has them, so newer logs are not searched. */
export function inlineChildren(session: Session): Session[] {
  const version = readHead(session.path, RECORDS_TO_FIND_VERSION)
    .map((record) => asString(record.version))
    .find(Boolean);
  if (session.stream !== undefined || !/^[01]\./.test(version ?? "1.")) return [];
  const children: Session[] = [];
  read(session, (event) => {
    if (event.kind === "child_link" && event.session) children.push(event.session);
  });
  return children;
}
