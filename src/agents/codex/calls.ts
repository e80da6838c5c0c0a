import { argumentsOf, type FileChange, type JobStatus, type Outcome, type ToolCall } from "../../core/event.js";
import type { HookNews } from "../../core/hook.js";
import { asNumber, asObject, asString, type JsonObject, own, parseJson } from "../../core/json.js";
import { forget, newRecent, type Recent, recall, remember, remembers } from "../../util/recent.js";
import { contentText, showsServerDown } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { exitReason } from "../kit/jobs.js";
import {
  actionOf,
  commandOutcome,
  commandsOfCell,
  commandText,
  escalates,
  shellAction,
  showsSandboxWall,
  type Verdict,
  verdictOf,
} from "./tools.js";

const REMEMBERED = 1000;
const CHANGE_KINDS: Record<string, FileChange["change"]> = { add: "create", delete: "delete" };
const AGENT_ENDS: Record<string, JobStatus> = { completed: "completed", errored: "failed", shutdown: "stopped" };
const NOT_FAILURES: ReadonlySet<Outcome> = new Set(["ok", "running", "unknown"]);

function mcpOutcome(item: JsonObject): { outcome: Outcome; text: string } {
  const failure = asString(asObject(item.error).message);
  if (failure !== undefined) return { outcome: showsServerDown(failure) ? "server_down" : "error", text: failure };
  return { outcome: item.status === "failed" ? "error" : "ok", text: contentText(asObject(item.result).content) };
}

export interface CallsState {
  /** Job ids, under their own and under the id of the call that started them. */
  openJobs: Recent<string, string>;
  /** How MCP calls ended: their text alone does not say. */
  mcpOutcomes: Recent<string, Outcome>;
  answered: Recent<string, true>;
  nestedFailure: boolean;
  cellRanSomething: boolean;
  /** In legacy history mode, no event records the commands that a cell runs. */
  legacyHistory?: boolean;
}

export function newCallsState(): CallsState {
  return {
    openJobs: newRecent(REMEMBERED),
    mcpOutcomes: newRecent(REMEMBERED),
    answered: newRecent(REMEMBERED),
    nestedFailure: false,
    cellRanSomething: false,
  };
}

/** The model's tool calls, the calls that its code cells make, and the jobs that either starts. */
export class Calls {
  readonly #out: EventWriter;
  readonly #state: CallsState;
  /** Of the commands that have ended, and whose output is not logged yet. */
  readonly #exitCodes = new Map<string, number | undefined>();

  constructor(state: CallsState, out: EventWriter) {
    this.#state = state;
    this.#out = out;
  }

