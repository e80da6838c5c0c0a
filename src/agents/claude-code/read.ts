import { asObject, asString, asTime, type JsonObject, parseJson } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import type { LineReader } from "../../io/lines.js";
import { readHead, type Skim } from "../../io/records.js";
import { newRecent, type Recent, recall, remember } from "../../util/recent.js";
import { addTo } from "../../util/tally.js";
import { unknownBlocks } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { mayShowStart } from "./calls.js";
import { type CopiedHistory, noteCopies } from "./copied-history.js";
import { ConversationDecoder, type ConversationState, newConversationState } from "./decoder.js";
import { SPEND_SKIM, SpendDecoder } from "./spend.js";
import { CHILD_PREFIX, isWarmUp } from "./store.js";
import { lacksPatch } from "./tools.js";

const CONVERSATION = new Set(["user", "assistant", "system", "attachment"]);
/** Understood, and of no use to a diagnosis. The request records and `progress` repeat the conversation. */
const BOOKKEEPING = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
  atis-latch bridge-session call-started cost-state custom-title file-history-delta file-history-snapshot frame-link
  last-prompt mode permission-mode pr-link progress queue-operation relocated summary tag tools-used worktree-state`.split(
    /\s+/,
  ),
);
/** The blocks of a response. Those of tools that the provider runs itself are no calls of the agent's. */
const BLOCKS = /^(?:text|image|(?:redacted_)?thinking|(?:server_|mcp_)?tool_use|\w{1,40}_tool_result)$/;
const REMEMBERED_SIDECHAIN_RECORDS = 5000;
const RECORDS_TO_FIND_VERSION = 10;

const under = (parent: string, keys: string): string[] => keys.split(/\s+/).map((key) => parent + key);

const SKIM: Skim = {
  omit: [
    ...under("toolUseResult.", "stdout stderr content prompt filenames originalFile oldString newString usage"),
    ...under("toolUseResult.structuredPatch.", "oldStart oldLines newLines"),
    ...under("toolUseResult.", "userModified replaceAll isImage mode numFiles"),
    ...under("toolUseResult.file.", "filePath content base64 cells numLines startLine totalLines"),
    ...under("message.content.", "thinking signature caller source content.source"),
    ...under("message.", "role type stop_sequence stop_details"),
    ...under(
      "message.usage.",
      "service_tier inference_geo server_tool_use iterations cache_creation.ephemeral_5m_input_tokens",
    ),
    ...under("attachment.", "systemPrompt tools stdout"),
    ...under("", "rendered snapshot data gitBranch userType entrypoint slug agentId requestId requestRef"),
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

/** A few records need what the skimmer omits from all the others, and their lines are parsed again. */
function unskimmed(record: JsonObject, line: LineReader, out: EventWriter): JsonObject {
  const { type, attachment, toolUseResult } = record;
  const needsAll =
    type === "progress"
      ? mayShowStart(record, out)
      : asObject(attachment).type === "prompt_snapshot" || lacksPatch(asObject(toolUseResult));
  return needsAll ? asObject(parseJson(line.text())) : record;
}

/** 1.0 writes a subagent's records into its parent's log. Each chain of them, named by its first, is one child. */
function chainOf(record: JsonObject, chains: Recent<string, string>): string {
  const uuid = asString(record.uuid) ?? "";
  const chain = recall(chains, asString(record.parentUuid) ?? uuid) ?? uuid;
  remember(chains, uuid, chain);
  return chain;
}

function inlineChild(parent: Session, stream: string): Session {
  const id = `sidechain-${stream.replace(/[^\w-]/g, "").slice(0, 13)}`;
  return { ...parent, id, ref: `${parent.ref}@${id}`, parentId: parent.id, stream };
}

interface State {
  conversation: ConversationState;
  /** The chain that each sidechain record belongs to. */
  chains: Recent<string, string>;
  version: string | undefined;
  described: boolean;
  copied: CopiedHistory;
}

function decoder(state: State, { session, out, coverage, options }: DecoderContext): LogDecoder {
  const whole = new ConversationDecoder(state.conversation, out);
  const conversation = options.spendOnly ? new SpendDecoder(state.conversation.responses, out) : whole;
  const isChildLog = session.id.startsWith(CHILD_PREFIX);

  function describe(record: JsonObject): void {
    const { described } = state;
    if (described && (record.version === state.version || typeof record.version !== "string")) return;
    state.version = asString(record.version);
    state.described = true;
    const workspace = described ? undefined : asString(record.cwd);
    out.report({ kind: "session_info", version: state.version, workspace, helper: isWarmUp(record) || undefined });
  }

  return {
    decode(record, line) {
      const type = asString(record.type) ?? "(no type)";
      noteCopies(state.copied, record);
      if (!CONVERSATION.has(type)) {
        if (!BOOKKEEPING.has(type)) addTo(coverage.unknownKinds, type);
        else if (session.stream === undefined) conversation.decodeAside(unskimmed(record, line, out));
        return;
      }
      if (type === "assistant")
        for (const kind of unknownBlocks(asObject(record.message).content, BLOCKS)) addTo(coverage.unknownKinds, kind);
      const stream = record.isSidechain === true && !isChildLog ? chainOf(record, state.chains) : undefined;
      if (stream === session.stream) {
        conversation.decode(unskimmed(record, line, out), () => {
          out.moveTo(line.number, line.offset, asTime(record.timestamp));
          describe(record);
        });
      } else if (session.stream === undefined && stream !== undefined && stream === record.uuid) {
        const child = inlineChild(session, stream);
        out.report({ kind: "child_link", childId: child.id, session: child, helper: isWarmUp(record) || undefined });
      }
    },
    join: (news) => whole.join(news),
    prepareCheckpoint: () => !whole.holdsText,
    finish() {
      conversation.finish();
      const copiedUntil = state.copied.until;
      if (copiedUntil !== undefined) out.report({ kind: "session_info", copiedUntil });
      return /^(?:[01]\.|2\.0\.)/.test(state.version ?? "") ? ["retries"] : [];
    },
  };
}

export const reading = logReading<State>({
  records: [...USUAL_TOPICS, "steering", "jobs", "retries", "hook_failures"],
  usageComes: "after-content",
  lines: { skim: SKIM },
  spendSkim: SPEND_SKIM,
  seenIds: ({ conversation, chains }) => [conversation.lineage.promptOf, conversation.responses.counted, chains],
  newState: () => ({
    conversation: newConversationState(),
    chains: newRecent(REMEMBERED_SIDECHAIN_RECORDS),
    version: undefined,
    described: false,
    copied: {},
  }),
  decoder,
});

/** The children whose records are in the session's own log. Only 1.0 has them, so newer logs are not searched. */
export function inlineChildren(session: Session): Session[] {
  if (session.parentId !== undefined) return [];
  const version = readHead(session.path, RECORDS_TO_FIND_VERSION)
    .map((record) => asString(record.version))
    .find(Boolean);
  if (!/^[01]\./.test(version ?? "1.")) return [];
  const children: Session[] = [];
  reading
    .open(session, (event) => {
      if (event.kind === "child_link" && event.session) children.push(event.session);
    })
    .finish();
  return children;
}
