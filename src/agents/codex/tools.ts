import type { Action, Outcome, ToolCall } from "../../core/event.js";
import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import { mcpOrOther, patchAction, showsServerDown } from "../kit/content.js";

/** The script of `bash -lc <script>`, or else the words of the command. */
export function commandText(command: unknown): string {
  if (typeof command === "string") return command;
  const words = asArray(command).map((word) => asString(word) ?? "");
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? "") ? (words[2] ?? "") : words.join(" ");
}

export function shellAction(command: string): Action {
  return /^\s*apply_?patch\b/.test(command) ? patchAction(command) : { type: "shell", command };
}

export function actionOf(tool: string, input: unknown): Action {
  const args = asObject(input);
  switch (tool) {
    case "exec_command":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "container.exec":
      return shellAction(commandText(args.cmd ?? args.command));
    case "apply_patch":
      return patchAction(asString(input) ?? asString(args.input) ?? "");
    case "read_file":
    case "view_image":
      return { type: "read", path: asString(args.path ?? args.file_path) ?? "" };
    case "grep_files":
    case "list_dir":
    case "web_search":
    case "tool_search":
      return { type: "search" };
    case "exec":
    case "js_repl":
      return { type: "cell" };
    case "write_stdin":
    case "wait":
    case "wait_agent":
    case "list_agents":
      return { type: "wait" };
    case "spawn_agent":
      return { type: "delegate", role: asString(args.agent_type), task: asString(args.task_name) };
    case "request_user_input":
      return { type: "ask" };
    default:
      return mcpOrOther(tool);
  }
}

const ESCALATION_IN_CELL = /sandbox_permissions["']?: ?["']require_escalated/;

/** Whether a call, or a cell's code, asks to run outside the sandbox. */
export function escalates(input: unknown): true | undefined {
  const { sandbox_permissions, with_escalated_permissions } = asObject(input);
  const asks = sandbox_permissions === "require_escalated" || with_escalated_permissions === true;
  return asks || ESCALATION_IN_CELL.test(asString(input) ?? "") || undefined;
}

const OUTPUT_HEADING = /(?:^|\n)Output:\n/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const STILL_RUNNING = /^(?:Process running with session ID|Script running with cell ID) (\S+)/m;
const REFUSAL =
  /^(?:Script failed|patch rejected|(?:Command|Tool call) blocked by|approval policy is|exec command rejected|failed (?:to|in) |unsupported (?:custom tool )?call|tool call error|execution error|\w+(?: verification)? failed\b)/;
/** Around 0.34, every command that fails in the sandbox is reported as denied by it. */
const FAILURE_IN_SANDBOX = /^failed in sandbox[^\n]{0,200}?sandbox denied exec error, exit code: (-?\d+)/;
const USER_REFUSAL = /rejected by user(?! approval)/;
const POLICY_REFUSAL = /Rejected\(|patch rejected|approval policy is|sandbox denied|SandboxDenied/i;
const SANDBOX_WALL = /: (?:Read-only file system|Operation not permitted)$/m;
// Short input: the last 600 characters of the output.
const SANDBOX_WALL_IN_CELL =
  /"exit_code":[1-9][^\n]*: (?:Read-only file system|Operation not permitted)\\n|: (?:Read-only file system|Operation not permitted)\n?$/;
const CUT =
  /^Warning: truncated output|^Total output lines: \d+\n|"output":"Warning: truncated output|\nWarning: truncated output \(original/;

export interface Verdict {
  outcome: Outcome;
  exitCode?: number;
  truncated: boolean;
  /** The process or cell that is still running. */
  handle?: string;
  /** What the tool printed, without the heading and its times. */
  text: string;
}

/** How a command that ran came out. */
export function commandOutcome(exitCode: number, output: string): Outcome {
  if (exitCode === 0) return "ok";
  if (exitCode === 124) return "timeout";
  return SANDBOX_WALL.test(output.slice(-600)) ? "denied" : "error";
}

/** A command that the sandbox stops at once may leave no event, and show only in what its cell printed. */
export function showsSandboxWall(cellOutput: string): boolean {
  return SANDBOX_WALL_IN_CELL.test(cellOutput.slice(-600));
}

function refusalOutcome(text: string, call: ToolCall | undefined): Outcome {
  const head = text.slice(0, 600);
  if (/blocked by \w+ hook/.test(head)) return "hook_blocked";
  if (USER_REFUSAL.test(head)) return "declined";
  if (/^(?:failed in sandbox|execution error)[^\n]*: command timed out/.test(head)) return "timeout";
  if (POLICY_REFUSAL.test(head)) return "denied";
  return call?.action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

function wrappedOutput(output: string): { body: string; metadata: JsonObject } | undefined {
  const wrapper = asObject(output.startsWith('{"output"') ? parseJson(output) : undefined);
  const body = asString(wrapper.output);
  return body === undefined ? undefined : { body, metadata: asObject(wrapper.metadata) };
}

/** Reads a result. Only the heading that Codex writes is trusted: the output below it may quote anything. */
export function verdictOf(output: string, call: ToolCall | undefined): Verdict {
  const wrapped = wrappedOutput(output);
  const split = wrapped ? null : OUTPUT_HEADING.exec(output.slice(0, 400));
  const heading = split ? output.slice(0, split.index) : "";
  const text = wrapped?.body ?? (split ? output.slice(split.index + split[0].length) : output);
  const isCell = heading.startsWith("Script ");
  const truncated = CUT.test(isCell ? text : text.slice(0, 40)) || /^Total output lines: /m.test(heading);
  const stated = EXIT_CODE.exec(heading)?.[1];
  const exitCode = stated === undefined ? asNumber(wrapped?.metadata.exit_code) : Number(stated);
  if (exitCode !== undefined) return { outcome: commandOutcome(exitCode, text), exitCode, truncated, text };
  const wrappedExit = FAILURE_IN_SANDBOX.exec(output)?.[1];
  if (wrappedExit !== undefined) {
    const code = Number(wrappedExit);
    return { outcome: commandOutcome(code, text), exitCode: code, truncated, text };
  }
  if (call?.action.type === "edit" && /^error:/i.test(text)) return { outcome: "error", truncated, text };
  const handle = STILL_RUNNING.exec(heading)?.[1];
  if (handle !== undefined) return { outcome: "running", handle, truncated, text };
  if (/^aborted\b|^Wall time: [^\n]*\naborted by user/.test(output)) return { outcome: "declined", truncated, text };
  return { outcome: REFUSAL.test(output) ? refusalOutcome(text, call) : "ok", truncated, text };
}

const COMMAND_IN_CELL = /\bexec_command\(\s*\{[^{}]{0,200}?\bcmd"?\s*:\s*("(?:[^"\\\n]|\\.)*")?/g;

/** The commands that a cell's code names, as completed items. Their exit codes are known only if it printed each. */
export function commandsOfCell(code: string, printed: string): JsonObject[] {
  const commands = [...code.matchAll(COMMAND_IN_CELL)].map(([, literal = ""]) => asString(parseJson(literal)) ?? "");
  const exits = [...printed.matchAll(/"exit_code":(-?\d+)/g)].map(([, exit]) => Number(exit));
  return commands.map((command, index) => ({
    type: "CommandExecution",
    command,
    exit_code: exits.length === commands.length ? exits[index] : undefined,
    aggregated_output: commands.length === 1 ? (asString(asObject(parseJson(printed)).output) ?? printed) : "",
  }));
}
