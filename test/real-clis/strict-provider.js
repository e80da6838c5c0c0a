import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

const blocksOf = (message) =>
  typeof message?.content === "string" ? [{ type: "text", text: message.content }] : (message?.content ?? []);
const idsOf = (items, type, key) => items.filter((item) => item.type?.endsWith(type)).map((item) => item[key]);

function faultInMessages({ messages }) {
  for (const [index, message] of messages.entries()) {
    const blocks = blocksOf(message);
    const earlierCalls = idsOf(blocksOf(messages[index - 1]), "tool_use", "id");
    const results = idsOf(blocks, "tool_result", "tool_use_id");
    if (earlierCalls.some((id) => !results.includes(id)))
      return "`tool_use` ids were found without `tool_result` blocks";
    if (results.some((id) => !earlierCalls.includes(id)))
      return "unexpected `tool_use_id` found in `tool_result` blocks";
    if (blocks.some((block) => block.type === "text" && block.text === ""))
      return "text content blocks must be non-empty";
    if (blocks.some((block) => block.source?.data?.length > 5 * 2 ** 20)) return "image exceeds 5 MB maximum";
    if (blocks.some((block) => block.type === "thinking" && !block.signature))
      return "each thinking block must contain thinking";
  }
}

function faultInItems({ input }) {
  const [calls, outputs] = [idsOf(input, "_call", "call_id"), idsOf(input, "_call_output", "call_id")];
  if (calls.some((id) => !outputs.includes(id))) return "No tool output found for function call";
  if (outputs.some((id) => !calls.includes(id))) return "No tool call found for function call output";
  if (input.some((item) => item.encrypted_content === "damaged")) return "invalid_encrypted_content";
}

function messageEvents(id, model, call, answer) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: answer },
      ];
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responseEvents(id, call, answer) {
  const item = call
    ? {
        type: "function_call",
        call_id: `call_${id}`,
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.input),
      }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: answer }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } } },
  ];
}

const geminiEvent = (text, call) => ({
  candidates: [
    {
      content: { role: "model", parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text }] },
      finishReason: "STOP",
    },
  ],
  usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1 },
});

/**
 * A model on loopback that speaks the Messages and the Responses API, and rejects a malformed history. It answers
 * Gemini CLI too, whatever its history. With a `refusal`, it rejects every request as unauthorised.
 * It makes each of `calls` in turn, and then gives its `answer`. Each response takes `latencyMs`.
 */
export async function startStrictProvider(calls = [], { answer = "ACCEPTED", latencyMs = 0, refusal } = {}) {
  const pending = [...calls];
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const raw = await text(request);
    const body = JSON.parse(raw || "{}");
    if (!body.messages && !body.input && !body.contents) return response.writeHead(404).end();
    const fault = refusal ?? (body.messages ? faultInMessages(body) : body.input && faultInItems(body));
    const id = `msg_${requests.push({ raw, fault })}`;
    if (fault) {
      response.writeHead(refusal ? 401 : 400, { "content-type": "application/json" });
      return response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message: fault } }));
    }
    const call = body.tools?.length > 0 ? pending.shift() : undefined;
    const events = body.messages ? messageEvents(id, body.model, call, answer) : responseEvents(id, call, answer);
    await sleep(latencyMs);
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (body.contents) return response.end(`data: ${JSON.stringify(geminiEvent(answer, call))}\n\n`);
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
