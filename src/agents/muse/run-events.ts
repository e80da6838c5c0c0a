import type { Billing, JobStatus, Outcome } from "../../core/event.js";
import { asArray, asCount, asNumber, asObject, asString, type JsonObject, own, parseJson } from "../../core/json.js";
import { newRecent, type Recent, recall, remember } from "../../util/recent.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { actionOf, resultOf } from "./tools.js";

const REMEMBERED_CALLS = 1000;
const TASK_ENDS: Record<string, JobStatus> = { completed: "completed", cancelled: "cancelled" };
const SILENT_KINDS = new Set(
  `context_block_diagnostic model_input_trace_recorded model_request_configured model_response_created
  provider_request_options_configured reasoning_committed resource_usage_sampled task_stream_linked`.split(/\s+/),
);

function billingOf(usage: JsonObject): Billing {
  const cache_read = asCount(usage.cache_read_tokens) || asCount(usage.cached_tokens);
  const cache_write = asCount(usage.cache_write_tokens);
  const input = Math.max(0, asCount(usage.input_tokens) - cache_read);
  const cacheUnrecorded = asNumber(usage.cache_read_tokens ?? usage.cached_tokens) === undefined;
  return { usage: { input, output: asCount(usage.output_tokens), cache_read, cache_write }, cacheUnrecorded };
}

export interface RunsState {
  provider: string | undefined;
  /** What other records have said of a call before its result came. */
  foreseen: Recent<string, { outcome: Outcome; taskId?: string }>;
  approvals: Recent<string, { callId: string; tool: string }>;
  /** The run has produced nothing since its start or its last tool result. */
  silent: boolean;
  responded: boolean;
  failureReported: boolean;
  badSettings: boolean;
}

export function newRunsState(): RunsState {
  return {
    provider: undefined,
    foreseen: newRecent(REMEMBERED_CALLS),
    approvals: newRecent(REMEMBERED_CALLS),
    silent: true,
    responded: false,
    failureReported: false,
    badSettings: false,
  };
}

/** The events of `runtime.session` records: runs, the tasks within them, and approvals. */
export class RunEvents {
  readonly #out: EventWriter;
  readonly #noteUnknown: (kind: string) => void;
  readonly #state: RunsState;

  constructor(state: RunsState, out: EventWriter, noteUnknown: (kind: string) => void) {
    this.#state = state;
    this.#out = out;
    this.#noteUnknown = noteUnknown;
  }

  useProvider(provider: string | undefined): void {
    this.#state.provider = provider ?? this.#state.provider;
  }

  foresee(callId: string, outcome: Outcome, taskId?: string): void {
    remember(this.#state.foreseen, callId, { outcome, taskId });
  }

  decode(payload: JsonObject): void {
    const event = asObject(payload.event);
    if (payload.kind === "task") this.#task(event);
    else if (payload.kind === "approval") this.#approval(event);
    else this.#run(event, asString(payload.run_id));
  }

  #run(event: JsonObject, runId: string | undefined): void {
    const out = this.#out;
    const kind = asString(event.kind) ?? "(no kind)";
    switch (kind) {
      case "started":
        out.prompt(asString(event.prompt) ?? "", false, false, runId);
        this.#state.silent = true;
        this.#state.responded = this.#state.failureReported = this.#state.badSettings = false;
        break;
      case "model_completed":
        this.#modelCompleted(event);
        break;
      case "goal_usage_attribution":
        this.#attribution(asObject(event.record));
        break;
      case "assistant_message_committed":
        this.#message(asString(event.text) ?? "");
        break;
      case "assistant_tool_calls_committed":
        for (const call of asArray(event.tool_calls)) this.#call(asObject(call));
        break;
      case "tool_result_batch_committed":
      case "tool_results_committed":
      case "tool_result_committed":
      case "tool_result":
        for (const result of Array.isArray(event.results) ? event.results : [event.result ?? event])
          this.#result(asObject(result));
        break;
      case "model_failure_terminal_intent":
        this.#fail(asString(event.reason) ?? "");
        break;
      case "run_fatal_error_classified":
        this.#state.badSettings = event.error_class === "config_error"; // `terminal` follows, with the reason.
        break;
      case "terminal":
        this.#terminal(event);
        break;
      case "context_compaction_installed":
        out.compaction();
        break;
      case "hook_run_terminal":
        this.#hook(event);
        break;
      case "inbox_item_queued": {
        const { source, task_id, terminal_kind } = { ...event, ...asObject(event.source) };
        out.notice(asString(event.text ?? event.body) ?? "", source === "user_steer" ? "user" : "notification");
        if (source === "background_task_terminal")
          out.jobs.end(out.jobs.find(task_id), own(TASK_ENDS, asString(terminal_kind) ?? "") ?? "failed");
        break;
      }
      case "memory_reminder_child_session_linked":
        out.report({ kind: "child_link", childId: asString(event.child_session_id) ?? "", helper: true });
        break;
      default:
        if (!SILENT_KINDS.has(kind)) this.#noteUnknown(`run/${kind}`);
    }
  }

