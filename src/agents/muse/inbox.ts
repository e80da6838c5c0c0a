import type { JobStatus } from "../../core/event.js";
import { asObject, asString, type JsonObject, own } from "../../core/json.js";
import { digest } from "../../util/digest.js";
import type { Context } from "./state.js";

const TASK_ENDS: Record<string, JobStatus> = { completed: "completed", cancelled: "cancelled" };

/** The user's words in an item about a goal, unless an earlier item had the same. */
function newObjective({ state }: Context, body: string): string | undefined {
  const objective = body.split("<objective>")[1]?.split("</objective>")[0]?.trim();
  if (!objective || digest(objective) === state.goal) return undefined;
  state.goal = digest(objective);
  return objective;
}

/** What reaches the model other than as a prompt: the user's words in mid-turn, a goal, or news of other work. */
export function decodeInboxItem(context: Context, event: JsonObject): void {
  const { out } = context;
  const { source, action, task_id, terminal_kind } = { ...event, ...asObject(event.source) };
  const body = asString(event.text ?? event.body) ?? "";
  if (source === "goal_control" && action === "set") context.state.goal = undefined;
  const typed = source === "user_steer" ? body : source === "goal_control" ? newObjective(context, body) : undefined;
  if (typed) out.userInput(typed, { midTurn: out.running || undefined });
  else out.notice(body, "notification");
  if (source === "background_task_terminal")
    out.jobs.end(out.jobs.find(task_id), own(TASK_ENDS, asString(terminal_kind) ?? "") ?? "failed");
}
