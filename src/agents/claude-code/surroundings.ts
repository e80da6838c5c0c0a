import { stripVTControlCharacters } from "node:util";
import type { EventOf } from "../../core/event.js";
import { HOOK_PREFIX } from "../../core/hook.js";
import { asArray, asNumber, asObject, asString, type JsonObject } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";

/** Hooks, MCP servers and instruction files, as each version of the CLI reports them. */

const HOOK_OUTCOMES = new Map<unknown, EventOf<"hook">["outcome"]>([
  ["hook_success", "ok"],
  ["hook_blocking_error", "blocked"],
  ["hook_stopped_continuation", "halted"],
  ["hook_non_blocking_error", "failed"],
  ["hook_error_during_execution", "failed"],
]);

export interface StopHooksState {
  /** How many failures have left an attachment since the last summary. */
  reported: number;
  /** The last summary showed a failure. */
  failing: boolean;
}

const NOTABLE_HOOK_MS = 10_000;
const BLOCKED_PROMPT = /^(\w+) operation blocked by hook:\s*(?:\[([^\]\n]*)\])?/;
const STOP_FEEDBACK = /^(\w*Stop) hook feedback:\n\[([^\]\n]+)\]:/;
/** The other `hookErrors` are the reasons of hooks that blocked. */
const STOP_FAILURE = /^Failed (?:with non-blocking status code|to run)/;
const FAILED_IN_WORDS = /^(\w+)(?::\S+)? \[([^\n]*?)\] failed (?:with non-blocking status code (\d+)|to run)/;

/** A hook's own words, without those that the CLI puts before them or in their place. */
const hookWords = (stderr: unknown): string | undefined =>
  asString(stderr)?.replace(/^Failed with non-blocking status code: (?:No stderr output)?/, "") || undefined;

export function decodeAttachment(attachment: JsonObject, stopHooks: StopHooksState, out: EventWriter): void {
  // A hook that is cancelled without a timeout was stopped by the user.
  const timedOut = attachment.type === "hook_cancelled" && attachment.timedOut === true;
  const outcome = timedOut ? "failed" : HOOK_OUTCOMES.get(attachment.type);
  if (asString(asObject(attachment.blockingError).blockingError)?.startsWith(HOOK_PREFIX)) return;
  if (outcome) {
    const command = asString(attachment.command) ?? asString(asObject(attachment.blockingError).command);
    const name = command ?? asString(attachment.hookName) ?? "hook";
    const event = asString(attachment.hookEvent) ?? "unknown";
    if (event === "Stop" && outcome === "failed") stopHooks.reported++;
    // The times of Stop hooks are taken from their summary, which has those of the silent ones too.
    const durationMs = event === "Stop" ? undefined : asNumber(attachment.durationMs);
    const failure = outcome === "failed" ? { message: hookWords(attachment.stderr), timedOut } : undefined;
    const exitCode = asNumber(attachment.exitCode);
    out.report({ kind: "hook", event, name, outcome, exitCode, durationMs, ...failure });
  } else if (attachment.type === "nested_memory") {
    out.instructions("file", asString(attachment.path) ?? "", asString(asObject(attachment.content).content));
  } else if (attachment.type === "instructions") {
    for (const { path, content } of asArray(attachment.files).map(asObject))
      out.instructions("file", asString(path) ?? "", asString(content));
  } else if (attachment.type === "invoked_skills") {
    for (const { name, content } of asArray(attachment.skills).map(asObject))
      out.instructions("skill", asString(name) ?? "", asString(content));
  } else if (attachment.type === "deferred_tools_delta") {
    for (const failed of asArray(attachment.failedMcpServers)) {
      const server = asString(asObject(failed).name) ?? asString(failed) ?? "unknown";
      out.report({ kind: "mcp_server", server, state: "failed" });
    }
  }
}

/**
 * Every turn ends in a summary of its Stop hooks. Worth an event are slow hooks, failures that left no attachment, and
 * the first clean run after a failure. An error does not name its hook, so the hook is known only if it ran alone.
 */
export function decodeStopSummary(summary: JsonObject, state: StopHooksState, out: EventWriter): void {
  const hooks = asArray(summary.hookInfos)
    .map(asObject)
    .map((info) => ({ name: asString(info.command) ?? "hook", durationMs: asNumber(info.durationMs) ?? 0 }));
  for (const hook of hooks)
    if (hook.durationMs >= NOTABLE_HOOK_MS) out.report({ kind: "hook", event: "Stop", outcome: "ok", ...hook });
  const name = (hooks.length === 1 && hooks[0]?.name) || "hook";
  const failures = asArray(summary.hookErrors).filter((error) => STOP_FAILURE.test(asString(error) ?? ""));
  for (const error of failures.slice(state.reported))
    out.report({ kind: "hook", event: "Stop", name, outcome: "failed", message: hookWords(error) });
  if (state.failing && failures.length === 0) out.report({ kind: "hook", event: "Stop", name, outcome: "ok" });
  state.failing = failures.length > 0;
  state.reported = 0;
}

/** A `system` record's words, which are all that 1.0 keeps of a hook. */
export function decodeSystemWords(content: string, out: EventWriter): void {
  const words = stripVTControlCharacters(content.slice(0, 2000));
  const [, blockedEvent, blocker = "hook"] = BLOCKED_PROMPT.exec(words) ?? [];
  if (blockedEvent) out.report({ kind: "hook", event: blockedEvent, name: blocker, outcome: "blocked" });
  const [start = "", event, name = "hook", code] = FAILED_IN_WORDS.exec(words) ?? [];
  const message = words.slice(start.length).replace(/^: (?:No stderr output)?/, "") || undefined;
  if (event)
    out.report({ kind: "hook", event, name, outcome: "failed", exitCode: code ? Number(code) : undefined, message });
}

/** A Stop hook that exits 2 leaves only the message that sends the model back to work. */
export function decodeStopFeedback(text: string, out: EventWriter): void {
  const [, event, name = "hook"] = STOP_FEEDBACK.exec(text) ?? [];
  if (event) out.report({ kind: "hook", event, name, outcome: "blocked" });
}

/** A call that a PreToolUse hook refused: the result names the hook's command in brackets. */
export function decodeBlockedCall(resultText: string, out: EventWriter): void {
  const name = /\[([^\]\n]{1,600})\]:/.exec(resultText.slice(0, 600))?.[1] ?? "hook";
  out.report({ kind: "hook", event: "PreToolUse", name, outcome: "blocked" });
}
