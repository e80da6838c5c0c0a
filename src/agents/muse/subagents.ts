import type { ToolCall } from "../../core/event.js";
import { asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import type { Job } from "../kit/jobs.js";
import type { Context } from "./state.js";

/** A subagent has two ids: calls and jobs know it as `subagent_id`, and its log lies under the id of its session. */

const jobOf = ({ out }: Context, id: string, callId: string | undefined): Job =>
  out.jobs.find(id) ?? out.jobs.start(id, { id: callId });

/** A record of the type `subagent.control.KIND`. The subagents of a workflow have no call of their own. */
export function decodeSubagentRecord(context: Context, kind: string, record: JsonObject): void {
  const { jobs } = context.out;
  const childId = asString(record.subagent_session_id);
  const id = asString(record.subagent_id) ?? childId;
  context.state.namesChildren = true;
  if (kind === "start_attested" && id) {
    const callId = asString(record.dispatched_via_tool_call_id);
    jobs.linkChild(jobOf(context, id, callId), childId, callId);
  } else if (kind === "result_ready") {
    const error = asString(record.error_kind);
    jobs.end(jobs.find(id), !error ? "completed" : /cancel|interrupt/i.test(error) ? "cancelled" : "failed");
  } else if (kind === "closed") jobs.end(jobs.find(id), "stopped");
}

/** The answer to a call that starts a subagent or a workflow. It says only that the work has begun. */
export function decodeLaunch(context: Context, call: ToolCall, text: string): void {
  const { subagent_id, taskId } = asObject(parseJson(text));
  const id = asString(subagent_id) ?? asString(taskId);
  if (!id) return;
  const job = jobOf(context, id, call.id);
  if (id === subagent_id && !context.state.namesChildren) context.out.jobs.linkChild(job, id, call.id);
}
