import { asArray, asObject, asText, isObject, type JsonObject, own, parseJson } from "../../core/json.js";
import { bodyBytes } from "./api-schema.js";

export interface Content {
  /** In bytes. */
  textLength: number;
  toolCallCount: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const objects = (value: unknown): JsonObject[] => asArray(value).map(asObject);
const byteLength = (value: unknown): number => Buffer.byteLength(asText(value));

/** The JSON payloads of a stream of server-sent events. */
function streamEvents(body: string): JsonObject[] {
  return body.split(/\r?\n\r?\n/).flatMap((event) => {
    const data = event.split(/\r?\n/).flatMap((line) => (line.startsWith("data:") ? line.slice(5) : []));
    const payload = parseJson(data.join("\n"));
    return isObject(payload) ? [payload] : [];
  });
}

/** The last event of a stream may have an empty `output`, its items having come one by one. */
function streamedItems(events: JsonObject[]): JsonObject[] | undefined {
  const last = events.findLast(({ type }) => type === "response.completed" || type === "response.incomplete");
  const output = objects(asObject(last?.response).output);
  const items = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => asObject(item));
  return output.length > 0 ? output : last || items.length > 0 ? items : undefined;
}

function responsesContent(body: string): Content | undefined {
  const whole = parseJson(body);
  const items = isObject(whole) ? objects(whole.output) : streamedItems(streamEvents(body));
  if (!items) return undefined;
  const parts = items.filter((item) => item.type === "message").flatMap((item) => objects(item.content));
  return {
    textLength: sum(parts.map((part) => byteLength(part.text))),
    toolCallCount: items.filter((item) => item.type === "function_call").length,
  };
}

function chatContent(body: string): Content | undefined {
  const whole = parseJson(body);
  const chunks = isObject(whole) ? [whole] : streamEvents(body);
  const choices = chunks.flatMap((chunk) => objects(chunk.choices).slice(0, 1));
  if (choices.length === 0) return undefined;
  const messages = choices.map((choice) => asObject(choice.message ?? choice.delta));
  // A streamed call comes in pieces that share an index.
  const calls = messages.flatMap((message) => objects(message.tool_calls));
  return {
    textLength: sum(messages.map((message) => byteLength(message.content))),
    toolCallCount: isObject(whole) ? calls.length : new Set(calls.map((call) => call.index ?? 0)).size,
  };
}

const BY_FAMILY: Record<string, (body: string) => Content | undefined> = {
  openai_public: responsesContent,
  openai_codex: responsesContent,
  openai_chat_completions: chatContent,
  openai_compatible_chat_completions: chatContent,
};

/** What an attempt's stored response holds. Undefined if the body was withheld or its protocol is unknown. */
export function storedContent(attempt: JsonObject): Content | undefined {
  const extract = own(BY_FAMILY, asText(asObject(attempt.request).endpoint_family));
  const body = extract && bodyBytes(asObject(asObject(attempt.response).body));
  return body?.length ? extract?.(body.toString()) : undefined;
}
