import type { Action, Outcome, ToolCall } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject } from "../../core/json.js";
import { editAction, mcpOrOther, showsServerDown } from "../kit/content.js";

export function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case "bash":
    case "powershell":
      return { type: "shell", command: asString(input.command) ?? "" };
    case "read":
      return { type: "read", path: asString(input.path) ?? "" };
    case "write":
      return editAction(input.path, "create", undefined, input.content);
    case "edit": {
      const edits = asArray(input.edits ?? [input]).map(asObject);
      const joined = (key: string): string => edits.map((edit) => asString(edit[key]) ?? "").join("\n");
      return editAction(input.path, "modify", joined("oldText"), joined("newText"));
    }
    case "grep":
    case "find":
    case "ls":
      return { type: "search" };
    case "codemode":
      return { type: "cell" };
    default:
      return mcpOrOther(tool);
  }
}

const EXITED = /^Command exited with code (-?\d+)$/;

function failureOf(lastLine: string, call: ToolCall | undefined): Outcome {
  if (/^(?:Command|Operation) aborted$/.test(lastLine)) return "declined";
  if (lastLine.startsWith("Command timed out after ")) return "timeout";
  if (lastLine === "Tool execution was blocked") return "hook_blocked";
  if (/^Tool call "[^"]*" was not executed/.test(lastLine)) return "skipped";
  return call?.action.type === "mcp" && showsServerDown(lastLine) ? "server_down" : "error";
}

/** pi says how a call failed in the last line. The lines before it are the command's own. */
export function verdictOf(
  text: string,
  failed: boolean,
  call: ToolCall | undefined,
): { text: string; isError: boolean; outcome: Outcome; exitCode?: number } {
  if (!failed) return { text, isError: false, outcome: "ok", exitCode: call?.action.type === "shell" ? 0 : undefined };
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const stated = EXITED.exec(lastLine)?.[1];
  const outcome = failureOf(lastLine, call);
  return {
    text,
    isError: outcome !== "declined",
    outcome,
    exitCode: stated === undefined ? undefined : Number(stated),
  };
}
