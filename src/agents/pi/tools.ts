import type { Action, Hunk, Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asString, type JsonObject } from "../../core/json.js";
import { diffHunks, replaceAction, writeAction } from "../kit/changes.js";
import { mcpOrOther, readAction, shellAction, showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

export function actionOf(tool: string, input: JsonObject): Action {
  switch (tool) {
    case "bash":
    case "powershell":
      return shellAction(input.command, undefined, tool === "bash" ? undefined : "powershell");
    case "read":
      return readAction(input.path);
    case "write":
      return writeAction(input.path, input.content);
    case "edit":
      return replaceAction(input.path, input, "oldText", "newText");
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
export function resultOf(text: string, failed: boolean, call: ToolCall | undefined): CallResult {
  if (!failed) return { text, isError: false, outcome: "ok", exitCode: call?.action.type === "shell" ? 0 : undefined };
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const outcome = failureOf(lastLine, call);
  return { text, isError: outcome !== "declined", outcome, exitCode: asNumber(EXITED.exec(lastLine)?.[1]) };
}

/** An edit's hunks. Older versions keep only `diff`, in which each line has its sign and then its number. */
export function hunksIn({ patch, diff }: JsonObject): Hunk[] {
  if (typeof patch === "string") return diffHunks(patch);
  const hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const line of asString(diff)?.split("\n") ?? []) {
    const [prefix, sign, number] = /^([-+]) *(\d+) ?/.exec(line) ?? [];
    if (prefix === undefined) hunk = undefined;
    else {
      hunk ??= { removed: "", added: "", line: Number(number) };
      if (hunk !== hunks.at(-1)) hunks.push(hunk);
      hunk[sign === "-" ? "removed" : "added"] += `${line.slice(prefix.length)}\n`;
    }
  }
  return hunks;
}
