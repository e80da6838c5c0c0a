import type { Outcome } from "../../core/event.js";
import { KEPT_PROMPT } from "../../core/event.js";
import { asNumber, asObject, asString, isObject, type JsonObject, own } from "../../core/json.js";
import { remember } from "../../util/recent.js";
import { decodeApproval } from "./approvals.js";
import { decodeRunEvent, decodeTaskEvent } from "./run-events.js";
import type { Context } from "./state.js";
import { decodeSubagentRecord } from "./subagents.js";

const SUBAGENT_PREFIX = "subagent.control.";
const EFFECT_OUTCOMES: Record<string, Outcome> = { timed_out: "timeout", cancelled: "declined" };

/** A call's effect ends before its result is logged. It is `completed` even after Esc, so the command's own end counts first. */
function foresee({ state }: Context, record: JsonObject): void {
  const { kind, task_completion } = asObject(record.outcome);
  const task = asObject(task_completion);
  const [outcome] = [asObject(task.terminal).kind, kind].flatMap(
    (end) => own(EFFECT_OUTCOMES, asString(end) ?? "") ?? [],
  );
  const foreseen = task.kind === "pending" ? "running" : outcome;
  if (foreseen)
    remember(state.foreseen, asString(record.call_id) ?? "", { outcome: foreseen, taskId: asString(record.task_id) });
}

function decodeEvent(context: Context, payload: JsonObject): string | undefined {
  const event = asObject(payload.event);
  const owner = asString(payload.kind) ?? "run";
  if (owner === "task") decodeTaskEvent(context, event);
  else if (owner === "approval") decodeApproval(context, event);
  else if (owner !== "run") return `runtime.session/${owner}`;
  else if (!decodeRunEvent(context, event, asString(payload.run_id)))
    return `run/${asString(event.kind) ?? "(no kind)"}`;
  return undefined;
}

/** Emits the events of one record. For a record that is not read, it gives the name of its kind. */
export function decodePayload(context: Context, type: string, payload: JsonObject): string | undefined {
  const { state, out } = context;
  // Older logs have a record's fields in the payload itself.
  const record = isObject(payload.record) ? payload.record : payload;
  switch (type) {
    case "runtime.session":
      return decodeEvent(context, payload);
    case "runtime.session.metadata": {
      const workspace = asString(record.workspace_root) ?? asString(payload.workspace_root);
      const version = asString(asObject(record.build).semver);
      state.provider = asString(record.provider_id) ?? state.provider;
      out.report({ kind: "session_info", workspace, version, model: asString(record.model_id) });
      break;
    }
    case "session.fork.created":
      out.report({ kind: "session_info", forkOf: asString(record.source_session_id) });
      break;
    case "session.fork.turn": {
      const prompt = asString(asObject(record.turn).prompt);
      if (prompt) out.notice(prompt, KEPT_PROMPT);
      break;
    }
    case "session.opened.observed":
      out.endRun("abandoned");
      break;
    case "session.end":
      if (record.exit_reason === "clean") out.endRun("cancelled");
      break;
    case "tool_batch.effect.terminal":
      foresee(context, record);
      break;
    case "user_shell.command":
      out.report({ kind: "user_shell", command: asString(record.command_text) ?? "" });
      break;
    case "user_shell.result":
      out.report({
        kind: "user_shell_output",
        text: asString(record.visible_output) ?? "",
        exitCode: asNumber(record.exit_code),
      });
      break;
    default:
      if (!type.startsWith(SUBAGENT_PREFIX)) return type;
      decodeSubagentRecord(context, type.slice(SUBAGENT_PREFIX.length), record);
  }
  return undefined;
}
