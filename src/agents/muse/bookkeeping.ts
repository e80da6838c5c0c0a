import { memoized } from "../../util/memo.js";
import { fitsWildcard } from "../../util/wildcard.js";

/** The records that say nothing which we use. The events of a run are named `run/KIND`. */
const BOOKKEEPING = `
  runtime.user_intent.* runtime.session.route_facts runtime.session.task* runtime.session.permission*
  runtime.session/agent_tree_initialized runtime.session_* runtime.command* runtime.retained_fact command.invoked
  run.model.* session.* tool_batch.effect.started reminder.* approval_wait.* async.* context.compact.*
  run/context_block_* run/context_compaction_candidate run/context_projection_checkpoint run/model_request_configured
  run/model_input_trace_recorded run/model_response_created run/provider_request_options_configured run/reasoning_*
  run/reminder_* run/skill_reminder_decision run/task_stream_linked run/inbox_item_drained run/inbox_delivery_anomaly
  run/resource_usage_sampled run/workflow_*`
  .trim()
  .split(/\s+/);

const patternOf = memoized((kind) => BOOKKEEPING.find((pattern) => fitsWildcard(pattern, kind)) ?? "");

export const isBookkeeping = (kind: string): boolean => patternOf(kind) !== "";
