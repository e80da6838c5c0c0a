import { DoctorError } from "../../core/errors.js";
import type { HookNews, HookProtocol } from "../../core/hook.js";
import { asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { STOP_EVENT } from "../../install/own-hook/traces.js";

export interface HookInput {
  event: string;
  log: string;
  childId: string | undefined;
  news: HookNews;
}

function newsIn(input: JsonObject, event: string, { afterCall }: HookProtocol): HookNews | undefined {
  // A stop that a hook has refused once is let through, or the turn might never end.
  if (event === STOP_EVENT)
    return input.stop_hook_active ? undefined : { kind: "stop", answer: asString(input.last_assistant_message) ?? "" };
  const [callId, tool] = [asString(input.tool_use_id), asString(input.tool_name)];
  if (!afterCall.includes(event) || input.is_interrupt === true) return undefined;
  if (!callId || !tool) throw new DoctorError(`its input for ${event} has no tool_use_id or no tool_name`);
  const { tool_input, tool_response, error } = input;
  return { kind: "result", callId, tool, input: tool_input, response: tool_response, error: asString(error) };
}

/** Undefined where there is nothing to look at, as in a session that keeps no log. */
export function parseInput(text: string, protocol: HookProtocol): HookInput | undefined {
  const input = parseJson(text.trim());
  const event = isObject(input) ? asString(input.hook_event_name) : undefined;
  if (!isObject(input) || !event) throw new DoctorError("its input is not a JSON object with a hook_event_name");
  const [news, log] = [newsIn(input, event, protocol), asString(input.transcript_path)];
  return news && log ? { event, log, childId: protocol.childIn?.(input), news } : undefined;
}
