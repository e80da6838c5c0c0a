import { asNumber, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { recall, remember } from "../../util/recent.js";
import type { Approval, Context } from "./state.js";
import { billingOf } from "./usage.js";

function ask({ out }: Context, approval: Approval): void {
  approval.asked = true;
  out.report({ kind: "approval", callId: approval.callId, tool: approval.tool, state: "requested" });
}

/** Muse's own reviewer is a model call. Whatever it does not cleanly approve goes on to the user. */
function reviewed(context: Context, approval: Approval, event: JsonObject): void {
  const model = asObject(event.model);
  if (isObject(event.usage))
    context.out.attempt({
      id: asString(event.review_id),
      final: true,
      model: asString(model.model_id),
      provider: asString(model.provider_id) ?? context.state.provider,
      ...billingOf(event.usage),
      latencyMs: asNumber(event.duration_ms),
      sideWork: true,
    });
  if (event.status !== "approved" || event.timed_out || event.failure) ask(context, approval);
}

function decided({ state, out }: Context, { callId, tool, asked }: Approval, event: JsonObject): void {
  const refused = /den[iy]|reject|abort|declin|timed_?out/i.test(JSON.stringify([event.decision, event.policy_result]));
  const byUser = /human|user/i.test(JSON.stringify(event.decision_source ?? ""));
  const outcome = refused ? (byUser ? "declined" : "denied") : "granted";
  if (outcome !== "granted") remember(state.foreseen, callId, { outcome });
  else if (asked && out.state.time !== null) out.toolStarted(callId, out.state.time);
  if (asked || refused || byUser) out.report({ kind: "approval", callId, tool, state: outcome });
}

export function decodeApproval(context: Context, event: JsonObject): void {
  const { approvals } = context.state;
  const actionId = asString(event.pending_action_id) ?? "";
  const known = event.kind === "requested" ? undefined : recall(approvals, actionId);
  const approval = known ?? {
    callId: asString(event.tool_call_id) ?? "",
    tool: asString(event.tool_name) ?? "unknown",
    asked: false,
  };
  remember(approvals, actionId, approval);
  if (event.kind === "requested" && event.presentation_phase !== "automated_reviewing") ask(context, approval);
  else if (event.kind === "automated_review_completed") reviewed(context, approval, event);
  else if (event.kind === "decision_applied") decided(context, approval, event);
}
