import type { JobStatus } from "../../core/event.js";
import { asObject, asString, asTime, type JsonObject, own, toJsonText } from "../../core/json.js";
import { type Recent, recall, remember } from "../../util/recent.js";
import type { EventWriter } from "../kit/event-writer.js";
import { actionOf, verdictOf } from "./tools.js";

const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
const TERMINATION = /^Subagent '[^\n]*\nTermination Reason: (\w+)/;
const CHILD_ENDINGS: Record<string, JobStatus> = { GOAL: "completed", ABORTED: "cancelled", MAX_TURNS: "exhausted" };

/** The last status that was seen of each call. */
export type CallsState = Recent<string, string>;

function start(id: string, call: JsonObject, out: EventWriter): void {
  const name = asString(call.name) ?? "unknown";
  const input = asObject(call.args);
  const { action } = out.toolCall(id, name, call.args, actionOf(name, input));
  if (action.type === "delegate") out.emit({ kind: "job_start", at: out.at, jobId: id, type: "delegate", callId: id });
  if (action.type !== "answer") return;
  const text = asString(asObject(input.result).response ?? input.result) ?? toJsonText(input);
  out.emit({ kind: "assistant_text", at: out.at, text, viaTool: true });
}

function end(id: string, call: JsonObject, out: EventWriter): void {
  const action = out.openCall(id)?.action ?? { type: "other" };
  const verdict = verdictOf(call, action);
  out.moveTo(out.state.seq, out.state.offset, asTime(call.timestamp));
  out.joinEntry("TOOL_RESULTS", "tool");
  out.toolResult(id, verdict);
  if (verdict.outcome === "hook_blocked") out.hookRefusedCall();
  if (action.type !== "delegate") return;
  const childId = asString(call.agentId);
  const reason = TERMINATION.exec(verdict.text)?.[1];
  const unstated = verdict.outcome === "ok" ? "completed" : childId && verdict.isError ? "failed" : "cancelled";
  const status = reason ? (own(CHILD_ENDINGS, reason) ?? "failed") : unstated;
  if (childId) out.emit({ kind: "child_link", at: out.at, childId, callId: id });
  out.emit({ kind: "job_end", at: out.at, jobId: id, status, reason: reason?.toLowerCase() ?? status, childId });
}

/** Emits what is new in a response's calls, which are written again at each change. Gives the calls that just ended. */
export function decodeCalls(messageId: string, calls: JsonObject[], seen: CallsState, out: EventWriter): JsonObject[] {
  const changed = calls.flatMap((call, index) => {
    const id = asString(call.id) ?? `${messageId}.${index}`;
    const [before, status = ""] = [recall(seen, `${messageId} ${id}`), asString(call.status)];
    if (before === status || ENDED.has(before)) return [];
    remember(seen, `${messageId} ${id}`, status);
    if (before === undefined) start(id, call, out);
    if (status === "awaiting_approval")
      out.emit({ kind: "approval", at: out.at, callId: id, tool: asString(call.name) ?? "", state: "requested" });
    return { id, call };
  });
  const ended = changed.filter(({ call }) => ENDED.has(call.status));
  for (const { id, call } of ended) end(id, call, out);
  return ended.map(({ call }) => call);
}
