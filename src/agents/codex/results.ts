import type { Outcome, ToolCall } from "../../core/event.js";
import { asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import { digest } from "../../util/digest.js";
import { contentText, showsServerDown } from "../kit/content.js";
import type { CallResult } from "../kit/event-writer.js";

const OUTPUT_HEADING = /(?:^|\n)Output:\n/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const WALL_TIME = /^Wall time:? ([\d.]+) seconds/m;
const STILL_RUNNING = /^(?:Process running with session ID|Script running with cell ID) (\S+)/m;
const REFUSAL =
  /^(?:Script failed|patch rejected|(?:Command|Tool call) blocked by|approval policy is|exec command rejected|failed (?:to|in) |unsupported (?:custom tool )?call|tool call error|execution error|\w+(?: verification)? failed\b)/;
/** Around 0.34, every command that fails in the sandbox is reported as denied by it. */
const FAILURE_IN_SANDBOX = /^failed in sandbox[^\n]{0,200}?sandbox denied exec error, exit code: (-?\d+)/;
/** In "exec_command failed for `<command>`: <reason>", the reason starts with the name of an error. */
const REASON_AFTER_COMMAND = /`: [A-Z]\w{1,40} ?[({]/;
const USER_REFUSAL = /rejected by user(?! approval)/;
const POLICY_REFUSAL = /Rejected\(|patch rejected|approval policy is|sandbox denied|SandboxDenied/i;
const SANDBOX_ERROR = /: (?:Read-only file system|Operation not permitted)$/;
const FROM_A_PROFILE = /(?:\/\.(?:bash_profile|bashrc|profile|zprofile|zshenv|zshrc)|\/shellenv\.sh):/;
// Short input: the last 600 characters of the output.
const SANDBOX_ERROR_IN_CELL =
  /"exit_code":[1-9][^\n]*: (?:Read-only file system|Operation not permitted)\\n|: (?:Read-only file system|Operation not permitted)\n?$/;
const CUT =
  /^Warning: truncated output|^Total output lines: \d+\n|"output":"Warning: truncated output|\nWarning: truncated output \(original/;
const MAX_HARMLESS_ERRORS = 20;

export interface Output extends Omit<CallResult, "isError"> {
  /** The process or cell that is still running. */
  handle?: string;
}

/** Digests of the sandbox's errors with which a command that worked began. A login shell prints them every time. */
export type HarmlessErrors = Set<string>;

const keyOf = (line: string): string => digest(line.replace(/\d+/g, ""));

/** How a command that ran came out. */
export function commandOutcome(exitCode: number, output: string, harmless: HarmlessErrors): Outcome {
  if (exitCode === 124) return "timeout";
  if (exitCode === 0) {
    const [first = ""] = output.slice(0, 600).split("\n", 1);
    if (SANDBOX_ERROR.test(first) && harmless.size < MAX_HARMLESS_ERRORS) harmless.add(keyOf(first));
    return "ok";
  }
  const isRefusal = (line: string): boolean =>
    SANDBOX_ERROR.test(line) && !FROM_A_PROFILE.test(line) && !harmless.has(keyOf(line));
  const lastLines = output.slice(output.lastIndexOf("\n", output.length - 600) + 1).split(/\r?\n/);
  return lastLines.some(isRefusal) ? "denied" : "error";
}

/** A command that the sandbox stops at once may leave no event, and show only in what its cell printed. */
export function showsSandboxError(cellOutput: string): boolean {
  return SANDBOX_ERROR_IN_CELL.test(cellOutput.slice(-600));
}

export function mcpOutput(item: JsonObject): Output {
  const failure = asString(asObject(item.error).message);
  if (failure !== undefined) return { outcome: showsServerDown(failure) ? "server_down" : "error", text: failure };
  return { outcome: item.status === "failed" ? "error" : "ok", text: contentText(asObject(item.result).content) };
}

function refusalOutcome(text: string, call: ToolCall | undefined): Outcome {
  const start = /^\w+ failed for `/.test(text) ? Math.max(0, text.search(REASON_AFTER_COMMAND)) : 0;
  const reason = text.slice(start, start + 600);
  if (/blocked by \w+ hook/.test(reason)) return "hook_blocked";
  if (USER_REFUSAL.test(reason)) return "declined";
  if (/^(?:failed in sandbox|execution error)[^\n]*: command timed out/.test(reason)) return "timeout";
  if (POLICY_REFUSAL.test(reason)) return "denied";
  return call?.action.type === "mcp" && showsServerDown(text) ? "server_down" : "error";
}

/** Parts an output from what Codex says of it: in a heading, or in older logs in JSON around the output. */
function unwrap(output: string): { text: string; heading: string; metadata: JsonObject } {
  const wrapper = asObject(output.startsWith('{"output"') ? parseJson(output) : undefined);
  if (typeof wrapper.output === "string")
    return { text: wrapper.output, heading: "", metadata: asObject(wrapper.metadata) };
  const { 0: divider = "", index = 0 } = OUTPUT_HEADING.exec(output.slice(0, 400)) ?? {};
  return { text: output.slice(index + divider.length), heading: output.slice(0, index), metadata: {} };
}

/** Reads a result. Only the heading that Codex writes is trusted: the output below it may quote anything. */
export function readOutput(output: string, call: ToolCall | undefined, harmless: HarmlessErrors): Output {
  const { text, heading, metadata } = unwrap(output);
  const truncated =
    CUT.test(heading.startsWith("Script ") ? text : text.slice(0, 40)) || /^Total output lines: /m.test(heading);
  const exitCode = asNumber(EXIT_CODE.exec(heading)?.[1] ?? metadata.exit_code ?? FAILURE_IN_SANDBOX.exec(output)?.[1]);
  const seconds = asNumber(WALL_TIME.exec(heading)?.[1] ?? metadata.duration_seconds);
  const handle = exitCode === undefined ? STILL_RUNNING.exec(heading)?.[1] : undefined;
  let outcome: Outcome = "ok";
  if (exitCode !== undefined) outcome = commandOutcome(exitCode, text, harmless);
  else if (call?.action.type === "edit" && /^error:/i.test(text)) outcome = "error";
  else if (handle !== undefined) outcome = "running";
  else if (/^aborted\b|^Wall time: [^\n]*\naborted by user/.test(output)) outcome = "declined";
  else if (REFUSAL.test(output)) outcome = refusalOutcome(text, call);
  return { text, outcome, exitCode, truncated, handle, durationMs: seconds && Math.round(seconds * 1000) };
}
