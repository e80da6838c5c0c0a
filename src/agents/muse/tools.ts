import type { Action, Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import { diffHunks, patchAction, recordedChange, replaceAction, writeAction } from "../kit/changes.js";
import { mcpOrOther, readAction, shellAction, showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

const FAILURE = "tool failed: ";

export function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case "bash":
    case "shell":
    case "powershell":
      return shellAction(input.command, input.workdir, tool === "powershell" ? tool : undefined);
    case "read_file":
      return readAction(input.path);
    case "write_file":
      return writeAction(input.path, input.content);
    case "edit_file":
      return replaceAction(input.path, input, "find", "replace");
    case "apply_patch":
      return patchAction(input.patch ?? input.input);
    case "search":
    case "grep":
    case "glob":
    case "web_search":
      return { type: "search" };
    case "subagent_spawn":
      return { type: "delegate", role: asString(input.role), task: asString(input.objective) };
    case "bash_input":
    case "subagent_wait":
    case "subagent_status":
      return { type: "wait" };
    case "request_user_input":
      return { type: "ask" };
    default:
      return mcpOrOther(tool);
  }
}

function failureOf(text: string, call: ToolCall | undefined): Outcome {
  if (call?.action.type === "mcp" && showsServerDown(text)) return "server_down";
  if (/^tool failed: [^\n]{0,80}\b(?:blocked|denied) by [^\n]{0,40}hook/i.test(text)) return "hook_blocked";
  if (/^tool failed: [^\n]{0,80}\b(?:denied|rejected|declined|cancelled) by (?:the )?user/i.test(text))
    return "declined";
  if (/^tool failed: [^\n]{0,80}\b(?:denied|blocked|rejected) by [^\n]{0,40}(?:policy|sandbox|rule)/i.test(text))
    return "denied";
  return /^tool failed: [^\n]{0,80}\btimed out/i.test(text) ? "timeout" : "error";
}

/** Reads a result. A command's is JSON, whose other fields (ids, the description) say nothing of what it did. */
export function resultOf(text: string, call: ToolCall | undefined): CallResult {
  if (text.startsWith(FAILURE)) return { text, isError: true, outcome: failureOf(text, call) };
  if (call?.name === "edit_file")
    return { text, isError: false, outcome: "ok", changes: recordedChange(call.action, diffHunks(text)) };
  const report = asObject(text.startsWith("{") && call?.action.type !== "read" ? parseJson(text) : undefined);
  const status = report.terminal_status;
  const exitCode = asNumber(report.exit_code);
  if (typeof report.command !== "string" && status === undefined) return { text, isError: false, outcome: "ok" };
  const isError = status === "failed" || status === "timed_out" || (exitCode !== undefined && exitCode !== 0);
  let outcome: Outcome = isError ? "error" : exitCode === undefined && status !== "completed" ? "running" : "ok";
  if (status === "timed_out") outcome = "timeout";
  else if (status === "cancelled") outcome = "declined";
  return { text: asString(report.output) ?? "", isError, outcome, exitCode, truncated: report.truncated === true };
}