  call(item: JsonObject): void {
    const namespace = asString(item.namespace);
    const bareName = asString(item.name) ?? String(item.type).replace(/_call$/, "");
    const name = namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__${bareName}` : bareName;
    const rawInput = asString(item.arguments);
    const input =
      rawInput === undefined ? (item.input ?? item.action ?? item.arguments) : (parseJson(rawInput) ?? rawInput);
    const id = asString(item.call_id) ?? asString(item.id) ?? "";
    const call = this.#out.toolCall(id, name, input, actionOf(name, input), { rawInput, escalates: escalates(input) });
    if (call.action.type === "cell") this.#state.nestedFailure = this.#state.cellRanSomething = false;
    // The provider runs these itself, and no output item follows.
    if (item.call_id === undefined) this.#out.toolResult(id, { text: "", isError: false, outcome: "ok" });
  }

  output(item: JsonObject): void {
    const callId = asString(item.call_id) ?? "";
    const call = this.#out.openCall(callId);
    const output = contentText(asObject(item.output).content ?? item.output);
    if (!call && remembers(this.#state.answered, callId)) {
      this.#out.notice(output); // A cell's notify() comes as a further output of its call.
      return;
    }
    remember(this.#state.answered, callId, true);
    this.#exitCodes.delete(callId);
    const verdict = verdictOf(output, call);
    if (call?.action.type === "cell" && this.#state.legacyHistory) {
      for (const [index, command] of commandsOfCell(asString(call.input) ?? "", verdict.text).entries())
        this.#nested(command, `exec-${callId}-${index}`);
    }
    const walled = call?.action.type === "cell" && !this.#state.cellRanSomething && showsSandboxWall(verdict.text);
    const outcome = walled ? "denied" : (recall(this.#state.mcpOutcomes, callId) ?? verdict.outcome);
    const aborted = outcome === "declined" && !/rejected/.test(verdict.text);
    const heldFailure = output.startsWith("Script ") && this.#state.nestedFailure;
    if (heldFailure) this.#state.nestedFailure = false;
    const isError = heldFailure || !(NOT_FAILURES.has(outcome) || aborted);
    this.#out.joinEntry("TOOL_RESULTS", "tool");
    this.#out.toolResult(callId, { ...verdict, outcome, isError });
    if (outcome === "hook_blocked") {
      this.#out.emit({ kind: "hook", at: this.#out.at, event: "PreToolUse", name: "hook", outcome: "blocked" });
    }
    if (call) this.#followJobs(call, verdict);
  }

  /** An `item_completed` event. Ids that start with `exec-` are what a cell really ran. */
  completed(item: JsonObject): void {
    const id = asString(item.id) ?? "";
    if (item.type === "SubAgentActivity") this.#subagentActivity(item, id);
    else if (id.startsWith("exec-")) this.#nested(item, id);
    else if (item.type === "McpToolCall") remember(this.#state.mcpOutcomes, id, mcpOutcome(item).outcome);
    else if (item.type === "CommandExecution") {
      if (this.#out.openCall(id)) this.#exitCodes.set(id, asNumber(item.exit_code));
      this.#endCommand(id, asNumber(item.exit_code));
    }
  }

  /** When a hook runs, the log has the call and its exit code, and only the hook has its output. */
  join({ callId, response }: Extract<HookNews, { kind: "result" }>): void {
    const call = this.#out.openCall(callId);
    const exitCode = this.#exitCodes.get(callId);
    if (!call || (call.action.type === "shell" && exitCode === undefined)) return;
    const heading = exitCode === undefined ? "" : `Process exited with code ${exitCode}\nOutput:\n`;
    this.output({ call_id: callId, output: heading + contentText(asObject(response).content ?? response) });
  }

  /** A `patch_apply_end` or `mcp_tool_call_end` event, which older logs have in place of `item_completed`. */
  ended(event: JsonObject): void {
    const id = event.call_id;
    if (event.type === "patch_apply_end") {
      const status = event.status ?? (event.success === false ? "failed" : "completed");
      this.completed({ type: "FileChange", id, changes: event.changes, status });
      return;
    }
    const { Ok: result, Err: message } = asObject(event.result);
    const status = asObject(result).isError === true ? "failed" : "completed";
    this.completed({ ...asObject(event.invocation), type: "McpToolCall", id, status, result, error: { message } });
  }

  #nested(item: JsonObject, id: string): void {
    const report = (
      name: string,
      input: unknown,
      action: ToolCall["action"],
      result: Omit<Verdict, "truncated">,
    ): void => {
      const outcome = item.status === "declined" ? "declined" : result.outcome;
      const isError = !NOT_FAILURES.has(outcome);
      this.#state.nestedFailure ||= isError;
      this.#state.cellRanSomething = true;
      this.#out.toolCall(id, name, input, action, { nested: true });
      this.#out.toolResult(id, { ...result, outcome, isError });
    };
    if (item.type === "CommandExecution") {
      const cmd = commandText(item.command);
      const text = asString(item.aggregated_output) ?? "";
      const exitCode = asNumber(item.exit_code);
      const outcome = exitCode === undefined || exitCode < 0 ? "unknown" : commandOutcome(exitCode, text);
      report("exec_command", { cmd }, shellAction(cmd), { outcome, exitCode, text });
    } else if (item.type === "FileChange") {
      const changes = Object.entries(asObject(item.changes)).map(([path, detail]): FileChange => {
        return { path, change: own(CHANGE_KINDS, asString(asObject(detail).type) ?? "") ?? "modify" };
      });
      report(
        "apply_patch",
        item.changes,
        { type: "edit", changes },
        { outcome: item.status === "failed" ? "error" : "ok", text: "" },
      );
    } else if (item.type === "McpToolCall") {
      const server = asString(item.server) ?? "unknown";
      report(
        `mcp__${server}__${asString(item.tool) ?? "unknown"}`,
        item.arguments,
        { type: "mcp", server },
        mcpOutcome(item),
      );
    }
  }

  #followJobs(call: ToolCall, { handle, exitCode, text }: Verdict): void {
    if (call.action.type === "shell" && handle !== undefined) {
      for (const key of [handle, call.id]) remember(this.#state.openJobs, key, handle);
      const { command } = call.action;
      this.#out.emit({ kind: "job_start", at: this.#out.at, jobId: handle, type: "shell", callId: call.id, command });
    } else if (call.action.type === "delegate")
      this.#startDelegate(asString(asObject(parseJson(text)).agent_id), call.id);
    else if (call.name === "write_stdin") this.#endCommand(String(asNumber(argumentsOf(call).session_id)), exitCode);
    else if (call.action.type === "wait" && text.startsWith('{"status"')) {
      for (const [childId, state] of Object.entries(asObject(asObject(parseJson(text)).status))) {
        this.#endJob(childId, own(AGENT_ENDS, asString(state) ?? Object.keys(asObject(state))[0] ?? ""), { childId });
      }
    }
  }

  #subagentActivity(item: JsonObject, callId: string): void {
    const childId = asString(item.agent_thread_id);
    if (item.kind === "started") this.#startDelegate(childId, callId);
    else if (childId)
      this.#endJob(childId, item.kind === "interrupted" ? "stopped" : own(AGENT_ENDS, asString(item.kind) ?? ""), {
        childId,
      });
  }

  #startDelegate(childId: string | undefined, callId: string): void {
    if (childId === undefined || remembers(this.#state.openJobs, childId)) return;
    remember(this.#state.openJobs, childId, childId);
    this.#out.emit({ kind: "job_start", at: this.#out.at, jobId: childId, type: "delegate", callId });
    this.#out.emit({ kind: "child_link", at: this.#out.at, childId, callId });
  }

  #endCommand(key: string, exitCode: number | undefined): void {
    if (exitCode !== undefined)
      this.#endJob(key, exitCode === 0 ? "completed" : exitCode < 0 ? "stopped" : "failed", { exitCode });
  }

  #endJob(key: string, status: JobStatus | undefined, more: { exitCode?: number; childId?: string }): void {
    const jobId = recall(this.#state.openJobs, key);
    if (jobId === undefined || status === undefined || !remembers(this.#state.openJobs, jobId)) return;
    forget(this.#state.openJobs, jobId);
    this.#out.emit({
      kind: "job_end",
      at: this.#out.at,
      jobId,
      status,
      reason: exitReason(status, more.exitCode),
      ...more,
    });
  }
}
