import type { HookNews } from "../../core/hook.js";
import { asArray, asNumber, asObject, asString, asTime, type JsonObject } from "../../core/json.js";
import { contentText, hasBlock } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { decodeCall, decodeProgress, decodeResult, decodeShellOutput } from "./calls.js";
import { InputQueue } from "./input-queue.js";
import { endNotifiedJob, NOTIFICATION } from "./jobs.js";
import { Lineage, type LineageState, newLineageState } from "./lineage.js";
import { decodePromptParts } from "./prompt-parts.js";
import { isFromAnAgent, typedPart } from "./prompts.js";
import { isSynthetic, newResponsesState, Responses, type ResponsesState, responseIdOf } from "./responses.js";
import { decodeSessionNews } from "./session-news.js";
import { decodeSkillBody, noteSkillCall, noteSlashCommand, type SkillsState } from "./skills.js";
import {
  decodeAttachment,
  decodeStopFeedback,
  decodeStopSummary,
  decodeSystemWords,
  type StopHooksState,
} from "./surroundings.js";
import { printedIn } from "./tools.js";

const INTERRUPTED = "[Request interrupted by user";
const EMPTY_RESPONSE_NUDGE = "[Your previous response had no visible output";
const USER_SHELL = /^<bash-input>([\s\S]*)<\/bash-input>/;

const isToolResult = (block: unknown): block is JsonObject => asObject(block).type === "tool_result";
const resultsIn = (record: JsonObject): JsonObject[] => asArray(asObject(record.message).content).filter(isToolResult);

export interface ConversationState {
  /** The user has given the session a title, which outranks the model's. */
  named?: boolean;
  responses: ResponsesState;
  lineage: LineageState;
  /** The CLI has asked again after an empty response, and nothing has come since. */
  nudged: boolean;
  /** The dollars that this process may spend, if it has a limit. */
  budget?: number;
  skills: SkillsState;
  /** See `InputQueue`. */
  queuedInput: string[];
  stopHooks: StopHooksState;
}

export function newConversationState(): ConversationState {
  return {
    responses: newResponsesState(),
    lineage: newLineageState(),
    nudged: false,
    skills: { byCall: new Map() },
    queuedInput: [],
    stopHooks: { reported: 0, failing: false },
  };
}

/** Turns the conversation records of one stream into events. */
export class ConversationDecoder {
  readonly #out: EventWriter;
  readonly #responses: Responses;
  readonly #lineage: Lineage;
  readonly #queue: InputQueue;
  /** A record of results that was written before the record of their calls. */
  #earlyResults: JsonObject | undefined;
  readonly #state: ConversationState;

  constructor(state: ConversationState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
    this.#responses = new Responses(state.responses, out);
    this.#queue = new InputQueue(state.queuedInput, out);
    this.#lineage = new Lineage(state.lineage);
  }

  /** The decoder holds text that is not in its state, so no checkpoint can be taken. */
  get holdsText(): boolean {
    return !this.#queue.isEmpty || this.#earlyResults !== undefined;
  }

