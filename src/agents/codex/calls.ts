import {
  type Action,
  type Answer,
  argumentsOf,
  type FileChange,
  type JobStatus,
  type Outcome,
  type ToolCall,
} from "../../core/event.js";
import type { HookNews } from "../../core/hook.js";
import { asNumber, asObject, asString, type JsonObject, own, parseJson } from "../../core/json.js";
import { newRecent, type Recent, recall, remember, remembers } from "../../util/recent.js";
import { answersTo, contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import type { Job } from "../kit/jobs.js";
import { type CommandReport, callsInCell, reportsIn } from "./cells.js";
import {
  commandOutcome,
  type HarmlessErrors,
  mcpOutput,
  type Output,
  readOutput,
  showsSandboxError,
} from "./results.js";
import { actionOf, changesIn, commandAction, escalates, type Shell, scriptOf } from "./tools.js";

const REMEMBERED = 1000;
const AGENT_ENDS: Record<string, JobStatus> = {
  completed: "completed",
  errored: "failed",
  shutdown: "stopped",
  interrupted: "stopped",
};
const NOT_FAILURES: ReadonlySet<Outcome> = new Set(["ok", "running", "unknown"]);

export interface CallsState {
  shell: Shell;
  harmless: HarmlessErrors;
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
    shell: {},
    harmless: new Set(),
    mcpOutcomes: newRecent(REMEMBERED),
    answered: newRecent(REMEMBERED),
    nestedFailure: false,
    cellRanSomething: false,
  };
}

function answersIn(text: string, call: ToolCall): Answer[] {
  const replies = asObject(asObject(parseJson(text)).answers);
  return answersTo(argumentsOf(call).questions, ({ id }) => asObject(replies[asString(id) ?? ""]).answers);
}

/** The name of a command that is still running when its cell yields. `index` is its place in the cell. */
const cellJobName = (cell: unknown, index: number): string => `cell-${asString(cell) ?? asNumber(cell)}-${index}`;

/** The model's tool calls, the calls that its code cells make, and the jobs that either starts. */
export class Calls {
  readonly #out: EventWriter;
  readonly #state: CallsState;
  /** What events have said of open calls. No checkpoint is taken while a call is open, so this is not in the state. */
  readonly #early = new Map<string, { exitCode?: number; changes?: FileChange[] }>();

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
    const action = actionOf(name, input, this.#state.shell);
    this.#out.toolCall(id, name, input, action, { rawInput, escalates: escalates(input) });
    if (action.type === "cell") this.#state.nestedFailure = this.#state.cellRanSomething = false;
    // The provider runs these itself, and no output item follows.
    if (item.call_id === undefined) this.#out.toolResult(id, { text: "", isError: false, outcome: "ok" });
  }

