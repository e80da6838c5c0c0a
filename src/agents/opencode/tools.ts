import type { Action, Answer, FileChange, Outcome } from "../../core/event.js";
import { asArray, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { diffHunks, patchAction, recordedChange, replaceAction, wholeFile, writeAction } from "../kit/changes.js";
import { answersTo, approvedPlan, showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

const CLOSING_BLOCK = /^<(?:shell|bash)_metadata>/;

/** An MCP tool is named `<server>_<tool>`. */
function unlistedAction(tool: string): Action {
  const [server = "", ...rest] = tool.split("_");
  return rest.length > 0 && server !== "lsp" ? { type: "mcp", server } : { type: "other" };
}

export const actionOf = toolTable(
  {
    "bash shell": (input) => shellAction(input.command, input.workdir),
    read: (input) => readAction(input.filePath),
    write: (input) => writeAction(input.filePath, input.content),
    "edit multiedit": (input) => replaceAction(input.filePath, input, "oldString", "newString"),
    "apply_patch patch": (input) => patchAction(input.patchText),
    task: (input) => delegateAction(input.subagent_type, input.description),
    "grep glob list websearch codesearch": "search",
    "question plan_exit": "ask",
    plan_enter: "other",
  },
  unlistedAction,
);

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

/** One of the `files` that a patch changed. */
function patchedFile({ filePath, movePath, type, patch, diff }: JsonObject): FileChange {
  const [path = "", movedTo] = [filePath, movePath].map(asString);
  const hunks = diffHunks(asString(patch ?? diff) ?? "");
  if (type === "add") return wholeFile(path, hunks[0]?.added);
  return { path: movedTo ?? path, change: type === "delete" ? "delete" : "modify", hunks, movedFrom: movedTo && path };
}

function changesIn(
  { files, diff, filediff, filepath, exists }: JsonObject,
  input: JsonObject,
  action: Action,
): FileChange[] | undefined {
  if (Array.isArray(files)) return files.map(asObject).map(patchedFile);
  // A write records no diff, and only whether the file was there.
  if (typeof filepath === "string")
    return [{ ...wholeFile(filepath, input.content), change: exists === true ? "modify" : "create" }];
  return recordedChange(action, diffHunks(asString(diff) ?? ""), asObject(filediff).file);
}

function answersIn(tool: string, { answers }: JsonObject, { questions }: JsonObject): Answer[] {
  return tool === "plan_exit" ? approvedPlan("") : answersTo(questions, (_, index) => asArray(answers)[index]);
}

/** Reads a call that has ended. `status: "completed"` says only that the tool ran. */
export function resultOf(tool: string, state: JsonObject, action: Action, unattended: boolean): CallResult {
  const [metadata, input] = [asObject(state.metadata), asObject(state.input)];
  const { exit, truncated } = metadata;
  const text = asString(state.error ?? state.output) ?? "";
  let outcome: Outcome = "ok";
  if (state.status === "error") outcome = failureOf(text, action, unattended);
  else if (action.type === "shell") outcome = commandOutcome(text, exit);
  else if (tool === "invalid" || /^<task [^\n]{0,100}state="error"/.test(text)) outcome = "error";
  else if (/^<task [^\n]{0,100}state="running"/.test(text)) outcome = "running";
  const isError = !["ok", "running", "declined"].includes(outcome);
  const worked = outcome === "ok" ? action.type : undefined;
  return {
    text,
    isError,
    outcome,
    exitCode: asNumber(exit),
    truncated: truncated === true && action.type !== "read",
    changes: worked === "edit" ? changesIn(metadata, input, action) : undefined,
    answers: worked === "ask" ? answersIn(tool, metadata, input) : undefined,
  };
}