  /** A record that is no part of the conversation, but tells of the session: its queue, cost or title. */
  decodeAside(record: JsonObject): void {
    const out = this.#out;
    decodeSessionNews(record, out);
    if (record.type === "queue-operation") this.#queue.decode(record);
    else if (record.type === "progress") decodeProgress(record, out);
    else if (record.type === "cost-state") this.#checkBudget(asNumber(record.totalCostUSD) ?? 0);
    else if (record.type === "custom-title" || (record.type === "ai-title" && !this.#state.named)) {
      this.#state.named ||= record.type === "custom-title";
      out.report({ kind: "session_info", title: asString(record.customTitle ?? record.aiTitle) });
    }
  }

  /** `arrive` moves the writer to this record. It is called late, so that a response closes at its own last line. */
  decode(record: JsonObject, arrive: () => void): void {
    if (!this.#lineage.add(asString(record.uuid), asString(record.parentUuid))) return;
    const early = this.#earlyResults;
    const isAwaited = early !== undefined && record.uuid === early.parentUuid;
    if (!isAwaited) this.#releaseResults();
    if (record.type === "assistant") this.#assistant(record, arrive);
    else if (record.type === "user") this.#user(record, arrive);
    else if (record.type === "system") this.#system(record, arrive);
    else {
      arrive();
      this.#attachment(asObject(record.attachment));
    }
    if (isAwaited) this.#releaseResults();
  }

  /** A run that spends its budget just stops. Only the cost that the process logs as it exits tells why. */
  #checkBudget(spent: number): void {
    const { budget } = this.#state;
    this.#state.budget = undefined;
    if (budget === undefined || spent < budget) return;
    this.#responses.close();
    if (this.#out.running) this.#out.limitReached("budget", budget);
  }

  #releaseResults(): void {
    const record = this.#earlyResults;
    if (!record) return;
    this.#earlyResults = undefined;
    for (const block of resultsIn(record)) decodeResult(block, record, this.#out);
  }

  /** The log is written a moment after a hook starts. It may lack the last answer, or a call and its result. */
  join(news: HookNews): void {
    const out = this.#out;
    const { open } = this.#state.responses;
    this.#releaseResults();
    if (news.kind === "stop") {
      const isLogged = !out.running || (open !== undefined && open.textLength > 0 && open.toolCallCount === 0);
      this.#responses.close(true);
      if (!isLogged) {
        out.openEntry("ASSISTANT");
        out.assistantText(news.answer);
      }
      out.endRun("completed");
      return;
    }
    const { callId, tool, input, response, error } = news;
    if (!out.openCall(callId)) {
      if (!out.running) out.startRun();
      if (open) open.toolCallCount++;
      out.joinEntry("ASSISTANT");
      decodeCall({ id: callId, name: tool, input }, undefined, out);
    }
    out.joinEntry("TOOL_RESULTS");
    const block = { tool_use_id: callId, content: error ?? printedIn(response), is_error: error !== undefined };
    decodeResult(block, { toolUseResult: response }, out);
  }

  /** Ends the last run if the log shows that it is over. */
  finish(): void {
    this.#releaseResults();
    this.#queue.flush(null);
    this.#responses.close();
    // A second empty response leaves no record: the CLI ends the turn on it.
    if (this.#state.nudged) this.#out.report({ kind: "empty_response" });
    if (this.#state.nudged || this.#state.responses.cutOff) this.#out.endRun("completed");
    this.#state.nudged = this.#state.responses.cutOff = false;
  }

  #assistant(record: JsonObject, arrive: () => void): void {
    const out = this.#out;
    const message = asObject(record.message);
    const id = responseIdOf(record);
    const continues = this.#responses.continues(id);
    if (!continues) this.#queue.flush(asTime(record.timestamp));
    arrive();
    this.#state.nudged = false;
    this.#state.skills.command = undefined;
    if (record.isApiErrorMessage !== true && isSynthetic(record)) {
      out.endRun("abandoned"); // "No response requested.": a resume closes the turn that it found open.
      return;
    }
    const blocks = typeof message.content === "string" ? [{ text: message.content }] : asArray(message.content);
    // The last words of a response can be logged after the record that ends its run.
    if (!out.running && (!continues || hasBlock(blocks, "tool_use"))) out.startRun();
    if (record.isApiErrorMessage === true) {
      this.#responses.fail(record);
      return;
    }
    if (continues) out.joinEntry("ASSISTANT");
    else {
      out.openEntry("ASSISTANT");
      if (this.#lineage.answersOvertakenPrompt()) {
        out.report({ kind: "state_fault", fault: "concurrent_writers" });
      }
    }
    const response = this.#responses.addLine(id, message, record.promptCacheRequested === "off" || undefined);
    for (const item of blocks) {
      const block = asObject(item);
      const text = asString(block.text);
      if (block.type === "tool_use") {
        response.toolCallCount++;
        decodeCall(block, record.cwd, out);
        noteSkillCall(this.#state.skills, block);
      } else if (text && text !== "(no content)" && /\S/.test(text)) {
        response.textLength += Buffer.byteLength(text);
        out.assistantText(text);
      }
    }
  }

  #user(record: JsonObject, arrive: () => void): void {
    const { content } = asObject(record.message);
    const results = resultsIn(record);
    // A result can be logged before the last line of the response that asked for it.
    const words = results.length === 0 ? contentText(content) : undefined;
    if (words !== undefined) {
      const nudges = record.isMeta === true && words.startsWith(EMPTY_RESPONSE_NUDGE);
      const cutsShort = words.startsWith(INTERRUPTED) && this.#state.responses.open?.ending.finishReason === undefined;
      const goesOn = record.isMeta === true && (this.#responses.awaitsContent || this.#responses.awaitsEnd);
      if (nudges || !goesOn) this.#responses.close(nudges || cutsShort);
    }
    arrive();
    if (results.length > 0) this.#out.joinEntry("TOOL_RESULTS");
    const lacksCall = results.some((block) => !this.#out.openCall(asString(block.tool_use_id) ?? ""));
    if (lacksCall && !this.#lineage.has(asString(record.parentUuid) ?? "")) this.#earlyResults = record;
    else for (const block of results) decodeResult(block, record, this.#out);
    if (words !== undefined) this.#userText(words, record);
    else if (record.toolEndsTurn === true) this.#responses.endRun("completed");
  }

  #userText(text: string, record: JsonObject): void {
    const out = this.#out;
    const command = USER_SHELL.exec(text)?.[1];
    this.#queue.loggedAsPrompt(text);
    // Whatever wakes an idle agent starts a branch, as a prompt does. It may follow a rewind.
    if (!out.running) this.#lineage.markPrompt();
    if (text.startsWith(INTERRUPTED)) {
      this.#state.nudged = false;
      out.notice(text, "interrupted");
      out.endRun("cancelled");
    } else if (text.startsWith(NOTIFICATION)) this.#notification(text);
    else if (record.isMeta === true && text.startsWith(EMPTY_RESPONSE_NUDGE)) {
      if (!out.running) out.startRun();
      out.notice(text);
      if (!this.#state.responses.wasEmpty) out.report({ kind: "empty_response" });
      this.#state.responses.wasEmpty = false;
      this.#state.nudged = true;
    } else if (command !== undefined) {
      out.notice(text);
      out.report({ kind: "user_shell", command });
    } else this.#message(text, record);
  }

  #message(text: string, record: JsonObject): void {
    const out = this.#out;
    const image = hasBlock(asObject(record.message).content, "image");
    const typed = typedPart(text, record) ?? (image && record.isMeta !== true ? "" : undefined);
    if (typed === undefined) {
      out.notice(text, isFromAnAgent(text) ? "agent-message" : undefined);
      decodeStopFeedback(text, out);
      decodeShellOutput(text, out);
      if (record.isMeta === true) decodeSkillBody(this.#state.skills, text, record, out);
      this.#responses.commandOutput(text);
      return;
    }
    this.finish();
    this.#lineage.markPrompt();
    out.prompt(typed, image, false, asString(record.promptId) ?? asString(record.uuid));
    noteSlashCommand(this.#state.skills, text);
  }

  #system(record: JsonObject, arrive: () => void): void {
    const { subtype } = record;
    if (subtype === "turn_duration" && this.#responses.endRunAfterContent()) return;
    if (subtype === "api_error" || subtype === "compact_boundary" || subtype === "turn_duration")
      this.#responses.close();
    arrive();
    if (subtype === "api_error") this.#responses.retry(record);
    else if (subtype === "turn_duration") this.#out.endRun("completed");
    else if (subtype === "stop_hook_summary") decodeStopSummary(record, this.#state.stopHooks, this.#out);
    else if (subtype === "local_command") this.#responses.commandOutput(asString(record.content) ?? "");
    else if (subtype === "compact_boundary") {
      this.#out.compaction(asObject(record.compactMetadata).trigger === "manual" ? "manual" : "auto");
    } else if (subtype === undefined || subtype === "informational")
      decodeSystemWords(asString(record.content) ?? "", this.#out);
  }

  #attachment(attachment: JsonObject): void {
    if (attachment.type !== "queued_command") {
      decodePromptParts(attachment, this.#out);
      decodeAttachment(attachment, this.#state.stopHooks, this.#out);
      if (attachment.type === "hook_stopped_continuation") this.#responses.endRun("cancelled");
      else if (attachment.type === "budget_usd") this.#state.budget = asNumber(attachment.total);
      else if (attachment.type === "max_turns_reached") {
        this.#responses.close();
        this.#out.limitReached("turns", asNumber(attachment.maxTurns));
      }
      return;
    }
    const text = contentText(attachment.prompt);
    const typed = typedPart(text, attachment);
    if (!this.#queue.loggedInMidTurn(text)) return;
    if (text.startsWith(NOTIFICATION)) this.#notification(text);
    else if (typed === undefined) this.#out.notice(text, isFromAnAgent(text) ? "agent-message" : undefined);
    else this.#out.userInput(typed, { midTurn: true, hasImage: hasBlock(attachment.prompt, "image") || undefined });
  }

  #notification(text: string): void {
    this.#out.notice(text, "notification");
    endNotifiedJob(text, this.#out.jobs);
  }
}
