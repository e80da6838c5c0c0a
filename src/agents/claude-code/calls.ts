import type { Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asObject, asString, asTime, type JsonObject } from "../../core/json.js";
import { contentText, tag } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { followJobs, jobShownBy, noteProgress, quietMsOf, showsChildFailed } from "./jobs.js";
import { decodeBlockedCall } from "./surroundings.js";
import { actionOf, answersIn, changesIn, failureOf, printedIn, wasCut } from "./tools.js";

/** A `tool_use` block. `cwd` is its record's, which follows the shell from folder to folder. */
export function decodeCall({ id, name, input }: JsonObject, cwd: unknown, out: EventWriter): void {
  const tool = asString(name) ?? "unknown";
  const call = out.toolCall(asString(id) ?? "", tool, input, actionOf(tool, asObject(input), { cwd }));
  if (call.action.type === "delegate") out.jobs.start(call.id, call);
}

/** Whether a `progress` record is a command's first, or is about an MCP call. */
export function mayShowStart({ toolUseID, parentToolUseID }: JsonObject, out: EventWriter): boolean {
  return toolUseID === "bash-progress-0" || out.openCall(asString(parentToolUseID) ?? "")?.action.type === "mcp";
}

/** A `progress` record: a sign of a delegate's life, or of when a command or an MCP call really started. */
export function decodeProgress(record: JsonObject, out: EventWriter): void {
  const callId = asString(record.parentToolUseID) ?? "";
  if (asString(record.toolUseID)?.startsWith("agent_")) noteProgress(out.jobs.find(callId), asTime(record.timestamp));
  else if (mayShowStart(record, out)) {
    const { status, elapsedTimeSeconds } = asObject(record.data);
    const [time, seconds] = [asTime(record.timestamp), status === "started" ? 0 : asNumber(elapsedTimeSeconds)];
    if (time !== null && seconds !== undefined) out.toolStarted(callId, time - seconds * 1000);
  }
}

/** How a call came out that the CLI does not mark as an error. */
function unmarkedOutcome(text: string, details: JsonObject, call: ToolCall | undefined): Outcome {
  if (details.timedOutAfterMs !== undefined) return "timeout";
  if (details.backgroundTaskId !== undefined || details.isAsync === true || details.status === "async_launched")
    return "running";
  if (call?.action.type === "delegate" && showsChildFailed(text)) return "error";
  return details.interrupted === true ? "declined" : "ok";
}

/** A `tool_result` block, and the record that holds it. */
export function decodeResult(block: JsonObject, record: JsonObject, out: EventWriter): void {
  const callId = asString(block.tool_use_id) ?? "";
  const call = out.openCall(callId);
  const text = contentText(block.content);
  const details = asObject(record.toolUseResult);
  const isError = block.is_error === true;
  const outcome = isError ? failureOf(text, record, call) : unmarkedOutcome(text, details, call);
  const worked = outcome === "ok" ? call : undefined;
  out.toolResult(callId, {
    text,
    isError,
    outcome,
    exitCode: isError ? asNumber(/^Exit code (\d+)/.exec(text)?.[1]) : undefined,
    truncated: wasCut(text, call, details),
    quietMs: call?.action.type === "delegate" ? quietMsOf(out.jobs.find(callId), out.state.time) : undefined,
    changes: worked?.action.type === "edit" ? changesIn(details, worked) : undefined,
    answers: worked?.action.type === "ask" ? answersIn(details, worked) : undefined,
    ofJob: call && jobShownBy(call, out.jobs)?.jobId,
  });
  if (outcome === "hook_blocked") decodeBlockedCall(text, out);
  if (call) followJobs(call, outcome, text, details, out.jobs);
}

/** What a command of the user's printed, which is a message of its own. The log has no exit code for it. */
export function decodeShellOutput(text: string, out: EventWriter): void {
  if (!text.startsWith("<bash-std")) return;
  const printed = printedIn({ stdout: tag(text, "bash-stdout"), stderr: tag(text, "bash-stderr") });
  out.report({ kind: "user_shell_output", text: printed });
}
