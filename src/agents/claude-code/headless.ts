import type { Topic } from "../../core/coverage.js";
import { asArray, asNumber, asObject, asString, asTime, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { addTo } from "../../util/tally.js";
import type { EventWriter } from "../kit/event-writer.js";
import type { HeadlessFormat } from "../kit/headless.js";
import type { DecoderContext } from "../kit/log-reader.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { outputOf } from "../kit/runs.js";
import { costsOf } from "./costs.js";
import { ConversationDecoder, newConversationState } from "./decoder.js";
import { CONVERSATION_TYPES, MARKS } from "./headless-marks.js";
import { loneUsage, type SettledUsage, settleUsage } from "./headless-usage.js";
import { CHILD_PREFIX } from "./store.js";
import { actionOf } from "./tools.js";

const BOOKKEEPING = /^(?:stream_event|rate_limit_event|tool_progress|tool_use_summary|auth_status|prompt_suggestion)$/;
const LIMITS = new Map<unknown, "turns" | "budget">([
  ["error_max_turns", "turns"],
  ["error_max_budget_usd", "budget"],
]);

/** A message as the session's log would have it. */
function asLogged(record: JsonObject, { byResponse }: SettledUsage, denied: ReadonlySet<unknown>): JsonObject {
  const message = asObject(record.message);
  const tokens = byResponse.get(asString(message.id) ?? "");
  const usage = tokens && {
    ...asObject(message.usage),
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    ...(tokens.cache_read + tokens.cache_write > 0 && {
      cache_read_input_tokens: tokens.cache_read,
      cache_creation_input_tokens: tokens.cache_write,
    }),
  };
  const isDenied = asArray(message.content).some((block) => denied.has(asObject(block).tool_use_id));
  return {
    ...record,
    message: { ...message, usage },
    toolUseResult: record.tool_use_result,
    toolDenialKind: isDenied ? "denied" : undefined,
    // The prompt is not printed, so the user's words are the CLI's, but for the task that opens a subagent.
    isMeta: record.isSynthetic === true || !(record.parent_tool_use_id || record.isReplay),
    isApiErrorMessage: record.is_api_error_message === true || typeof record.error === "string",
    apiErrorStatus: record.api_error_status,
  };
}

function decodeInit(record: JsonObject, out: EventWriter): void {
  const [workspace, version, model] = [record.cwd, record.claude_code_version, record.model].map(asString);
  out.report({ kind: "session_info", workspace, version, model });
  for (const { name, status } of asArray(record.mcp_servers).map(asObject)) {
    if (status === "failed") out.report({ kind: "mcp_server", server: asString(name) ?? "unknown", state: "failed" });
  }
}

function decodeHook(record: JsonObject, out: EventWriter): void {
  const exitCode = asNumber(record.exit_code);
  const outcome = exitCode === 2 ? "blocked" : record.outcome === "error" ? "failed" : "ok";
  const [event = "unknown", name = "hook"] = [record.hook_event, record.hook_name].map(asString);
  out.report({ kind: "hook", event, name, outcome, exitCode });
}

/** A `system` record as the log would have it, if the log has one like it. */
function systemAsLogged(record: JsonObject): JsonObject | undefined {
  const { type, subtype, error, error_status, tool_use_id, status, summary } = record;
  if (subtype === "api_retry") return { type, subtype: "api_error", error: { message: error, status: error_status } };
  if (subtype === "compact_boundary") return { type, subtype, compactMetadata: record.compact_metadata };
  if (subtype !== "task_notification") return undefined;
  const fields = Object.entries({ "tool-use-id": tool_use_id, status, summary });
  const tags = fields.map(([name, value]) => `<${name}>${asString(value) ?? ""}</${name}>`).join("");
  return { type: "user", message: { content: `<task-notification>${tags}</task-notification>` } };
}

/** `--output-format json` prints the result alone: the totals, the refused calls and the last words. */
function decodeLoneResult(result: JsonObject, out: EventWriter): void {
  for (const { tool_name, tool_use_id, tool_input } of asArray(result.permission_denials).map(asObject)) {
    const [id = "", name = "unknown"] = [tool_use_id, tool_name].map(asString);
    out.openEntry("ASSISTANT");
    out.toolCall(id, name, tool_input, actionOf(name, asObject(tool_input), {}));
    out.openEntry("TOOL_RESULTS");
    out.toolResult(id, { text: "", isError: true, outcome: "denied" });
  }
  const text = asString(result.result);
  if (text && result.is_error !== true) {
    out.openEntry("ASSISTANT");
    out.assistantText(text);
  }
  for (const { model, usage } of loneUsage(result))
    out.attempt({ final: true, provider: "anthropic", model, usage, isSum: true, sideWork: true });
}

/** `subtype` is `success` even after a provider error, so `is_error` decides. */
function decodeEnding(result: JsonObject, out: EventWriter): void {
  const limit = LIMITS.get(result.subtype);
  const words = [result.result, ...asArray(result.errors)].flatMap((part) => asString(part) ?? []).join("\n");
  const failed = result.is_error === true || result.subtype !== "success";
  if (limit) out.limitReached(limit, asNumber(/\d+(?:\.\d+)?/.exec(words)?.[0]));
  else if (failed && out.running) {
    const reason = asString(result.terminal_reason) ?? "";
    const error = classifyProviderError(`${words}\n${reason}`, asNumber(result.api_error_status));
    if (reason.startsWith("aborted")) out.endRun("cancelled");
    else out.failRun(words, { provider: "anthropic", error });
  }
  out.endRun("completed", asNumber(result.duration_ms));
}

function read({ session, out, coverage }: DecoderContext): Topic[] {
  const usage = settleUsage(session);
  const conversation = new ConversationDecoder(newConversationState(), out);
  const denied = new Set<unknown>();
  const isChild = session.stream !== undefined;
  let [hasMessages, inTurn] = [false, false];
  for (const { record, line, offset } of outputOf(session, MARKS, coverage)) {
    if (!record) continue;
    const { type, subtype } = record;
    const arrive = (): void => out.moveTo(line, offset, asTime(record.timestamp ?? record.written_at));
    if (subtype === "permission_denied") denied.add(record.tool_use_id);
    if (!CONVERSATION_TYPES.has(type)) {
      // Other programs print JSON into the same file. Every record of Claude Code names its session.
      if (record.session_id !== undefined && !BOOKKEEPING.test(asString(type) ?? ""))
        addTo(coverage.unknownKinds, asString(type) ?? "(no type)");
      continue;
    }
    if (asString(record.parent_tool_use_id) !== session.stream) {
      // A subagent's last words are not printed, so its end shows only here.
      if (isChild && subtype === "task_notification" && record.tool_use_id === session.stream) {
        conversation.finish();
        out.endRun(record.status === "failed" ? "failed" : "completed");
      }
      continue;
    }
    if (!(isChild || inTurn) && (type !== "system" || subtype === "init")) {
      arrive();
      out.startRun();
      out.userInput("");
      inTurn = true;
    }
    if (type === "result") {
      conversation.finish();
      arrive();
      if (!hasMessages) decodeLoneResult(record, out);
      out.report({ kind: "session_info", costs: costsOf(record) });
      decodeEnding(record, out);
      inTurn = false;
    } else if (type !== "system") {
      hasMessages = true;
      conversation.decode(asLogged(record, usage, denied), arrive);
    } else if (subtype === "init") decodeInit(record, out);
    else if (subtype === "hook_response") decodeHook(record, out);
    else {
      const logged = systemAsLogged(record);
      // The end of a call that is still open is told again by its result.
      if (logged && !out.openCall(asString(record.tool_use_id) ?? "")) conversation.decode(logged, arrive);
    }
  }
  conversation.finish();
  const gaps: Topic[] = hasMessages || inTurn ? [] : ["tool_calls", "cache", "retries", "jobs", "steering"];
  if (!usage.complete) gaps.push("tokens");
  return out.state.time === null ? [...gaps, "timestamps"] : gaps;
}

function children(parent: Session): Session[] {
  const ownCalls = new Set<unknown>();
  const found = new Map<string, Session>();
  for (const { record } of outputOf(parent, MARKS)) {
    const stream = asString(record?.parent_tool_use_id);
    if (stream === parent.stream) {
      for (const block of asArray(asObject(record?.message).content)) ownCalls.add(asObject(block).id);
    } else if (stream && ownCalls.has(stream) && !found.has(stream)) {
      const id = CHILD_PREFIX + (asString(record?.agent_id) ?? stream);
      found.set(stream, { ...parent, id, parentId: parent.id, stream });
    }
  }
  return [...found.values()];
}

/** The output of `claude -p`: `stream-json`, `json`, or the array that the GitHub action saves. */
export const headless: HeadlessFormat = {
  records: [
    "tokens",
    "cache",
    "timestamps",
    "provider_errors",
    "turn_ends",
    "steering",
    "jobs",
    "retries",
    "tool_calls",
  ],
  usageComes: "after-content",
  marks: MARKS,
  read,
  children,
};
