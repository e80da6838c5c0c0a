import type { Billing, ProviderError, Tokens } from "../../core/event.js";
import { asArray, asCount, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { addTokens, allTokens, noTokens } from "../../core/tokens.js";
import { tag } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import type { StoredMessage } from "./stored.js";
import { actionOf, resultOf } from "./tools.js";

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
  if (action.type === "delegate" && childId) out.jobs.linkChild(out.jobs.start(id, { id }), childId, id);
}

/** A read brings along the instruction files of its folder, in a reminder that closes its output. */
function decodeLoadedFiles(output: string, out: EventWriter): void {
  const reminder = tag(output.slice(output.lastIndexOf("<system-reminder>")), "system-reminder") ?? "";
  for (const file of reminder.split("\nInstructions from: ").slice(1)) {
    const [path = "", ...lines] = file.split("\n");
    out.instructions("file", path, lines.join("\n").trim());
  }
}

/** Says whether the call was refused in a way that stops the run. */
function endCall(part: JsonObject, unattended: boolean, out: EventWriter): boolean {
  const state = asObject(part.state);
  const call = out.openCall(asString(part.callID) ?? "");
  if (!call || (state.status !== "completed" && state.status !== "error")) return false;
  const result = resultOf(call.name, state, call.action, unattended);
  moveOn(out, asObject(state.time).end);
  out.joinEntry("TOOL_RESULTS");
  out.toolResult(call.id, result);
  if (result.outcome !== "running")
    out.jobs.end(
      out.jobs.find(call.id),
      result.outcome === "ok" ? "completed" : result.isError ? "failed" : "cancelled",
    );
  if (call.name === "skill" && result.outcome === "ok")
    out.instructions("skill", asString(asObject(state.input).name) ?? "", result.text);
  else if (asArray(asObject(state.metadata).loaded).length > 0) decodeLoadedFiles(result.text, out);
  return state.status === "error" && /^(?:Error: )?The user (?:rejected|dismissed)/.test(result.text);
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
  if (!isSummary && (finish || texts.length + calls.length > 0)) out.openEntry("ASSISTANT");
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
