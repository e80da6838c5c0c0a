import type { JobStatus } from "../../core/event.js";
import { asObject, asString, asTime, type JsonObject, own, toJsonText } from "../../core/json.js";
import { type Recent, recall, remember } from "../../util/recent.js";
import { namedBlocks, tag } from "../kit/content.js";
import type { CallResult, EventWriter } from "../kit/event-writer.js";
import type { Jobs } from "../kit/jobs.js";
import { actionOf, resultOf } from "./tools.js";

const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
const TERMINATION = /^Subagent '[^\n]*\nTermination Reason: (\w+)/;
const EXITED_PROCESS = /^- \[PID (\d+)\] EXITED: .{0,2000}` \(Exit Code: (-?\d{1,10})\)$/gm;
const CHILD_ENDINGS: Record<string, JobStatus> = { GOAL: "completed", ABORTED: "cancelled", MAX_TURNS: "exhausted" };

/** The last status that was seen of each call. */
export type CallsState = Recent<string, string>;

function start(id: string, call: JsonObject, out: EventWriter): void {
  const name = asString(call.name) ?? "unknown";
  const input = asObject(call.args);
  const { action } = out.toolCall(id, name, call.args, actionOf(name, input));
  if (action.type === "delegate") out.jobs.start(id, { id });
  if (action.type !== "answer") return;
  const text = asString(asObject(input.result).response ?? input.result) ?? toJsonText(input);
  out.report({ kind: "assistant_text", text, viaTool: true });
}

/** The GEMINI.md files that a text of the CLI's own holds. */
export function decodeContextFiles(text: string, out: EventWriter): void {
  for (const [path, body] of namedBlocks(text, "--- Context from: ", " ---\n", "--- End of Context from: "))
    out.instructions("file", path, body);
}

function endDelegate(id: string, childId: string | undefined, result: CallResult, jobs: Jobs): void {
  const reason = TERMINATION.exec(result.text)?.[1];
  const unstated = result.outcome === "ok" ? "completed" : childId && result.isError ? "failed" : "cancelled";
  jobs.linkChild(jobs.find(id), childId, id);
  jobs.end(
    jobs.find(id),
    reason ? (own(CHILD_ENDINGS, reason) ?? "failed") : unstated,
    undefined,
    reason?.toLowerCase(),
  );
}

function end(id: string, call: JsonObject, out: EventWriter): void {
  const action = out.openCall(id)?.action ?? { type: "other" };
  const result = resultOf(call, action);
  const { text, outcome } = result;
  const input = asObject(call.args);
  out.moveTo(out.state.seq, out.state.offset, asTime(call.timestamp));
  out.joinEntry("TOOL_RESULTS");
  out.toolResult(id, { ...result, ofJob: action.type === "wait" ? out.jobs.find(input.pid)?.jobId : undefined });
  if (outcome === "hook_blocked") out.hookRefusedCall();
  if (action.type === "delegate") endDelegate(id, asString(call.agentId), result, out.jobs);
  else if (outcome === "running") out.jobs.start(/PID: (\d+)/.exec(text)?.[1] ?? id, { id, action });
  else if (call.name === "activate_skill")
    out.instructions("skill", asString(input.name) ?? "", tag(text, "instructions")?.trim());
  else if (call.name === "list_background_processes") {
    for (const [, pid, code] of text.matchAll(EXITED_PROCESS))
      out.jobs.end(out.jobs.find(pid), "completed", Number(code));
  } else if (action.type !== "shell" && text.endsWith("--- End Project Context ---"))
    decodeContextFiles(text.slice(text.lastIndexOf("--- Newly Discovered Project Context ---")), out);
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
      out.report({ kind: "approval", callId: id, tool: asString(call.name) ?? "", state: "requested" });
    return { id, call };
  });
  const ended = changed.filter(({ call }) => ENDED.has(call.status));
  for (const { id, call } of ended) end(id, call, out);
  return ended.map(({ call }) => call);
}
