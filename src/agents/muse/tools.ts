import type { Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asObject, asString, parseJson } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { diffHunks, patchAction, recordedChange, replaceAction, writeAction } from "../kit/changes.js";
import { showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

const FAILURE = "tool failed: ";

export const actionOf = toolTable({
  "bash shell": (input) => shellAction(input.command, input.workdir),
  powershell: (input) => shellAction(input.command, input.workdir, "powershell"),
  read_file: (input) => readAction(input.path),
  write_file: (input) => writeAction(input.path, input.content),
  edit_file: (input) => replaceAction(input.path, input, "find", "replace"),
  apply_patch: (input) => patchAction(input.patch ?? input.input),
  subagent_spawn: (input) => delegateAction(input.role, input.objective),
  workflow: () => delegateAction("workflow"),
  "search grep glob web_search": "search",
  "bash_input powershell_input subagent_wait subagent_status": "wait",
  request_user_input: "ask",
});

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
