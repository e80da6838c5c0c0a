import { asCount, asNumber, asObject, asTime, isObject, type JsonObject, own, parseJson } from "../../core/json.js";
import { rowOfWord } from "../../util/words.js";
import { type Archive, type Call, type Message, type Result, refuse } from "./archive.js";
import { holdsResults, type Rounds, roundsOf } from "./rounds.js";

const ROLES = rowOfWord({
  user: "USER_INPUT STEERING ENVIRONMENT NOTES_CONTEXT CHECKPOINT SUMMARY",
  assistant: "ASSISTANT",
  tool: "TOOL TOOL_RESULTS",
  system: "SYSTEM MODEL_SWITCH TURN_FAILURE HOOK_COMPLETED",
});
/** These were never conversation. The first would also need ids that the archive drops. */
const LEFT_OUT = ["ATTENTION_RESOLUTION", "TURN_COMPLETION", "TURN_REOPEN", "COMMUNICATE", "NOTICE"];
/** For these kinds, the archive adds the entry's detail to its text, as a last line of JSON. */
const DETAIL_KEYS: Record<string, string> = { TURN_FAILURE: "error", HOOK_COMPLETED: "hook" };

export const lacksBody = ({ content, content_length }: Result): boolean => content === "" && content_length > 0;
export const textParts = (text: string): JsonObject[] => (text.trim() ? [{ kind: "text", text: text.trim() }] : []);

function callPart({ tool_use_id: id, tool_name: name, input_json }: Call): JsonObject {
  return { kind: "tool_call", tool_call: { id, name, arguments: parseJson(input_json || "{}") } };
}

function resultPart(result: Result & { name: string }): JsonObject {
  const is_error = result.status === "error";
  const kept = is_error ? result.content.replace(/^\[tool error\] /, "") : result.content;
  const content = lacksBody(result)
    ? `[The archive did not keep this output of ${result.content_length} bytes. Run the call again if it matters.]`
    : kept;
  return {
    kind: "tool_result",
    tool_result: { tool_call_id: result.tool_use_id, name: result.name, content, is_error },
  };
}

function usageOf({ token_usage }: Message): JsonObject {
  const usage = asObject(parseJson(token_usage));
  const byLifetime = isObject(usage.cache_creation) ? usage.cache_creation : undefined;
  const counts = {
    input_tokens: asCount(usage.input_tokens),
    output_tokens: asCount(usage.output_tokens),
    cache_read_tokens: asNumber(usage.cache_read_input_tokens),
    cache_write_tokens: asNumber(byLifetime ? byLifetime.ephemeral_5m_input_tokens : usage.cache_creation_input_tokens),
    cache_write_1h_tokens: asNumber(byLifetime?.ephemeral_1h_input_tokens),
  };
  const total_tokens = Object.values(counts).reduce((sum: number, count) => sum + (count ?? 0), 0);
  return { ...counts, total_tokens, reasoning_tokens: asNumber(usage.reasoning_tokens) };
}

/** A message's words, without what the archive added to them. */
function wordsOf(
  { content, source_subtype: kind }: Message,
  calls: readonly Call[],
): { text: string; more?: JsonObject } {
  if (content === calls.map(({ tool_name }) => `[Tool: ${tool_name}]`).join("\n\n")) return { text: "" };
  const [key, start] = [own(DETAIL_KEYS, kind), content.lastIndexOf("\n{") + 1];
  const detail = key && parseJson(content.slice(start));
  if (!key || !isObject(detail)) return { text: content };
  const text =
    content.slice(0, start).trim() || String(detail.message ?? `${detail.event} hook exit ${detail.exit_code}`);
  return { text, more: { [key]: detail } };
}

function turnOf(path: string, message: Message, rounds: Rounds, mutationIds: ReadonlyMap<string, string>): JsonObject {
  const { source_subtype: kind, timestamp, ordinal, source_uuid, prompt_source } = message;
  const role = ROLES.get(kind) ?? refuse(path, `message ${ordinal} is of the unknown kind "${kind}"`);
  const [calls, results] = [rounds.callsOf.get(message) ?? [], rounds.resultsOf.get(message) ?? []];
  if (asTime(timestamp) === null) refuse(path, `message ${ordinal} has no time`);
  if (holdsResults(message) && results.length === 0) refuse(path, `the results of message ${ordinal} are missing`);
  const { text, more } = wordsOf(message, calls);
  const isFromClient = kind === "USER_INPUT" || kind === "TURN_FAILURE" || prompt_source === "user";
  return {
    kind,
    message: { role, content: [...textParts(text), ...results.map(resultPart), ...calls.map(callPart)] },
    timestamp,
    stable_turn_id: source_uuid || undefined,
    steering_source: prompt_source || undefined,
    client_mutation_id: isFromClient ? mutationIds.get(source_uuid) : undefined,
    ...(role === "assistant" && {
      response_model: message.model || undefined,
      response_provider: message.provider_id || undefined,
      usage: usageOf(message),
    }),
    ...more,
  };
}

/** The turns of a transcript. `mutationIds` gives, by a turn's stable id, the client's request that made it. */
export function turnsOf(archive: Archive, mutationIds: ReadonlyMap<string, string>): JsonObject[] {
  const rounds = roundsOf(archive);
  return archive.messages.flatMap((message): JsonObject[] => {
    const { source_type: type, source_subtype: kind, ordinal } = message;
    if (type !== "header" && type !== "entry")
      refuse(archive.path, `message ${ordinal} is of the unknown type "${type}"`);
    return type === "header" || LEFT_OUT.includes(kind) ? [] : [turnOf(archive.path, message, rounds, mutationIds)];
  });
}
