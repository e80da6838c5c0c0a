import type { Hunk, Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asString, type JsonObject } from "../../core/json.js";
import { readAction, shellAction, toolTable } from "../kit/actions.js";
import { diffHunks, replaceAction, writeAction } from "../kit/changes.js";
import { showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

export const actionOf = toolTable({
  bash: (input) => shellAction(input.command),
  powershell: (input) => shellAction(input.command, undefined, "powershell"),
  read: (input) => readAction(input.path),
  write: (input) => writeAction(input.path, input.content),
  edit: (input) => replaceAction(input.path, input, "oldText", "newText"),
  "grep find ls": "search",
  codemode: "cell",
});

const EXITED = /^Command exited with code (-?\d+)$/;

/** pi's own errors for a command that gave no exit code, or for a call that it could not make. */
const OWN_ERROR =
  /^(?:Error: )?(?:Validation failed|Tool \S+ not found|Invalid |Working directory|Command (?:terminated|failed)|No (?:bash|result)|Custom shell|spawn |E[A-Z]+:|Could not|No changes|Found \d)/m;
const SAYS_BLOCKED = /\b(?:blocked|protected|not allowed|forbidden|disabled|instead)\b|^Use /i;
const USER_STOPPED = /^(?:(?:Command|Operation) aborted|(?:Blocked|Denied|Rejected) by (?:the )?user\.?)$/;

/** An extension that blocks a call leaves only its own reason, so only the words tell it from a tool that broke. */
function isFromExtension(text: string, call: ToolCall | undefined): boolean {
  if (!call || call.nested || OWN_ERROR.test(text)) return false;
  const { type } = call.action;
  return (type === "shell" || type === "edit" || type === "read") && SAYS_BLOCKED.test(text);
}

function failureOf(text: string, lastLine: string, call: ToolCall | undefined): Outcome {
  if (EXITED.test(lastLine)) return "error";
  if (USER_STOPPED.test(lastLine)) return "declined";
  if (lastLine.startsWith("Command timed out after ")) return "timeout";
  if (/^(?:Tool call "[^"]*" was not executed|Skipped due to queued user message)/.test(lastLine)) return "skipped";
  if (lastLine === "Tool execution was blocked" || isFromExtension(text, call)) return "hook_blocked";
  return call?.action.type === "mcp" && showsServerDown(lastLine) ? "server_down" : "error";
}

/** pi says how a call failed in the last line. The lines before it are the command's own. */
export function resultOf(text: string, failed: boolean, call: ToolCall | undefined): CallResult {
  if (!failed) return { text, isError: false, outcome: "ok", exitCode: call?.action.type === "shell" ? 0 : undefined };
  const lastLine = text.slice(text.trimEnd().lastIndexOf("\n") + 1).trimEnd();
  const outcome = failureOf(text, lastLine, call);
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
