import type { Billing, ProviderError, Tokens } from "../../core/event.js";
import { asArray, asCount, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { addTokens, allTokens, noTokens } from "../../core/tokens.js";
import { tag } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import type { StoredMessage } from "./stored.js";
import { actionOf, nestedAction, resultOf } from "./tools.js";

const CLASS_BY_NAME = new Map<unknown, ProviderError["class"]>([
  ["ProviderAuthError", "auth"],
  ["ContextOverflowError", "context_overflow"],
  ["MessageOutputLengthError", "output_limit"],
  ["ContentFilterError", "bad_request"],
  ["provider.auth", "auth"],
  ["provider.quota", "quota"],
  ["provider.free-limit", "quota"],
  ["provider.chatgpt-limit", "quota"],
  ["provider.content-filter", "bad_request"],
  ["provider.transport", "network"],
  ["provider.timeout", "network"],
]);
const ABORTED = new Set<unknown>(["MessageAbortedError", "aborted"]);

interface Circumstances {
  /** Nobody is there to approve a call. */
  unattended?: boolean;
  /** The turn continues, whatever the response ended with. */
  goesOn?: boolean;
  /** The session stops here in mid-turn, so a call that was lost with its server stays open. */
  breaksOff?: boolean;
}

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
export function billingOf({ data, parts }: StoredMessage): Billing {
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

export function failRun(error: JsonObject, source: { model?: string; provider?: string }, out: EventWriter): void {
  out.failRun(asString(asObject(error.data).message) ?? "", { ...source, error: errorOf(error) });
}

const moveOn = (out: EventWriter, time: unknown): void => out.moveTo(out.state.seq, 0, asNumber(time) ?? null);

function startCall(part: JsonObject, out: EventWriter): void {
  const [id = "", tool = "unknown"] = [part.callID, part.tool].map(asString);
  const { input, metadata, time } = asObject(part.state);
  moveOn(out, asObject(time).start);
  const { action } = out.toolCall(id, tool, input, actionOf(tool, asObject(input)));
  const childId = asString(asObject(metadata).sessionId ?? asObject(metadata).sessionID);
  if (action.type === "delegate" && childId) {
    const job = out.jobs.start(id, { id });
    out.jobs.linkChild(job, childId, id);
    out.jobs.alias(job, childId);
  }
}

/** A read brings along the instruction files of its folder. */
export function decodeLoadedFiles(text: string, out: EventWriter): void {
  for (const file of `\n${text}`.split("\nInstructions from: ").slice(1)) {
    const [path = "", ...lines] = file.split("\n");
    out.instructions("file", path, lines.join("\n").trim());
  }
}

const closingReminder = (output: string): string =>
  tag(output.slice(output.lastIndexOf("<system-reminder>")), "system-reminder") ?? "";

/** The calls that a script made. Only the script's own output is kept. */
function decodeNestedCalls(cellId: string, calls: unknown, text: string, out: EventWriter): void {
  for (const [index, { tool, input, status }] of asArray(calls).map(asObject).entries()) {
    const name = asString(tool) ?? "unknown";
    const { id, action } = out.toolCall(`${cellId}.${index}`, name, input, nestedAction(name), { nested: true });
    out.toolResult(id, resultOf(name, { status, output: text }, action, false));
  }
}

/** Says whether the call was refused in a way that stops the run. */
function endCall(part: JsonObject, { unattended = false, breaksOff }: Circumstances, out: EventWriter): boolean {
  const state = asObject(part.state);
  const call = out.openCall(asString(part.callID) ?? "");
  if (!call || (state.status !== "completed" && state.status !== "error")) return false;
  const result = resultOf(call.name, state, call.action, unattended);
  if (breaksOff && result.outcome === "unknown") return false;
  moveOn(out, asObject(state.time).end);
  out.joinEntry("TOOL_RESULTS");
  const { toolCalls, shellID, loaded } = asObject(state.metadata);
  if (call.action.type === "cell") decodeNestedCalls(call.id, toolCalls, result.text, out);
  out.toolResult(call.id, result);
  if (result.outcome === "running" && typeof shellID === "string") out.jobs.start(shellID, call);
  if (result.outcome !== "running")
    out.jobs.end(
      out.jobs.find(call.id),
      result.outcome === "ok" ? "completed" : result.isError ? "failed" : "cancelled",
    );
  if (call.name === "skill" && result.outcome === "ok")
    out.instructions("skill", asString(asObject(state.input).name ?? asObject(state.input).id) ?? "", result.text);
  else if (asArray(loaded).length > 0) decodeLoadedFiles(closingReminder(result.text), out);
  return state.status === "error" && /^(?:Error: )?The user (?:rejected|dismissed|declined)/.test(result.text);
}

/** An assistant message: one model call, and the tools that it ran. */
export function decodeResponse(message: StoredMessage, circumstances: Circumstances, out: EventWriter): void {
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
  const refused = calls.map((call) => endCall(call, circumstances, out)).includes(true);
  moveOn(out, asObject(data.time).completed);
  const { goesOn, breaksOff } = circumstances;
  const aborted = ABORTED.has(error.name);
  if (refused || (aborted && !goesOn && !breaksOff)) out.endRun("cancelled");
  else if (goesOn || aborted) {
    if (error.name && !aborted) out.attempt({ final: false, model, provider, error: errorOf(error) });
  } else if (error.name) failRun(error, { model, provider }, out);
  else if (!isSummary && finish && finish !== "tool-calls" && calls.length === 0) out.endRun("completed");
}
