import type { Billing, ProviderError, Tokens } from "../../core/event.js";
import { asCount, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { addTokens, allTokens, noTokens } from "../../core/tokens.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import type { StoredMessage } from "./stored.js";
import { actionOf, verdictOf } from "./tools.js";

const CLASS_BY_NAME = new Map<unknown, ProviderError["class"]>([
  ["ProviderAuthError", "auth"],
  ["ContextOverflowError", "context_overflow"],
  ["MessageOutputLengthError", "output_limit"],
  ["ContentFilterError", "bad_request"],
]);

/** `output` leaves out `reasoning` in some versions. `total` tells which. */
function tokensOf(value: unknown): Tokens {
  const { input, output, reasoning, total, cache } = asObject(value);
  const { read, write } = asObject(cache);
  const tokens = {
    input: asCount(input),
    output: asCount(output),
    cache_read: asCount(read),
    cache_write: asCount(write),
  };
  if (total !== undefined && allTokens(tokens) !== total) tokens.output += asCount(reasoning);
  return tokens;
}

/** There is no usage in the zeros of a step that did not finish. A message with several steps keeps only the last one's. */
function billingOf({ data, parts }: StoredMessage): Billing {
  const finished = parts.filter(({ type }) => type === "step-finish");
  const steps = finished.length > 1 ? finished : [data];
  const usage = steps.map(({ tokens }) => tokensOf(tokens)).reduce(addTokens, noTokens());
  if (allTokens(usage) === 0) return {};
  return {
    usage,
    isSum: steps.length > 1,
    cacheUnrecorded: steps.every(({ tokens }) => asNumber(asObject(asObject(tokens).cache).read) === undefined),
    recordedUsd: steps.reduce((sum, { cost }) => sum + (asNumber(cost) ?? 0), 0),
  };
}

function errorOf({ name, data }: JsonObject): ProviderError {
  const { message, responseBody, statusCode } = asObject(data);
  const error = classifyProviderError([message, responseBody].map(asString).join("\n"), asNumber(statusCode));
  return { ...error, class: CLASS_BY_NAME.get(name) ?? error.class };
}

const moveOn = (out: EventWriter, time: unknown): void => out.moveTo(out.state.seq, 0, asNumber(time) ?? null);

function startCall(part: JsonObject, out: EventWriter): void {
  const [id = "", tool = "unknown"] = [part.callID, part.tool].map(asString);
  const { input, metadata, time } = asObject(part.state);
  moveOn(out, asObject(time).start);
  const { action } = out.toolCall(id, tool, input, actionOf(tool, asObject(input)));
  const childId = asString(asObject(metadata).sessionId);
  if (action.type !== "delegate" || !childId) return;
  out.emit({ kind: "job_start", at: out.at, jobId: id, type: "delegate", callId: id });
  out.emit({ kind: "child_link", at: out.at, childId, callId: id });
}

/** Says whether the call was refused in a way that stops the run. */
function endCall(part: JsonObject, unattended: boolean, out: EventWriter): boolean {
  const state = asObject(part.state);
  const call = out.openCall(asString(part.callID) ?? "");
  if (!call || (state.status !== "completed" && state.status !== "error")) return false;
  const verdict = verdictOf(call.name, state, call.action, unattended);
  moveOn(out, asObject(state.time).end);
  out.joinEntry("TOOL_RESULTS", "tool");
  out.toolResult(call.id, verdict);
  const childId = asString(asObject(state.metadata).sessionId);
  if (call.action.type === "delegate" && childId && verdict.outcome !== "running") {
    const status = verdict.outcome === "ok" ? "completed" : verdict.isError ? "failed" : "cancelled";
    out.emit({ kind: "job_end", at: out.at, jobId: call.id, status, reason: status, childId });
  }
  return state.status === "error" && /^(?:Error: )?The user (?:rejected|dismissed)/.test(verdict.text);
}

/** An assistant message: one model call, and the tools that it ran. */
export function decodeResponse(message: StoredMessage, unattended: boolean, out: EventWriter): void {
  const { id, data, parts } = message;
  const [model, provider, finish] = [data.modelID, data.providerID, data.finish].map(asString);
  const error = asObject(data.error);
  const isSummary = data.summary === true;
  const billing = billingOf(message);
  const calls = parts.filter(({ type }) => type === "tool");
  const texts = parts.flatMap(({ type, text }) => (type === "text" && !isSummary && asString(text)?.trim()) || []);
  for (const retry of parts.filter(({ type }) => type === "retry"))
    out.attempt({ final: false, model, provider, error: errorOf(asObject(retry.error)) });
  if (!isSummary && !out.running) out.startRun();
  if (!isSummary && (finish || texts.length + calls.length > 0)) out.openEntry("ASSISTANT", "assistant");
  if (billing.usage || (finish && !error.name)) {
    const sizes = { textLength: Buffer.byteLength(texts.join("")), toolCallCount: calls.length };
    const ending = isSummary ? { sideWork: true } : { finishReason: finish, cutOff: finish === "length", ...sizes };
    out.attempt({ id, final: true, model, provider, ...billing, ...ending });
  }
  for (const text of texts) out.assistantText(text);
  for (const call of calls) startCall(call, out);
  const refused = calls.map((call) => endCall(call, unattended, out)).includes(true);
  moveOn(out, asObject(data.time).completed);
  if (error.name === "MessageAbortedError" || refused) out.endRun("cancelled");
  else if (error.name)
    out.failRun(asString(asObject(error.data).message) ?? "", { model, provider, error: errorOf(error) });
  else if (!isSummary && finish && finish !== "tool-calls" && calls.length === 0) out.endRun("completed");
}
