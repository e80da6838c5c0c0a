import type { Action, Outcome } from "../../core/event.js";
import { asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { editAction, patchAction, showsServerDown } from "../kit/content.js";

const OWN_TOOLS = /^(?:plan_enter|plan_exit|lsp_\w+)$/;
const CLOSING_BLOCK = /^<(?:shell|bash)_metadata>/;

export function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case "bash":
    case "shell":
      return { type: "shell", command: asString(input.command) ?? "" };
    case "read":
      return { type: "read", path: asString(input.filePath) ?? "" };
    case "write":
      return editAction(input.filePath, "create", undefined, input.content);
    case "edit":
    case "multiedit":
      return editAction(input.filePath, "modify", input.oldString, input.newString);
    case "apply_patch":
    case "patch":
      return patchAction(asString(input.patchText) ?? "");
    case "grep":
    case "glob":
    case "list":
    case "websearch":
    case "codesearch":
      return { type: "search" };
    case "task":
      return { type: "delegate", role: asString(input.subagent_type), task: asString(input.description) };
    case "question":
    case "plan_exit":
      return { type: "ask" };
    default: {
      // An MCP tool is named `<server>_<tool>`.
      const [server = "", ...rest] = tool.split("_");
      return rest.length > 0 && !OWN_TOOLS.test(tool) ? { type: "mcp", server } : { type: "other" };
    }
  }
}

interface Verdict {
  text: string;
  isError: boolean;
  outcome: Outcome;
  exitCode?: number;
  truncated?: boolean;
}

function failureOf(text: string, action: Action, unattended: boolean): Outcome {
  const words = text.replace(/^Error: /, "");
  if (words.startsWith("The user has specified a rule")) return "denied";
  // `opencode run` refuses in the user's name whatever needs approval.
  if (words.startsWith("The user rejected permission")) return unattended ? "denied" : "declined";
  if (/^(?:The user dismissed|Tool execution aborted)/.test(words)) return "declined";
  return action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

/** Without an exit code, only the block that closes the output tells a timeout from Escape. */
function commandOutcome(text: string, exit: unknown): Outcome {
  if (typeof exit === "number") return exit === 0 ? "ok" : "error";
  const block = text.slice(Math.max(text.lastIndexOf("<shell_metadata>"), text.lastIndexOf("<bash_metadata>"), 0));
  if (CLOSING_BLOCK.test(block) && block.includes("exceeding timeout")) return "timeout";
  if (CLOSING_BLOCK.test(block) && block.includes("User aborted")) return "declined";
  return exit === null ? "error" : "ok";
}

/** Reads a call that has ended. `status: "completed"` says only that the tool ran. */
export function verdictOf(tool: string, state: JsonObject, action: Action, unattended: boolean): Verdict {
  const { exit, truncated } = asObject(state.metadata);
  const text = asString(state.error ?? state.output) ?? "";
  let outcome: Outcome = "ok";
  if (state.status === "error") outcome = failureOf(text, action, unattended);
  else if (action.type === "shell") outcome = commandOutcome(text, exit);
  else if (tool === "invalid" || /^<task [^\n]{0,100}state="error"/.test(text)) outcome = "error";
  else if (/^<task [^\n]{0,100}state="running"/.test(text)) outcome = "running";
  const isError = !["ok", "running", "declined"].includes(outcome);
  return { text, isError, outcome, exitCode: asNumber(exit), truncated: truncated === true && action.type !== "read" };
}
