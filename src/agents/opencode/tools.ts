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

/** A script calls an MCP tool as `<server>.<tool>`, and opencode's own under two names. */
export function nestedAction(tool: string): Action {
  const [server = "", name] = tool.split(".");
  return name && server !== "opencode" && server !== "browser" ? { type: "mcp", server } : { type: "other" };
}

/** opencode 2 renamed the argument. */
const pathIn = ({ filePath, path }: JsonObject): unknown => filePath ?? path;

const listedAction = toolTable(
  {
    "bash shell": (input) => shellAction(input.command, input.workdir),
    read: (input) => readAction(pathIn(input)),
    write: (input) => writeAction(pathIn(input), input.content),
    "edit multiedit": (input) => replaceAction(pathIn(input), input, "oldString", "newString"),
    "apply_patch patch": (input) => patchAction(input.patchText),
    "task subagent": (input) => delegateAction(input.subagent_type ?? input.agent, input.description),
    execute: "cell",
    "grep glob list websearch codesearch": "search",
    "question plan_exit": "ask",
    "plan_enter experimental_image_generate": "other",
  },
  unlistedAction,
);

/** A sanitized export has a stand-in for each call's arguments. */
export const isRedacted = ({ redacted }: JsonObject): boolean => asString(redacted)?.startsWith("tool-input:") === true;

export const actionOf = (tool: string, input: JsonObject): Action =>
  isRedacted(input) ? { type: "other" } : listedAction(tool, input);

/** `type` is given by opencode 2 alone. */
function failureOf(text: string, type: unknown, action: Action, unattended: boolean): Outcome {
  const words = text.replace(/^Error: /, "");
  // The server that ran the call was stopped or killed.
  if (type === "tool.interrupted" || /^(?:Command cancelled$|Tool execution interrupted: )/.test(words))
    return "unknown";
  if (type === "aborted") return "declined";
  if (/^(?:Permission denied: \w+$|This non-interactive run cannot ask)/.test(words)) return "denied";
  // The user's no comes with the user's own words.
  if (type === "permission.rejected") return "declined";
  if (words.startsWith("The user has specified a rule")) return "denied";
  // `opencode run` refuses in the user's name whatever needs approval.
  if (words.startsWith("The user rejected permission")) return unattended ? "denied" : "declined";
  if (/^(?:The user dismissed|Tool execution aborted)/.test(words)) return "declined";
  return action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

/** Without an exit code, in opencode 1 only the block that closes the output tells a timeout from Escape. */
function commandOutcome(text: string, { exit, timeout, signal }: JsonObject): Outcome {
  if (timeout === true) return "timeout";
  if (typeof exit === "number") return exit === 0 ? "ok" : "error";
  const block = text.slice(Math.max(text.lastIndexOf("<shell_metadata>"), text.lastIndexOf("<bash_metadata>"), 0));
  if (CLOSING_BLOCK.test(block) && block.includes("exceeding timeout")) return "timeout";
  if (CLOSING_BLOCK.test(block) && block.includes("User aborted")) return "declined";
  return exit === null || signal ? "error" : "ok";
}

/** One of the `files` that a patch changed. */
function patchedFile(file: JsonObject, spelled: FileChange | undefined): FileChange {
  const { filePath, movePath, type = file.status, patch, diff } = file;
  // opencode 2 shortens the path, and leaves out where a file came from. The call has both.
  const path = asString(movePath ?? filePath ?? spelled?.path ?? file.file) ?? "";
  const movedFrom = movePath ? asString(filePath) : spelled?.movedFrom;
  const hunks = diffHunks(asString(patch ?? diff) ?? "");
  if (type === "add" || type === "added") return wholeFile(path, hunks[0]?.added);
  return { path, change: type === "delete" || type === "deleted" ? "delete" : "modify", hunks, movedFrom };
}

function changesIn(
  { files, diff, filediff, filepath, exists }: JsonObject,
  input: JsonObject,
  action: Action,
  text: string,
): FileChange[] | undefined {
  const spelled = action.type === "edit" ? action.changes : [];
  if (Array.isArray(files))
    return files.map((file, index) =>
      patchedFile(asObject(file), files.length === spelled.length ? spelled[index] : undefined),
    );
  // A write records no diff, and only whether the file was there.
  if (typeof filepath === "string")
    return [{ ...wholeFile(filepath, input.content), change: exists === true ? "modify" : "create" }];
  const verb = /^(Wrote|Created) file successfully: /.exec(text)?.[1];
  if (verb) return spelled.map((one) => ({ ...one, change: verb === "Wrote" ? "modify" : "create" }));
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
  if (state.status === "error") outcome = failureOf(text, state.errorType, action, unattended);
  else if (metadata.status === "running") outcome = "running";
  else if (action.type === "shell") outcome = commandOutcome(text, metadata);
  else if (
    tool === "invalid" ||
    (action.type === "cell" && metadata.error === true) ||
    /^<task [^\n]{0,100}state="error"/.test(text)
  )
    outcome = "error";
  else if (/^<task [^\n]{0,100}state="running"/.test(text)) outcome = "running";
  const isError = !["ok", "running", "declined", "unknown"].includes(outcome);
  const worked = outcome === "ok" ? action.type : undefined;
  return {
    text,
    isError,
    outcome,
    exitCode: asNumber(exit),
    truncated: truncated === true && action.type !== "read",
    changes: worked === "edit" ? changesIn(metadata, input, action, text) : undefined,
    answers: worked === "ask" ? answersIn(tool, metadata, input) : undefined,
  };
}