  output(item: JsonObject): void {
    const [out, state] = [this.#out, this.#state];
    const callId = asString(item.call_id) ?? "";
    const call = out.openCall(callId);
    const whole = contentText(asObject(item.output).content ?? item.output);
    if (!call && remembers(state.answered, callId)) {
      out.notice(whole); // A cell's notify() comes as a further output of its call.
      return;
    }
    remember(state.answered, callId, true);
    const output = readOutput(whole, call, state.harmless);
    const [type, isScript] = [call?.action.type, whole.startsWith("Script ")];
    if (call && state.legacyHistory && type === "cell") this.#cellCalls(call, output);
    else if (call && state.legacyHistory && isScript && output.outcome === "ok") this.#cellEnded(call, output.text);
    const refused = type === "cell" && !state.cellRanSomething && showsSandboxError(output.text);
    const outcome = refused ? "denied" : (recall(state.mcpOutcomes, callId) ?? output.outcome);
    const aborted = outcome === "declined" && !/rejected/.test(output.text);
    const isError = (isScript && state.nestedFailure) || !(NOT_FAILURES.has(outcome) || aborted);
    if (isScript) state.nestedFailure = false;
    const changes = outcome === "ok" ? this.#early.get(callId)?.changes : undefined;
    const answers = call && type === "ask" ? answersIn(output.text, call) : undefined;
    const job = call && this.#polledBy(call);
    this.#early.delete(callId);
    out.joinEntry("TOOL_RESULTS");
    const { text, exitCode, truncated, durationMs } = output;
    out.toolResult(callId, {
      text,
      exitCode,
      truncated,
      durationMs,
      outcome,
      isError,
      changes,
      answers,
      ofJob: job?.jobId,
    });
    if (outcome === "hook_blocked") out.hookRefusedCall();
    if (call) this.#followJobs(call, output, job);
  }

  /** An `item_completed` event. Ids that start with `exec-` are what a cell really ran. */
  completed(item: JsonObject): void {
    const id = asString(item.id) ?? "";
    const isOpen = Boolean(this.#out.openCall(id)?.input);
    if (item.type === "SubAgentActivity") this.#subagentActivity(item, id);
    else if (id.startsWith("exec-")) this.#nestedItem(item, id);
    else if (item.type === "McpToolCall") remember(this.#state.mcpOutcomes, id, mcpOutput(item).outcome);
    else if (item.type === "FileChange" && isOpen) this.#early.set(id, { changes: changesIn(item.changes) });
    else if (item.type === "CommandExecution") {
      const [job, exitCode] = [this.#out.jobs.find(id), asNumber(item.exit_code)];
      if (isOpen) this.#early.set(id, { exitCode });
      // An open poll is about to show the job's last output, which belongs before its end.
      if (job && this.#out.openCalls().some((call) => this.#polledBy(call) === job)) job.exitCode = exitCode;
      else this.#endCommand(job, exitCode);
    }
  }

  /** When a hook runs, the log has the call and its exit code, and only the hook has its output. */
  join({ callId, response }: Extract<HookNews, { kind: "result" }>): void {
    const call = this.#out.openCall(callId);
    const exitCode = this.#early.get(callId)?.exitCode;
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

  #polledBy(call: ToolCall): Job | undefined {
    return call.name === "write_stdin" ? this.#out.jobs.find(argumentsOf(call).session_id) : undefined;
  }

  #nested(id: string, name: string, input: unknown, action: Action, output: Output, polled?: Job): void {
    const isError = !NOT_FAILURES.has(output.outcome);
    this.#state.nestedFailure ||= isError;
    this.#state.cellRanSomething = true;
    const call = this.#out.toolCall(id, name, input, action, { nested: true });
    this.#out.toolResult(id, { ...output, isError, ofJob: polled?.jobId });
    this.#followJobs(call, output, polled);
  }

  #commandOutput(report: CommandReport): Output {
    const { text, exitCode = -1, handle } = report;
    const unended = handle === undefined ? "unknown" : "running";
    return { ...report, outcome: exitCode < 0 ? unended : commandOutcome(exitCode, text, this.#state.harmless) };
  }

  #nestedItem(item: JsonObject, id: string): void {
    const report = (name: string, input: unknown, action: Action, output: Output): void =>
      this.#nested(
        id,
        name,
        input,
        action,
        item.status === "declined" ? { ...output, outcome: "declined", changes: undefined } : output,
      );
    if (item.type === "CommandExecution") {
      const output = this.#commandOutput({
        text: asString(item.aggregated_output) ?? "",
        exitCode: asNumber(item.exit_code),
      });
      report("exec_command", { cmd: scriptOf(item.command).script }, commandAction(item, this.#state.shell), output);
    } else if (item.type === "FileChange") {
      const changes = changesIn(item.changes);
      const output: Output =
        item.status === "failed" ? { outcome: "error", text: "" } : { outcome: "ok", text: "", changes };
      report("apply_patch", item.changes, { type: "edit", changes }, output);
    } else if (item.type === "McpToolCall") {
      const [server = "unknown", tool = "unknown"] = [item.server, item.tool].map(asString);
      report(`mcp__${server}__${tool}`, item.arguments, { type: "mcp", server }, mcpOutput(item));
    }
  }

  /** The calls that a cell's code names. Those of a cell that is still running go on as jobs. */
  #cellCalls(cell: ToolCall, { text, handle }: Output): void {
    const calls = callsInCell(asString(cell.input) ?? "");
    const reports = reportsIn(text, calls.length);
    for (const [index, { name, input }] of calls.entries()) {
      const report = handle === undefined ? reports[index] : { text: "", handle: cellJobName(handle, index) };
      const polled = this.#out.jobs.find(input.session_id);
      // A command that the code computes is unknown, and is worth a call only for how it ended.
      if (!report || (name === "exec_command" && !input.cmd && !report.exitCode && !report.handle)) continue;
      this.#nested(
        `exec-${cell.id}-${index}`,
        name,
        input,
        actionOf(name, input, this.#state.shell),
        this.#commandOutput(report),
        polled,
      );
    }
  }

  /** A `wait` brings what a cell printed at its end, and with that the ends of the cell's commands. */
  #cellEnded(wait: ToolCall, printed: string): void {
    const jobs: Job[] = [];
    const jobAt = (index: number): Job | undefined =>
      this.#out.jobs.find(cellJobName(argumentsOf(wait).cell_id, index));
    for (let job = jobAt(0); job; job = jobAt(jobs.length)) jobs.push(job);
    for (const [index, report] of reportsIn(printed, jobs.length).entries())
      this.#nested(
        `exec-${wait.id}-${index}`,
        wait.name,
        wait.input,
        wait.action,
        this.#commandOutput(report),
        jobs[index],
      );
  }

  #followJobs(call: ToolCall, { handle, exitCode, text }: Output, polled: Job | undefined): void {
    const { jobs } = this.#out;
    if (polled) {
      jobs.alias(polled, handle);
      this.#endCommand(polled, exitCode ?? polled.exitCode);
    } else if (call.action.type === "shell" && handle !== undefined) jobs.start(handle, call);
    else if (call.action.type === "delegate")
      this.#startDelegate(asString(asObject(parseJson(text)).agent_id), call.id);
    else if (call.action.type === "wait" && text.startsWith('{"status"')) {
      for (const [childId, state] of Object.entries(asObject(asObject(parseJson(text)).status)))
        jobs.end(jobs.find(childId), own(AGENT_ENDS, asString(state) ?? Object.keys(asObject(state))[0] ?? ""));
    }
  }

  #subagentActivity({ kind, agent_thread_id }: JsonObject, callId: string): void {
    if (kind === "started") this.#startDelegate(asString(agent_thread_id), callId);
    else this.#out.jobs.end(this.#out.jobs.find(agent_thread_id), own(AGENT_ENDS, asString(kind) ?? ""));
  }

  #startDelegate(childId: string | undefined, id: string): void {
    const { jobs } = this.#out;
    if (childId !== undefined && jobs.find(childId)?.ended !== false)
      jobs.linkChild(jobs.start(childId, { id }), childId, id);
  }

  #endCommand(job: Job | undefined, exitCode: number | undefined): void {
    if (exitCode !== undefined) this.#out.jobs.end(job, exitCode < 0 ? "stopped" : "completed", exitCode);
  }
}