  #modelCompleted(event: JsonObject): void {
    const finishReason = asString(event.finish_reason);
    this.#state.responded = true;
    this.#out.attempt({
      final: true,
      model: asString(event.model),
      provider: this.#state.provider,
      ...(event.usage !== undefined && billingOf(asObject(event.usage))),
      latencyMs: asNumber(event.duration_ms),
      finishReason,
      cutOff: /^(?:length|max_(?:output_)?tokens)$/.test(finishReason ?? ""),
    });
  }

  /** Of the usage families, only compaction is recorded nowhere else. */
  #attribution(record: JsonObject): void {
    if (record.usage_family !== "compaction") return;
    this.#out.attempt({
      id: asString(record.usage_id),
      final: true,
      provider: this.#state.provider,
      ...billingOf(asObject(record.quantity)),
      sideWork: true,
    });
  }

  #message(text: string): void {
    if (!/\S/.test(text)) return;
    this.#state.silent = false;
    this.#out.joinEntry("ASSISTANT");
    this.#out.assistantText(text);
  }

  #call(call: JsonObject): void {
    const name = asString(call.name) ?? "unknown";
    const rawInput = asString(call.args);
    const input = rawInput === undefined ? call.args : (parseJson(rawInput) ?? rawInput);
    this.#state.silent = false;
    this.#out.joinEntry("ASSISTANT");
    this.#out.toolCall(
      asString(call.call_id) ?? asString(call.id) ?? "",
      name,
      input,
      actionOf(name, asObject(input)),
      { rawInput },
    );
    if (name === "submit_reminder_decision") this.#out.report({ kind: "session_info", helper: true });
  }

  #result(result: JsonObject): void {
    const out = this.#out;
    const callId = asString(result.tool_call_id) ?? asString(result.call_id) ?? "";
    const call = out.openCall(callId);
    const ended = resultOf(asString(result.text) ?? "", call);
    const { outcome, taskId } = recall(this.#state.foreseen, callId) ?? { outcome: ended.outcome };
    [this.#state.silent, this.#state.responded] = [true, false];
    out.joinEntry("TOOL_RESULTS");
    out.toolResult(callId, { ...ended, outcome });
    const childId =
      call?.action.type === "delegate" ? asString(asObject(parseJson(ended.text)).subagent_id) : undefined;
    if (childId) out.jobs.linkChild(out.jobs.start(childId, { id: callId }), childId, callId);
    else if (outcome === "running" && call?.action.type === "shell")
      out.jobs.alias(out.jobs.start(callId, call), taskId);
  }

  #fail(reason: string): void {
    this.#state.failureReported = true;
    this.#out.failure(reason);
    if (this.#state.badSettings) this.#out.report({ kind: "state_fault", fault: "run_config" });
    else this.#out.attempt({ final: true, provider: this.#state.provider, error: classifyProviderError(reason) });
  }

  #terminal(event: JsonObject): void {
    const outcome = event.terminal === "failed" || event.terminal === "cancelled" ? event.terminal : "completed";
    if (outcome === "failed" && !this.#state.failureReported) this.#fail(asString(event.reason) ?? "");
    if (outcome === "completed" && this.#state.silent && this.#state.responded)
      this.#out.report({ kind: "empty_response" });
    this.#out.endRun(outcome, asNumber(event.turn_duration_ms));
  }

  #hook(event: JsonObject): void {
    const exitCode = asNumber(event.exit_code);
    const broke = event.status === "failed" || event.status === "timed_out" || Boolean(exitCode);
    const outcome = exitCode === 2 || event.status === "blocked" ? "blocked" : broke ? "failed" : "ok";
    const name = asString(event.hook_key) ?? "hook";
    this.#out.report({ kind: "hook", event: asString(event.event) ?? "unknown", name, outcome, exitCode });
  }

  #task(event: JsonObject): void {
    const details = asObject(event.details);
    if (event.kind !== "status" || details.phase !== "retry_scheduled") return;
    const facet = asArray(details.facets)
      .map(asObject)
      .find((item) => item.kind === "external_attempt");
    if (!facet) return;
    const error = classifyProviderError(asString(facet.error_kind) ?? "", asNumber(facet.http_status));
    this.#out.attempt({ final: false, provider: this.#state.provider, error });
  }

  #approval(event: JsonObject): void {
    const out = this.#out;
    const actionId = asString(event.pending_action_id) ?? "";
    if (event.kind === "requested") {
      const subject = { callId: asString(event.tool_call_id) ?? "", tool: asString(event.tool_name) ?? "unknown" };
      remember(this.#state.approvals, actionId, subject);
      out.report({ kind: "approval", ...subject, state: "requested" });
    } else if (event.kind === "decision_applied") {
      const subject = recall(this.#state.approvals, actionId) ?? { callId: "", tool: "unknown" };
      const refused = /den[iy]|reject|abort|declin/i.test(JSON.stringify([event.decision, event.policy_result]));
      const byUser = /human|user/i.test(JSON.stringify(event.decision_source ?? ""));
      const state = refused ? (byUser ? "declined" : "denied") : "granted";
      if (state !== "granted") this.foresee(subject.callId, state);
      else if (out.state.time !== null) out.toolStarted(subject.callId, out.state.time);
      out.report({ kind: "approval", ...subject, state });
    }
  }
}
