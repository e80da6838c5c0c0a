import { parse } from "unbash";
import type { Topic } from "../../core/coverage.js";
import type { Action, FileChange, Outcome } from "../../core/event.js";
import { asArray, asNumber, asObject, asString, type JsonObject, own } from "../../core/json.js";
import { addTokens, noTokens, tokensBeyond } from "../../core/tokens.js";
import { addTo } from "../../util/tally.js";
import { contentText, showsServerDown } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import type { HeadlessFormat } from "../kit/headless.js";
import type { DecoderContext } from "../kit/log-reader.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { outputOf, type RunMarks } from "../kit/runs.js";
import { commandOutcome, type HarmlessErrors, readOutput } from "./results.js";
import { actionOf, commandAction } from "./tools.js";
import { tokensOf } from "./usage.js";

const CHANGES: Record<string, FileChange["change"]> = { add: "create", delete: "delete" };
const SILENT_ITEMS = new Set<unknown>(["reasoning", "todo_list", "error"]);
const IN_SHELL = /^\S*sh -l?c /;
const MAX_UNWRAPPED_LENGTH = 10_000;
/** A call that was refused before it started leaves no item, and only this line on stderr. */
const REFUSED_CALL = /^.{0,2000}? ERROR codex_core::tools::router: error=/;

/** Other programs print JSON into the same file. Codex names its events as `thread.started` is named. */
const OWN_TYPE = /^[a-z_]{1,40}\.[a-z_.]{1,60}$/;

const MARKS: RunMarks = {
  isRecord: ({ type, message }) =>
    /^(?:thread|turn|item)\./.test(asString(type) ?? "") || (type === "error" && !!message),
  sessionIdIn: (record) => (record.type === "thread.started" ? asString(record.thread_id) : undefined),
};

/** The script inside `/bin/bash -lc '…'`. */
function unwrapped(command: string): string {
  if (!IN_SHELL.test(command) || command.length > MAX_UNWRAPPED_LENGTH) return command;
  const node = parse(command).commands[0]?.command;
  return (node?.type === "Command" ? asString(asObject(node.suffix[1]).value) : undefined) ?? command;
}

function callOf(item: JsonObject): { name: string; input: unknown; action: Action } | undefined {
  const [tool = "unknown", server = "unknown"] = [item.tool, item.server].map(asString);
  switch (item.type) {
    case "command_execution": {
      const cmd = unwrapped(asString(item.command) ?? "");
      return { name: "exec_command", input: { cmd }, action: commandAction({ cmd }, {}) };
    }
    case "file_change": {
      const changes = asArray(item.changes)
        .map(asObject)
        .map(({ path, kind }) => ({
          path: asString(path) ?? "",
          change: own(CHANGES, asString(kind) ?? "") ?? "modify",
        }));
      // The patch is not printed. The item's id keeps two edits of one file from looking the same.
      return { name: "apply_patch", input: { item: item.id, changes }, action: { type: "edit", changes } };
    }
    case "mcp_tool_call":
      return { name: `mcp__${server}__${tool}`, input: item.arguments, action: { type: "mcp", server } };
    case "collab_tool_call":
      return { name: tool, input: { prompt: item.prompt }, action: actionOf(tool, {}) };
    case "web_search":
      return { name: "web_search", input: { query: item.query }, action: { type: "search" } };
    default:
      return undefined;
  }
}

function decodeResult(id: string, item: JsonObject, harmless: HarmlessErrors, out: EventWriter): void {
  const exitCode = asNumber(item.exit_code);
  const text =
    asString(item.aggregated_output ?? asObject(item.error).message) ?? contentText(asObject(item.result).content);
  let outcome: Outcome = item.status === "failed" ? "error" : "ok";
  if (item.status === "declined") outcome = "denied";
  else if (exitCode !== undefined) outcome = commandOutcome(exitCode, text, harmless);
  else if (outcome === "error" && item.type === "mcp_tool_call" && showsServerDown(text)) outcome = "server_down";
  out.joinEntry("TOOL_RESULTS");
  out.toolResult(id, { text, isError: outcome !== "ok", outcome, exitCode });
  if (item.tool !== "spawn_agent") return;
  for (const childId of asArray(item.receiver_thread_ids).flatMap((one) => asString(one) ?? []))
    out.report({ kind: "child_link", childId, callId: id });
}

