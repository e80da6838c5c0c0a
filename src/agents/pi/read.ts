import { FORMAT_VERSION_KIND } from "../../core/coverage.js";
import { asNumber, asObject, asString, asTime, type JsonObject } from "../../core/json.js";
import { addTo } from "../../util/tally.js";
import { contentText, namedBlocks, unknownBlocks } from "../kit/content.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { Messages, type MessagesState } from "./messages.js";
import { idInPath } from "./store.js";

const BOOKKEEPING = new Set(["thinking_level_change", "context_edit", "label", "custom"]);

const FORMAT_VERSION = 3;
const BLOCKS = /^(?:text|thinking|toolCall|image)$/;

interface State {
  messages: MessagesState;
  /** While a fork's copy of its parent goes on: the time of the fork. */
  copyingUntil: number | null;
  previousId: string | undefined;
  hasLatency: boolean;
}

function decoder(state: State, { out, coverage }: DecoderContext): LogDecoder {
  const messages = new Messages(state.messages, out);

  function describe(header: JsonObject): void {
    const version = asNumber(header.version) ?? 0;
    if (version > FORMAT_VERSION) addTo(coverage.unknownKinds, `${FORMAT_VERSION_KIND} ${version}`);
    const parent = asString(header.parentSession);
    state.copyingUntil = parent ? out.state.time : null;
    const forkOf = parent && (idInPath(parent) ?? parent);
    out.report({ kind: "session_info", workspace: asString(header.cwd), forkOf });
  }

  /** False for a record of an unknown kind. */
  function decodeOwn(kind: string, record: JsonObject, previousTime: number | null): boolean {
    const message = asObject(record.message);
    switch (kind) {
      case "session":
        describe(record);
        break;
      case "message/user":
        messages.user(message, (asNumber(message.timestamp) ?? Infinity) < (previousTime ?? 0));
        break;
      case "message/assistant":
        state.hasLatency ||= message.durationMs !== undefined;
        for (const kind of unknownBlocks(message.content, BLOCKS)) addTo(coverage.unknownKinds, kind);
        messages.assistant(message);
        break;
      case "message/toolResult":
        messages.toolResult(message);
        break;
      case "message/bashExecution":
        out.notice(asString(message.output) ?? "");
        out.userShell(asString(message.command) ?? "", asString(message.output) ?? "", asNumber(message.exitCode));
        break;
      case "message/system": {
        const context = asString(asObject(message.sections).project_context) ?? "";
        for (const [path, text] of namedBlocks(
          context,
          '<project_instructions path="',
          '">',
          "</project_instructions>",
        ))
          out.instructions("file", path, text);
        break;
      }
      case "custom_message":
      case "message/custom":
      case "message/hookMessage":
        out.notice(contentText(record.content ?? message.content));
        break;
      case "compaction":
        messages.settleFailure(true);
        // Nothing tells an automatic compaction from a manual one, but the user cannot compact in the middle of a run.
        out.compaction(out.running ? "auto" : undefined);
        messages.sideWork(record);
        break;
      case "branch_summary":
      case "usage":
        messages.sideWork(record);
        break;
      case "model_change":
        out.report({ kind: "session_info", model: asString(record.modelId), provider: asString(record.provider) });
        break;
      case "session_info":
        out.report({ kind: "session_info", title: asString(record.name) });
        break;
      default:
        return BOOKKEEPING.has(kind);
    }
    return true;
  }

  return {
    decode(record, line) {
      const time = asTime(record.timestamp);
      const { previousId } = state;
      state.previousId = asString(record.id);
      if (state.copyingUntil !== null && (time === null || time < state.copyingUntil)) return;
      state.copyingUntil = null;
      const type = asString(record.type) ?? "(no type)";
      const kind = type === "message" ? `message/${asString(asObject(record.message).role) ?? ""}` : type;
      if (kind === "message/user") messages.close();
      const previousTime = out.state.time;
      out.moveTo(line.number, line.offset, time);
      // Only the user starts a branch. An answer to anything but the line before comes from a second process.
      const strays = kind === "message/assistant" && record.parentId && record.parentId !== previousId;
      if (strays && coverage.corruptCount === 0) out.report({ kind: "state_fault", fault: "concurrent_writers" });
      if (!decodeOwn(kind, record, previousTime)) addTo(coverage.unknownKinds, kind);
    },
    finish() {
      messages.close();
      return state.hasLatency ? [] : ["latency"];
    },
  };
}

export const reading = logReading<State>({
  records: [...USUAL_TOPICS, "latency", "retries"],
  usageComes: "before-content",
  lines: {},
  newState: () => ({
    messages: { failure: undefined, ending: undefined },
    copyingUntil: null,
    previousId: undefined,
    hasLatency: false,
  }),
  decoder,
});
