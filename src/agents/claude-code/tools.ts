import type { Answer, FileChange, Outcome, ToolCall } from "../../core/event.js";
import { argumentsOf } from "../../core/event.js";
import { asArray, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { hunkOf, recordedChange, replaceAction, wholeFile, writeAction } from "../kit/changes.js";
import { answersTo, approvedPlan, showsServerDown } from "../kit/content.js";

export const actionOf = toolTable<{ cwd?: unknown }>({
  // `rerun` stands for an earlier command, which is then taken as an unknown program.
  Bash: ({ command, rerun }, { cwd }) => shellAction(command ?? (rerun && "rerun"), cwd),
  PowerShell: ({ command, rerun }, { cwd }) => shellAction(command ?? (rerun && "rerun"), cwd, "powershell"),
  Read: (input) => readAction(input.file_path),
  Write: (input) => writeAction(input.file_path, input.content),
  "Edit MultiEdit": (input) => replaceAction(input.file_path, input, "old_string", "new_string"),
  NotebookEdit: (input) => replaceAction(input.notebook_path, input, "old_source", "new_source"),
  "Agent Task Workflow": (input) => delegateAction(input.subagent_type, input.description),
  "Grep Glob LS ToolSearch WebSearch": "search",
  "BashOutput TaskOutput AgentOutputTool Monitor Sleep ScheduleWakeup TaskList ListAgents": "wait",
  "AskUserQuestion ExitPlanMode": "ask",
});

const HOOK_BLOCK =
  /^(?:Error: )?PreToolUse:\S+ hook (?:blocking )?error|^\w+ operation blocked by hook|^Hook PreToolUse:\S+ denied/;
const NAMES_A_HOOK = /(?<![a-z/.-])hook(?![a-z/.-])/i;
const NOBODY_TO_ASK =
  /^Claude requested permissions? to |^This (?:Bash )?command (?:requires approval|contains multiple)/;
const OUTSIDE_WORKSPACE = /^(?!Exit code)[^\n]* was blocked\. For security, Claude Code may only/;
const RULE_DENIAL =
  /^(?:<tool_use_error>)?(?:Permission (?:to \w+|for this)\b[\s\S]*\bdenied|File is in a directory that is denied)/;
const USER_REFUSAL = /^The user doesn't want to|^\[Request interrupted by user/;
const SIBLING_FAILED = /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: )/;
const TIMED_OUT = /^(?:Exit code \d+\n)?Command timed out after /;
const CUT_IN_THE_MIDDLE = /\n\n\.\.\. \[\d+ (?:lines|characters) truncated\] \.\.\./;
const MIN_CUT_OUTPUT = 8000;

/** Why a result with `is_error` failed. The words at its start are the CLI's own, not the tool's. */
export function failureOf(text: string, record: JsonObject, call: ToolCall | undefined): Outcome {
  const head = text.slice(0, 600);
  const denial = record.toolDenialKind;
  if (HOOK_BLOCK.test(head)) return "hook_blocked";
  if (SIBLING_FAILED.test(head)) return "skipped";
  if (denial === "interrupted" || head.startsWith("[Tool call interrupted")) return "unknown";
  // A rule's denial quotes the whole command before its last words. A headless run labels its own refusal
  // `user-rejected`, so the words come first, and then who decided.
  if (NOBODY_TO_ASK.test(head) || RULE_DENIAL.test(head + text.slice(-600)) || OUTSIDE_WORKSPACE.test(head))
    return "denied";
  if (USER_REFUSAL.test(head)) return "declined";
  if (denial === "user-rejected")
    return asObject(record.permissionDecision).source === "config" ? "denied" : "declined";
  if (denial !== undefined) return "denied";
  // A hook that denies in JSON leaves only its own reason, where the edit tools tag their errors.
  if (call?.action.type === "edit" && !head.startsWith("<tool_use_error>") && NAMES_A_HOOK.test(text))
    return "hook_blocked";
  if (TIMED_OUT.test(head)) return "timeout";
  return call?.action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

export function wasCut(text: string, call: ToolCall | undefined, details: JsonObject): boolean {
  if (text.startsWith("<persisted-output>") || asObject(details.file).truncatedByTokenCap === true) return true;
  return call?.action.type === "shell" && text.length > MIN_CUT_OUTPUT && CUT_IN_THE_MIDDLE.test(text);
}

/** What a command printed, from the result as a hook gets it. The text that other tools give the model is not in it. */
export function printedIn(response: unknown): string {
  const { stdout, stderr } = asObject(response);
  return [stdout, stderr].flatMap((text) => asString(text)?.trimEnd() || []).join("\n");
}

/** What the `toolUseResult` of an edit says was changed. */
export function changesIn(details: JsonObject, call: ToolCall): FileChange[] | undefined {
  const { filePath, originalFile } = details;
  const { content } = argumentsOf(call);
  if (details.type === "create" && typeof filePath === "string") return [wholeFile(filePath, content)];
  const hunks = asArray(details.structuredPatch)
    .map(asObject)
    .flatMap(({ lines, newStart }) => hunkOf(asArray(lines), asNumber(newStart)));
  if (!lacksPatch(details)) return recordedChange(call.action, hunks, filePath);
  if (typeof filePath !== "string" || typeof originalFile !== "string" || typeof content !== "string") return undefined;
  const replaced = originalFile === content ? [] : [{ removed: originalFile, added: content, line: 1 }];
  return [{ path: filePath, change: "modify", hunks: replaced }];
}

/** A file was overwritten, and only `originalFile` shows what it held. */
export const lacksPatch = ({ type, structuredPatch }: JsonObject): boolean =>
  type === "update" && asArray(structuredPatch).length === 0;

export function answersIn(details: JsonObject, call: ToolCall): Answer[] {
  const { plan, questions } = argumentsOf(call);
  if (call.name === "ExitPlanMode") return approvedPlan(details.plan ?? plan);
  return answersTo(questions, ({ question }) => {
    const key = asString(question) ?? "";
    return [asObject(details.answers)[key], asObject(asObject(details.annotations)[key]).notes];
  });
}
