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
const NOTABLE_HOOK_MS = 10_000;
const BLOCKED_PROMPT = /^(\w+) operation blocked by hook:\s*(?:\[([^\]\n]*)\])?/;
const STOP_FEEDBACK = /^(\w*Stop) hook feedback:\n\[([^\]\n]+)\]:/;
const FAILED_IN_WORDS = /^(\w+)(?::\S+)? \[([^\n]*?)\] failed (?:with non-blocking status code (\d+)|to run)/;

export function decodeAttachment(attachment: JsonObject, out: EventWriter): void {
  // A hook that is cancelled without a timeout was stopped by the user.
  const timedOut = attachment.type === "hook_cancelled" && attachment.timedOut === true;
  const outcome = timedOut ? "failed" : HOOK_OUTCOMES.get(attachment.type);
  if (asString(asObject(attachment.blockingError).blockingError)?.startsWith(HOOK_PREFIX)) return;
  if (outcome) {
    const command = asString(attachment.command) ?? asString(asObject(attachment.blockingError).command);
    const name = command ?? asString(attachment.hookName) ?? "hook";
    const event = asString(attachment.hookEvent) ?? "unknown";
    // The times of Stop hooks are taken from their summary, which has those of the silent ones too.
    const durationMs = event === "Stop" ? undefined : asNumber(attachment.durationMs);
    out.report({ kind: "hook", event, name, outcome, exitCode: asNumber(attachment.exitCode), durationMs });
  } else if (attachment.type === "nested_memory") {
    out.instructions("file", asString(attachment.path) ?? "", asString(asObject(attachment.content).content));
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

/** Every turn ends in a summary of its Stop hooks. Only the slow ones are worth an event. */
export function decodeStopSummary(summary: JsonObject, out: EventWriter): void {
  for (const info of asArray(summary.hookInfos).map(asObject)) {
    const durationMs = asNumber(info.durationMs) ?? 0;
    const name = asString(info.command) ?? "hook";
    if (durationMs >= NOTABLE_HOOK_MS) out.report({ kind: "hook", event: "Stop", name, outcome: "ok", durationMs });
  }
}

/** A `system` record's words, which are all that 1.0 keeps of a hook. */
export function decodeSystemWords(content: string, out: EventWriter): void {
  const words = stripVTControlCharacters(content.slice(0, 2000));
  const [, blockedEvent, blocker = "hook"] = BLOCKED_PROMPT.exec(words) ?? [];
  if (blockedEvent) out.report({ kind: "hook", event: blockedEvent, name: blocker, outcome: "blocked" });
  const [, event, name = "hook", code] = FAILED_IN_WORDS.exec(words) ?? [];
  if (event) out.report({ kind: "hook", event, name, outcome: "failed", exitCode: code ? Number(code) : undefined });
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
