import { asTime, isObject, parseJson } from "../../core/json.js";
import { getOrAdd, groupBy } from "../../util/collections.js";
import { words } from "../../util/words.js";
import { type Archive, type Call, type Message, type Result, refuse } from "./archive.js";

/** The archive keeps calls and results in tables of their own. This puts each back with its message. */

export interface Rounds {
  callsOf: Map<Message, Call[]>;
  resultsOf: Map<Message, (Result & { name: string })[]>;
}

/** What evener may write between a call and its result. */
const WITHIN_A_ROUND = words("TOOL TOOL_RESULTS HOOK_COMPLETED ATTENTION_RESOLUTION STEERING COMMUNICATE NOTICE");
/** For these tools, the archive gives the delegate's state as the status of a call that worked. */
const DELEGATE_TOOLS = ["delegate", "delegate_send", "job_status"];
const DELEGATE_STATES = ["running", "idle", "failed", "cancelled", "stopped", "exhausted"];

export const holdsResults = ({ source_subtype: kind }: Message): boolean => kind === "TOOL" || kind === "TOOL_RESULTS";

/** Go writes nanoseconds, and in any time zone. */
const instantOf = (time: string): string =>
  `${asTime(time)} ${(/\.\d{3}(\d{1,6})/.exec(time)?.[1] ?? "").padEnd(6, "0")}`;

function callsByMessage({ path, messages, calls }: Archive): Rounds["callsOf"] {
  const byId = new Map(messages.map((message) => [message.id, message]));
  if (new Set(calls.map(({ tool_use_id }) => tool_use_id)).size < calls.length) refuse(path, "two calls have one id");
  return new Map(
    [...groupBy(calls, ({ message_id }) => byId.get(message_id))].map(([message, own]) => {
      for (const [index, { call_index, tool_use_id: id, tool_name, input_json }] of own.entries()) {
        if (call_index !== index || !id || !tool_name) refuse(path, `the call "${id}" has no name, id or place`);
        if (!isObject(parseJson(input_json || "{}"))) refuse(path, `the arguments of the call ${id} are no object`);
      }
      return message?.source_subtype === "ASSISTANT" ? [message, own] : refuse(path, "a call belongs to no response");
    }),
  );
}

function isKnownStatus({ status }: Result, tool: string): boolean {
  return ["completed", "error", ...(DELEGATE_TOOLS.includes(tool) ? DELEGATE_STATES : [])].includes(status);
}

/** A result names its own message only by its time. */
export function roundsOf(archive: Archive): Rounds {
  const { path, messages, calls, results } = archive;
  const callsOf = callsByMessage(archive);
  const byInstant = groupBy(messages.filter(holdsResults), ({ timestamp }) => instantOf(timestamp));
  const unanswered = new Set(calls);
  const resultsOf: Rounds["resultsOf"] = new Map();
  for (const result of results) {
    const { tool_call_message_ordinal: from, call_index, tool_use_id: id, timestamp } = result;
    const caller = messages[from];
    const call = caller && callsOf.get(caller)?.[call_index];
    const [message, twin] = byInstant.get(instantOf(timestamp)) ?? [];
    if (call?.tool_use_id !== id || result.source !== "tool_result" || !unanswered.delete(call))
      refuse(path, `the result of ${id} has no call, or is doubled`);
    if (!isKnownStatus(result, call.tool_name)) refuse(path, `the result of ${id} has an unknown status`);
    if (!message || twin || message.ordinal <= from) refuse(path, `no one message has the time of the result of ${id}`);
    if (!messages.slice(from + 1, message.ordinal).every(({ source_subtype }) => WITHIN_A_ROUND.has(source_subtype)))
      refuse(path, `the result of ${id} is not in the round of its call`);
    getOrAdd(resultsOf, message, () => []).push({ ...result, name: call.tool_name });
  }
  for (const { tool_use_id } of unanswered) refuse(path, `the call ${tool_use_id} has no result`);
  return { callsOf, resultsOf };
}
