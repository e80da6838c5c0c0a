import { type Action, argumentsOf, type Outcome, type ToolCall } from "../../core/event.js";
import { asObject, asString, type JsonObject } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { patchAction, replaceAction, writeAction } from "../kit/changes.js";
import { showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";
import { goJson } from "./raw-json.js";

/** The two eras' markers. They share words that a plain search finds many times as fast as a pattern does. */
const TRUNCATION_WORDS = "Tool output was truncated.";
const TRUNCATION_MARKER = /\[WARNING: Tool output was truncated\.|\[Tool output was truncated\.\]/;
const MAX_FOOTER_LENGTH = 600;

/** An MCP tool is named `<server>__<tool>`, with no prefix. */
function unlistedAction(tool: string): Action {
  const end = tool.indexOf("__");
  return end > 0 ? { type: "mcp", server: tool.slice(0, end) } : { type: "other" };
}

const actionByName = toolTable(
  {
    "shell exec_command run_shell_command": (input) => shellAction(input.command ?? input.cmd, input.cwd),
    read_file: (input) => readAction(input.file_path ?? input.path),
    write_file: (input) => writeAction(input.file_path ?? input.path, input.content),
    edit_file: (input) => replaceAction(input.file_path ?? input.path, input, "old_string", "new_string"),
    apply_patch: (input) => patchAction(input.patch ?? input.input),
    "delegate delegate_send spawn_agent": (input) => delegateAction(input.agent_type, input.task),
    "grep glob list_dir": "search",
    "job_status job_list job_read_output wait": "wait",
    ask_user: "ask",
  },
  unlistedAction,
);

export function actionOf(tool: string, input: unknown, resultTool: string): Action {
  return tool === resultTool ? { type: "answer" } : actionByName(tool, asObject(input));
}

/** How a command ended, from the line that closes its result: in brackets, or in an older form with `exit_code=`. */
function shellEnding(output: string): { outcome: Outcome; exitCode?: number } | undefined {
  const end = output.slice(-MAX_FOOTER_LENGTH).trimEnd();
  const footer =
    /\[([^[\]\n]*)\]$/.exec(end)?.[1] ?? /exit_code=\S{1,40} duration_ms=\d+ timed_out=\w+$/.exec(end)?.[0] ?? "";
  const exit = /^exit(?: |_code=)(-?\d+)\b/.exec(footer);
  const exitCode = exit ? Number(exit[1]) : undefined;
  if (/\b(?:still running|running in (?:the )?background)\b/.test(footer)) return { outcome: "running" };
  if (/runtime limit|timed out|timed_out=true/.test(footer)) return { outcome: "timeout" };
  return exitCode === undefined ? undefined : { outcome: exitCode === 0 ? "ok" : "error", exitCode };
}

function failure(output: string, action: Action | undefined): Outcome {
  const opening = output.slice(0, 200);
  if (action?.type === "mcp" && showsServerDown(output)) return "server_down";
  if (/^(?:tool call |tool )?(?:denied|blocked) by (?:a )?hook/i.test(opening)) return "hook_blocked";
  if (/^(?:context cancell?ed|tool (?:call |execution )?(?:was )?(?:cancell?ed|interrupted))/i.test(opening))
    return "declined";
  return action?.type === "shell" && /^(?:error: )?command timed out/i.test(opening) ? "timeout" : "error";
}

/** The `tool_result` of a content part. A command that fails is no error to the runtime: its footer tells. */
export function resultOf(result: JsonObject, call: ToolCall | undefined): CallResult {
  const { content } = result;
  const output = typeof content === "string" ? content : content == null ? "" : goJson(content);
  const isError = result.is_error === true;
  const action = call?.action;
  const ending = action?.type === "shell" ? shellEnding(output) : undefined;
  const isRunning = action?.type === "delegate" && output.includes('"status":"running"');
  const stated = ending?.outcome ?? (isRunning ? "running" : "ok");
  const outcome = isError && stated !== "timeout" ? failure(output, action) : stated;
  return {
    text: output,
    isError,
    outcome,
    exitCode: ending?.exitCode,
    ofJob: call?.name === "job_read_output" ? asString(argumentsOf(call).job_id) : undefined,
    truncated: output.includes(TRUNCATION_WORDS) && TRUNCATION_MARKER.test(output),
  };
}

/** The job that a command's footer says it has become. */
export const jobIdIn = (output: string): string | undefined =>
  /\bjob_\w+/.exec(output.slice(output.lastIndexOf("[")).slice(0, MAX_FOOTER_LENGTH))?.[0];
