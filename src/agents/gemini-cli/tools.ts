import type { Action, Answer, FileChange, Outcome } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject, parseJson, toJsonText } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { diffHunks, recordedChange, replaceAction, wholeFile, writeAction } from "../kit/changes.js";
import { answersTo, approvedPlan, showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

export const actionOf = toolTable(
  {
    run_shell_command: (input) => shellAction(input.command, input.dir_path ?? input.directory),
    read_file: (input) => readAction(input.file_path ?? input.absolute_path),
    write_file: (input) => writeAction(input.file_path, input.content),
    replace: (input) => replaceAction(input.file_path, input, "old_string", "new_string"),
    "invoke_agent delegate_to_agent": (input) => delegateAction(input.agent_name),
    "glob grep_search search_file_content list_directory read_many_files google_web_search": "search",
    "read_background_output list_background_processes": "wait",
    "ask_user exit_plan_mode": "ask",
    complete_task: "answer",
  },
  (tool) => (tool.startsWith("mcp_") ? { type: "mcp", server: tool.split("_")[1] ?? "" } : { type: "other" }),
);

const [OPENING, CLOSING] = ["<untrusted_context>\n", "\n</untrusted_context>"];
/** The lines that follow a command's output, from the last to the first. */
const TRAILER = ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "];

function unwrapped(text: string): string {
  const inner = text.replace(OPENING, "");
  return inner !== text && inner.endsWith(CLOSING) ? inner.slice(0, -CLOSING.length) : text;
}

/** `shown` is the output as the user saw it, which tells a quoted `Exit Code` line from the CLI's own. */
function commandResult(report: string, shown: string | undefined): CallResult {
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

/** `shown` is the diff that the terminal showed. */
function changesIn(shown: JsonObject, action: Action): FileChange[] | undefined {
  const { filePath, isNewFile, newContent, fileDiff } = shown;
  if (isNewFile === true && typeof filePath === "string") return [wholeFile(filePath, newContent)];
  return recordedChange(action, diffHunks(asString(fileDiff) ?? ""), filePath);
}

/** The log has only the path of a plan's file, which stands for the plan. */
function answersIn(text: string, { questions, plan_path, plan_filename }: JsonObject): Answer[] {
  if (text.startsWith("Plan approved")) return approvedPlan(plan_path ?? plan_filename);
  const replies = asObject(asObject(parseJson(text)).answers);
  return answersTo(questions, (_, index) => replies[index]);
}

/** Reads a call that has ended. `status: "success"` says only that the tool ran. */
export function resultOf(call: JsonObject, action: Action): CallResult {
  const parts = asArray(call.result).map((part) => asObject(asObject(part).functionResponse).response);
  const response = asObject(parts.find(Boolean));
  const said = response.error ?? response.output ?? "";
  const text = unwrapped(asString(said) ?? toJsonText(said));
  if (call.status === "cancelled") return { text, isError: false, outcome: "declined" };
  if (call.status === "error") return { text, isError: true, outcome: failureOf(text, action) };
  const truncated = text.startsWith("Output too large.");
  if (action.type === "shell") return { ...commandResult(text, asString(call.resultDisplay)), truncated };
  const changes = action.type === "edit" ? changesIn(asObject(call.resultDisplay), action) : undefined;
  const answers = action.type === "ask" ? answersIn(text, asObject(call.args)) : undefined;
  return { text, isError: false, outcome: "ok", truncated, changes, answers };
}
