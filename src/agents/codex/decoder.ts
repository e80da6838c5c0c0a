import { HOOK_PREFIX, type HookNews } from "../../core/hook.js";
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { between, contentText, hasBlock, tag } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { Calls, type CallsState, newCallsState } from "./calls.js";
import { decodeDeveloperMessage, decodeMetaParts, decodeToolDefinitions } from "./prompt-parts.js";
import { parentage } from "./store.js";
import { dialectOf } from "./tools.js";
import { newUsageState, Usage, type UsageState } from "./usage.js";

const CONTEXT_FROM_THE_CLI = /^(?:<(?:[a-z]+_[a-z_]+|skill)>|# AGENTS\.md instructions)/;
const USER_SHELL = /^<user_shell_command>\s*<command>\n([\s\S]*?)\n<\/command>/;
const STOP_HOOK_PROMPT = "<hook_prompt ";
/** An editor puts its own context first, and the user's words under this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:\n/m;
const IMAGE_TAG = /^<\/?image\b[^>\n]{0,1000}>\n?/gm;
const SILENT_RECORDS = new Set([
  "inter_agent_communication",
  "inter_agent_communication_metadata",
  "realtime_item",
  "security_risk_score",
  "world_state",
]);
const SILENT_ITEMS = new Set(["reasoning", "ghost_snapshot", "compaction", "compaction_summary", "context_compaction"]);

function typedPart(text: string): string {
  const heading = REQUEST_HEADING.exec(text);
  return (heading ? text.slice(heading.index + heading[0].length) : text).replace(IMAGE_TAG, "");
}

export interface RolloutState {
  calls: CallsState;
  usage: UsageState;
  /** Whether this version writes `task_started` and `task_complete`. */
  marksTurns: boolean;
  /** The last item was the assistant's words: without turn marks, that is how a finished turn looks. */
  answered: boolean;
  /** The assistant's last words were marked as the final answer. */
  delivered?: boolean;
  failed: boolean;
  /** The run has had its prompt. */
  prompted?: boolean;
  /**
   * Older versions log a response's items only once its calls have run, after its usage. The time of the usage is then
   * when the model finished. Undefined until the run's first response shows the order.
   */
  writesLate?: boolean;
  /** The length of the system prompt. */
  systemLength?: number;
  /** When the last item was logged, if that is reasoning. */
  thoughtAt?: number | null;
}

export function newRolloutState(): RolloutState {
  return { calls: newCallsState(), usage: newUsageState(), marksTurns: false, answered: false, failed: false };
}

/** Turns a session's own records into events. */
export class RolloutDecoder {
  readonly usage: Usage;

  readonly #out: EventWriter;
  readonly #calls: Calls;
  readonly #noteUnknown: (kind: string) => void;
  readonly #state: RolloutState;

  constructor(state: RolloutState, out: EventWriter, noteUnknown: (kind: string) => void) {
    this.#state = state;
    this.#out = out;
    this.#calls = new Calls(state.calls, out);
    this.usage = new Usage(state.usage, out);
    this.#noteUnknown = noteUnknown;
  }

  decode(type: string, payload: JsonObject): void {
    if (type === "response_item") this.#item(payload);
    else if (type === "event_msg") this.#event(payload);
    else if (type === "token_usage_record") this.usage.usageRecord(payload);
    else if (type === "compacted") this.#compacted();
    else if (type === "session_meta") this.#meta(payload);
    else if (type === "turn_context") this.#turnContext(payload);
    else if (!SILENT_RECORDS.has(type)) this.#noteUnknown(type);
  }

  /** At a stop, the log has the last answer already. */
  join(news: HookNews): void {
    if (news.kind === "stop") this.#out.endRun("completed");
    else this.#calls.join(news);
  }

