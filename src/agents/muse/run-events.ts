import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import { recall } from "../../util/recent.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import { decodeInboxItem } from "./inbox.js";
import { type Context, newRun } from "./state.js";
import { decodeLaunch } from "./subagents.js";
import { actionOf, resultOf } from "./tools.js";
import { billingOf } from "./usage.js";

const ENDINGS = ["completed", "failed", "cancelled"] as const;
const OWN_ERRORS = ["environment_error", "log_error", "projection_error", "workflow_launch_error"];

/** A run that an item of the inbox began has the prompt "". */
function start({ state, out }: Context, prompt: string, runId: string | undefined): void {
  state.run = newRun();
  out.endRun("abandoned");
  out.startRun(runId);
  if (prompt) out.userInput(prompt);
}

function modelCompleted({ state, out }: Context, event: JsonObject): void {
  const finishReason = asString(event.finish_reason);
  state.run.response = state.run.response === "text" ? "both" : "usage";
  out.attempt({
    final: true,
    model: asString(event.model),
    provider: state.provider,
    ...(event.usage !== undefined && billingOf(asObject(event.usage))),
    latencyMs: asNumber(event.duration_ms),
    finishReason,
    cutOff: /^(?:length|max_(?:output_)?tokens)$/.test(finishReason ?? ""),
  });
}

/** Of the usage families, only compaction is recorded nowhere else. */
function attribution({ state, out }: Context, record: JsonObject): void {
  if (record.usage_family !== "compaction") return;
  const billing = billingOf(asObject(record.quantity));
  out.attempt({ id: asString(record.usage_id), final: true, provider: state.provider, ...billing, sideWork: true });
}

function message({ state: { run }, out }: Context, text: string): void {
  if (!/\S/.test(text)) return;
  const isLate = run.response === "usage";
  out.usageComes = isLate ? "before-content" : "after-content";
  if (run.response === "both") out.openEntry("ASSISTANT");
  else out.joinEntry("ASSISTANT");
  out.assistantText(text);
  out.usageComes = "before-content";
  run.response = isLate ? "both" : "text";
}

function call({ state, out }: Context, logged: JsonObject): void {
  const name = asString(logged.name) ?? "unknown";
  const rawInput = asString(logged.args);
  const input = rawInput === undefined ? logged.args : (parseJson(rawInput) ?? rawInput);
  const id = asString(logged.call_id) ?? asString(logged.id) ?? "";
  state.run.response = "both";
  out.joinEntry("ASSISTANT");
  out.toolCall(id, name, input, actionOf(name, asObject(input)), { rawInput });
  if (name === "submit_reminder_decision") out.report({ kind: "session_info", helper: true });
}

function result(context: Context, logged: JsonObject): void {
  const { state, out } = context;
  const callId = asString(logged.tool_call_id) ?? asString(logged.call_id) ?? "";
  const answered = out.openCall(callId);
  const ended = resultOf(asString(logged.text) ?? "", answered);
  const { outcome, taskId } = recall(state.foreseen, callId) ?? { outcome: ended.outcome };
  state.run.response = "nothing";
  out.joinEntry("TOOL_RESULTS");
  out.toolResult(callId, { ...ended, outcome });
  if (answered?.action.type === "delegate") decodeLaunch(context, answered, ended.text);
  else if (outcome === "running" && answered?.action.type === "shell")
    out.jobs.alias(out.jobs.start(callId, answered), taskId);
}

function fail({ state: { run, provider }, out }: Context, reason: string): void {
  run.failureReported = true;
  if (run.errorClass === "step_limit") {
    out.limitReached("turns");
    return;
  }
  out.failure(reason);
  const error = classifyProviderError(reason);
  // The reason for a rejected key has no status.
  if (run.errorClass === "auth_required") error.class = "auth";
  if (run.errorClass === "config_error") out.report({ kind: "state_fault", fault: "run_config" });
  else if (error.status === undefined && OWN_ERRORS.includes(run.errorClass ?? ""))
    out.report({ kind: "state_fault", fault: "own_error", subject: run.errorClass });
  else out.attempt({ final: true, provider, error });
}

/** False for an ending that is not known, which counts as neither a success nor a failure. */
function terminal(context: Context, event: JsonObject): boolean {
  const { state, out } = context;
  const outcome = ENDINGS.find((known) => known === (event.terminal ?? "completed"));
  if (outcome === "failed" && !state.run.failureReported) fail(context, asString(event.reason) ?? "");
  if (outcome === "completed" && state.run.response === "usage" && out.state.entryLabel !== "ASSISTANT")
    out.report({ kind: "empty_response" });
  out.endRun(outcome ?? "cancelled", asNumber(event.turn_duration_ms));
  return outcome !== undefined;
}

function hook({ out }: Context, event: JsonObject): void {
  const exitCode = asNumber(event.exit_code);
  const broke = event.status === "failed" || event.status === "timed_out" || Boolean(exitCode);
  const outcome = exitCode === 2 || event.status === "blocked" ? "blocked" : broke ? "failed" : "ok";
  const name = asString(event.hook_key) ?? "hook";
  out.report({ kind: "hook", event: asString(event.event) ?? "unknown", name, outcome, exitCode });
}

/** False for a kind of event that is not read. */
export function decodeRunEvent(context: Context, event: JsonObject, runId: string | undefined): boolean {
  const { state, out } = context;
  switch (event.kind) {
    case "started":
      start(context, asString(event.prompt) ?? "", runId);
      break;
    case "model_completed":
      modelCompleted(context, event);
      break;
    case "goal_usage_attribution":
      attribution(context, asObject(event.record));
      break;
    case "assistant_message_committed":
      message(context, asString(event.text) ?? "");
      break;
    case "assistant_tool_calls_committed":
      for (const logged of asArray(event.tool_calls)) call(context, asObject(logged));
      break;
    case "tool_result_batch_committed":
    case "tool_results_committed":
    case "tool_result_committed":
    case "tool_result":
      for (const logged of Array.isArray(event.results) ? event.results : [event.result ?? event])
        result(context, asObject(logged));
      break;
    case "model_failure_terminal_intent":
      fail(context, asString(event.reason) ?? "");
      break;
    case "run_fatal_error_classified":
      state.run.errorClass = asString(event.error_class); // `terminal` follows, with the reason.
      break;
    case "terminal":
      return terminal(context, event);
    case "context_compaction_installed":
      out.compaction(event.trigger === "manual_command" ? "manual" : undefined);
      break;
    case "hook_run_terminal":
      hook(context, event);
      break;
    case "inbox_item_queued":
      decodeInboxItem(context, event);
      break;
    case "memory_reminder_child_session_linked":
      out.report({ kind: "child_link", childId: asString(event.child_session_id) ?? "", helper: true });
      break;
    default:
      return false;
  }
  return true;
}

/** Of the events of a run's tasks, only a retry of the model is read. */
export function decodeTaskEvent({ state, out }: Context, event: JsonObject): void {
  const details = asObject(event.details);
  if (event.kind !== "status" || details.phase !== "retry_scheduled") return;
  const facet = asArray(details.facets)
    .map(asObject)
    .find((item) => item.kind === "external_attempt");
  if (!facet) return;
  const error = classifyProviderError(asString(facet.error_kind) ?? "", asNumber(facet.http_status));
  out.attempt({ final: false, provider: state.provider, error });
}