/** False for an item of an unknown type. */
function decodeItem(item: JsonObject, completed: boolean, harmless: HarmlessErrors, out: EventWriter): boolean {
  // Each process numbers its items from 0.
  const id = `${out.state.runs}.${asString(item.id) ?? ""}`;
  const call = callOf(item);
  if (call && !out.openCall(id)) {
    out.openEntry("ASSISTANT");
    out.toolCall(id, call.name, call.input, call.action);
  }
  if (call && completed) decodeResult(id, item, harmless, out);
  else if (item.type === "agent_message" && completed) {
    out.openEntry("ASSISTANT");
    out.assistantText(asString(item.text) ?? "");
  }
  return call !== undefined || item.type === "agent_message" || SILENT_ITEMS.has(item.type);
}

function decodeStderr(line: string, out: EventWriter): void {
  if (!out.running || !REFUSED_CALL.test(line)) return;
  const text = line.replace(REFUSED_CALL, "");
  const { outcome } = readOutput(text, undefined, new Set());
  if (outcome !== "denied" && outcome !== "hook_blocked") return;
  const [id, name] = [`line-${out.state.seq}`, text.startsWith("patch ") ? "apply_patch" : "exec_command"];
  out.openEntry("ASSISTANT");
  out.toolCall(id, name, undefined, { type: "other" });
  out.openEntry("TOOL_RESULTS");
  out.toolResult(id, { text, isError: true, outcome });
}

function read({ session, out, coverage }: DecoderContext): Topic[] {
  const counted = noTokens();
  const harmless: HarmlessErrors = new Set();
  let lacksUsage = false;
  let lastType = "";
  for (const { record, text = "", line, offset } of outputOf(session, MARKS, coverage)) {
    out.moveTo(line, offset, null);
    const type = asString(record?.type) ?? "(no type)";
    // Only the first record of a run names its thread, so runs that printed at once cannot be told apart.
    const isOutOfTurn =
      type === "turn.started"
        ? lastType !== "thread.started" && out.running
        : type === "turn.completed" && !out.running;
    if (session.run && isOutOfTurn)
      coverage.corrupt({ path: session.path, line, offset, cause: "it is mixed in from another run" });
    if (/^(?:thread|turn)\./.test(type)) lastType = type;
    if (!record) decodeStderr(text, out);
    else if (type === "turn.started") {
      out.prompt("", false);
      lacksUsage = true;
    } else if (type === "turn.completed") {
      // The thread's running total, which says nothing of any one response.
      const usage = tokensBeyond(tokensOf(asObject(record.usage)), counted);
      addTokens(counted, usage);
      out.attempt({ final: true, usage, isSum: true, sideWork: true });
      out.endRun("completed");
      lacksUsage = false;
    } else if (type === "turn.failed") {
      const message = asString(asObject(record.error).message) ?? "";
      out.failRun(message, { error: classifyProviderError(message) });
    } else if (type === "error") {
      const message = asString(record.message) ?? "";
      if (message.startsWith("Reconnecting")) out.attempt({ final: false, error: classifyProviderError(message) });
    } else if (type.startsWith("item.")) {
      const item = asObject(record.item);
      if (!decodeItem(item, type === "item.completed", harmless, out))
        addTo(coverage.unknownKinds, `item/${asString(item.type) ?? ""}`);
    } else if (type !== "thread.started" && OWN_TYPE.test(type)) addTo(coverage.unknownKinds, type);
  }
  return lacksUsage ? ["tokens"] : [];
}

/** The output of `codex exec --json`. */
export const headless: HeadlessFormat = {
  records: ["tokens", "provider_errors", "retries", "turn_ends", "tool_calls"],
  usageComes: "after-content",
  marks: MARKS,
  read,
};