  /** At the end of a log. A run whose final answer is there has finished, though its end mark is not written yet. */
  finish(): void {
    this.settle();
    if (this.#state.answered && this.#state.delivered) this.#out.endRun("completed");
    const time = this.#state.thoughtAt;
    if (time && this.#out.running) this.#out.emit({ kind: "thinking", at: { ...this.#out.at, time } });
  }

  /** Ends a run in a log without turn marks, if it looks finished. */
  settle(): void {
    if (!this.#state.marksTurns && (this.#state.answered || this.#state.failed))
      this.#out.endRun(this.#state.failed ? "failed" : "completed");
  }

  #meta(meta: JsonObject): void {
    const base = asString(asObject(meta.history_base).thread_id);
    const forkOf = base !== undefined && base !== meta.id ? base : asString(meta.forked_from_id);
    const described = {
      workspace: asString(meta.cwd),
      version: asString(meta.cli_version),
      forkOf,
      needsBase: base !== undefined && base === forkOf,
    };
    this.#state.calls.legacyHistory = meta.history_mode === "legacy";
    this.#state.calls.shell.cwd = described.workspace;
    this.#state.usage.provider = asString(meta.model_provider);
    this.#out.report({ kind: "session_info", ...described, ...parentage(meta) });
    this.#state.systemLength = decodeMetaParts(meta, this.#out);
  }

  #compacted(): void {
    this.#state.usage.lacksContent = false;
    this.#out.compaction();
  }

  #turnContext(context: JsonObject): void {
    const { shell } = this.#state.calls;
    const model = asString(context.model);
    shell.cwd = asString(context.cwd) ?? shell.cwd;
    if (model === undefined || model === this.#state.usage.model) return;
    this.#state.usage.model = model;
    this.#out.report({ kind: "session_info", model });
  }

  #item(item: JsonObject): void {
    const type = asString(item.type) ?? "(no type)";
    this.#state.thoughtAt = type === "reasoning" ? this.#out.state.time : undefined;
    if (type === "message") this.#message(item);
    else if (type === "additional_tools") decodeToolDefinitions(item.tools, this.#out);
    else if (type === "agent_message") this.#out.notice(contentText(item.content), "agent-message");
    else if (type.endsWith("_call")) {
      this.#openResponse();
      this.#state.answered = false;
      this.#state.usage.toolCallCount++;
      this.#calls.call(item);
    } else if (type.endsWith("_output")) {
      this.#state.usage.countedAt = null;
      this.#calls.output(item);
    } else if (!SILENT_ITEMS.has(type)) this.#noteUnknown(`response_item/${type}`);
  }

  #openResponse(): void {
    const { seq, offset } = this.#out.state;
    this.#state.writesLate ??= this.#state.usage.lacksContent === true;
    if (this.#state.writesLate) this.#out.moveTo(seq, offset, this.#state.usage.countedAt ?? null);
    this.#state.usage.lacksContent = false;
    if (this.#state.usage.textLength + this.#state.usage.toolCallCount === 0) this.#out.openEntry("ASSISTANT");
    else this.#out.joinEntry("ASSISTANT");
  }

  #message(item: JsonObject): void {
    const text = contentText(item.content);
    if (item.role === "user") this.#userMessage(text, item.content);
    else if (item.role === "developer") decodeDeveloperMessage(item, this.#state.systemLength, this.#out);
    else if (item.role === "assistant" && /\S/.test(text)) {
      this.#openResponse();
      this.#state.answered = item.phase !== "commentary";
      this.#state.delivered = item.phase === "final_answer";
      this.#state.usage.textLength += Buffer.byteLength(text);
      this.#out.assistantText(text);
    }
  }

  #userMessage(text: string, content: unknown): void {
    const out = this.#out;
    const command = USER_SHELL.exec(text)?.[1];
    if (command !== undefined) {
      const result = text.slice(text.indexOf("\n</command>"));
      out.notice(text);
      out.userShell(
        command,
        between(result, "\nOutput:\n", "\n</result>") ?? "",
        asNumber(between(result, "Exit code: ", "\n")),
      );
    }
    if (text.startsWith(STOP_HOOK_PROMPT)) {
      out.notice(text);
      if (!text.includes(`>${HOOK_PREFIX}`))
        out.report({ kind: "hook", event: "Stop", name: "hook", outcome: "blocked" });
      return;
    }
    if (CONTEXT_FROM_THE_CLI.test(text)) {
      for (const block of asArray(content)) this.#addedContext(asString(asObject(block).text) ?? "");
      return;
    }
    if (!this.#state.marksTurns) {
      this.settle();
      this.#startRun(undefined);
    }
    const hasImage = hasBlock(content, "input_image") || undefined;
    out.userInput(typedPart(text), { midTurn: (out.running && this.#state.prompted) || undefined, hasImage });
    this.#state.prompted = true;
  }

  /** One block of what the CLI adds in the user's role. */
  #addedContext(text: string): void {
    const out = this.#out;
    if (text.startsWith("<skill>"))
      out.instructions("skill", tag(text, "name") ?? "", between(text, "</path>\n", "\n</skill>"));
    else if (text.startsWith("<user_instructions>"))
      out.instructions("file", "AGENTS.md", tag(text, "user_instructions")?.trim());
    else if (text.startsWith("# AGENTS.md")) {
      const folder = /^# AGENTS\.md instructions for (.+)/.exec(text)?.[1];
      out.instructions("file", folder ? `${folder}/AGENTS.md` : "AGENTS.md", tag(text, "INSTRUCTIONS")?.trim());
    } else if (text.startsWith("<environment_context>")) {
      const [workspace, shell] = [tag(text, "cwd") ?? /directory: (.*)/.exec(text)?.[1], tag(text, "shell")];
      if (workspace !== undefined) out.report({ kind: "session_info", workspace });
      if (shell !== undefined) this.#state.calls.shell.dialect = dialectOf(shell);
    }
  }

  #startRun(id: string | undefined): void {
    this.#out.endRun("abandoned");
    this.#state.answered = this.#state.failed = this.#state.prompted = this.#state.usage.lacksContent = false;
    this.#state.writesLate = undefined;
    this.#out.startRun(id);
  }

  #event(event: JsonObject): void {
    switch (event.type) {
      case "token_count":
        this.usage.tokenCount(event, false);
        this.usage.rateLimits(asObject(event.rate_limits));
        break;
      case "thread_settings_applied":
        this.usage.applySettings(asObject(event.thread_settings));
        break;
      case "item_completed":
        this.#calls.completed(asObject(event.item));
        break;
      case "patch_apply_end":
      case "mcp_tool_call_end":
        this.#calls.ended(event);
        break;
      case "exited_review_mode":
        // The usage since the review began was the reviewer's, whose answers are in a log of its own.
        this.#state.usage.lacksContent = false;
        break;
      case "task_started":
        this.settle();
        this.#state.marksTurns = true;
        this.#startRun(asString(event.turn_id));
        break;
      case "task_complete":
        if (isObject(event.error) && !this.#state.failed) this.#fail(event.error);
        if (this.#state.usage.lacksContent && !this.#state.failed && !this.#state.answered)
          this.#out.report({ kind: "empty_response" });
        this.#out.endRun(this.#state.failed ? "failed" : "completed", asNumber(event.duration_ms));
        break;
      case "turn_aborted":
        this.#out.endRun("cancelled", asNumber(event.duration_ms));
        break;
      case "error":
        this.#fail(event);
        break;
      case "stream_error":
        this.usage.failure(event, false);
        break;
    }
  }

  #fail(error: JsonObject): void {
    this.#state.failed = true;
    this.#out.failure(asString(error.message) ?? "");
    this.usage.failure(error, true);
  }
}
