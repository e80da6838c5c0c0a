import type { Action, Outcome } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject, toJsonText } from "../../core/json.js";
import { editAction, showsServerDown } from "../kit/content.js";

export function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case "run_shell_command":
      return { type: "shell", command: asString(input.command) ?? "" };
    case "read_file":
      return { type: "read", path: asString(input.file_path ?? input.absolute_path) ?? "" };
    case "write_file":
      return editAction(input.file_path, "create", undefined, input.content);
    case "replace":
      return editAction(input.file_path, "modify", input.old_string, input.new_string);
    case "glob":
    case "grep_search":
    case "search_file_content":
    case "list_directory":
    case "read_many_files":
    case "google_web_search":
      return { type: "search" };
    case "invoke_agent":
    case "delegate_to_agent":
      return { type: "delegate", role: asString(input.agent_name) };
    case "read_background_output":
    case "list_background_processes":
      return { type: "wait" };
    case "ask_user":
    case "exit_plan_mode":
      return { type: "ask" };
    case "complete_task":
      return { type: "answer" };
    default:
      return tool.startsWith("mcp_") ? { type: "mcp", server: tool.split("_")[1] ?? "" } : { type: "other" };
  }
}

interface Verdict {
  text: string;
  isError: boolean;
  outcome: Outcome;
  exitCode?: number;
  truncated?: boolean;
}

const [OPENING, CLOSING] = ["<untrusted_context>\n", "\n</untrusted_context>"];
/** The lines that follow a command's output, from the last to the first. */
const TRAILER = ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "];

function unwrapped(text: string): string {
  const inner = text.replace(OPENING, "");
  return inner !== text && inner.endsWith(CLOSING) ? inner.slice(0, -CLOSING.length) : text;
}

/** `shown` is the output as the user saw it, which tells a quoted `Exit Code` line from the CLI's own. */
function commandVerdict(report: string, shown: string | undefined): Verdict {
  if (report.startsWith("Command was automatically cancelled"))
    return { text: report, isError: true, outcome: "timeout" };
  if (report.startsWith("Command was cancelled by user")) return { text: report, isError: false, outcome: "declined" };
  if (/^Command (?:is running in|moved to) background/.test(report))
    return { text: report, isError: false, outcome: "running" };
  let text = report;
  const [, , signal, code] = TRAILER.map((label) => {
    const start = text.lastIndexOf("\n") + 1;
    if (start === 0 || !text.startsWith(label, start) || text === `Output: ${shown?.trimEnd()}`) return undefined;
    const value = text.slice(start + label.length);
    text = text.slice(0, start - 1);
    return value === "(none)" ? undefined : value;
  });
  const exitCode = code !== undefined && /^-?\d+$/.test(code) ? Number(code) : signal ? undefined : 0;
  const isError = exitCode !== 0;
  return { text: text.replace(/^Output: /, ""), isError, outcome: isError ? "error" : "ok", exitCode };
}

function failureOf(text: string, action: Action): Outcome {
  if (/^(?:Tool execution blocked|Agent execution (?:stopped|blocked) by hook)/.test(text)) return "hook_blocked";
  if (/^Tool execution [^\n]{0,200}(?:denied by policy|requires user confirmation)/.test(text)) return "denied";
  return action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

/** Reads a call that has ended. `status: "success"` says only that the tool ran. */
export function verdictOf(call: JsonObject, action: Action): Verdict {
  const parts = asArray(call.result).map((part) => asObject(asObject(part).functionResponse).response);
  const response = asObject(parts.find(Boolean));
  const said = response.error ?? response.output ?? "";
  const text = unwrapped(asString(said) ?? toJsonText(said));
  if (call.status === "cancelled") return { text, isError: false, outcome: "declined" };
  if (call.status === "error") return { text, isError: true, outcome: failureOf(text, action) };
  const truncated = text.startsWith("Output too large.");
  if (action.type === "shell") return { ...commandVerdict(text, asString(call.resultDisplay)), truncated };
  return { text, isError: false, outcome: "ok", truncated };
}
