import type { Event, EventOf, Position, ToolCall, ToolResult } from "../../core/event.js";
import { promptTokens } from "../../core/tokens.js";
import { formatCount } from "../../util/format.js";
import { hasFailed, shownOutcome } from "../../work/failure.js";
import type { CallText, MarkKind } from "./data.js";

/** A mark while a report is being made: with what it takes to tell it from its neighbours. */
export interface Moment {
  kind: MarkKind;
  label: string;
  text?: string;
  call?: CallText;
  start: number;
  end: number;
  at: Position;
  /** Only in the entries that a finding or a claim points to. */
  event?: Event;
}

type Look = [kind: MarkKind, label: string, text?: string];

const spaced = (name: string): string => name.replaceAll("_", " ");

/** A role that the model made up is conversation text, so only what looks like a name is one. */
export function roleOf({ action }: ToolCall): string | undefined {
  return action.type === "delegate" && /^[\w:.@-]{1,60}$/.test(action.role ?? "") ? action.role : undefined;
}

export function lookOfCall(call: ToolCall): Look {
  const { type } = call.action;
  const role = roleOf(call);
  const kind = type === "ask" ? "ask" : type === "wait" || type === "delegate" ? "wait" : "call";
  return [kind, role ? `${call.name} (${role})` : call.name];
}

export function lookOfJobEnd({ status, reason }: EventOf<"job_end">, command: string | undefined): Look {
  const why = /^\w+$/.test(reason) ? ` (${spaced(reason)})` : "";
  return [status === "failed" ? "error" : "note", `Background job ${status}${why}`, command];
}

export function applyResult(moment: Moment, result: ToolResult): void {
  const [outcome, exitCode] = [shownOutcome(result), result.exitCode];
  if (hasFailed(result)) moment.kind = "error";
  else if (outcome === "declined" && moment.kind !== "ask") moment.kind = "declined";
  if (outcome !== "ok") moment.label += `: ${spaced(outcome)}`;
  if (exitCode) moment.label += ` (exit ${exitCode})`;
}

/** How an event is shown that needs no other to be understood. */
export function lookOf(event: Event): Look | undefined {
  switch (event.kind) {
    case "user_input":
      return ["prompt", "Prompt", event.text];
    case "assistant_text":
      return ["answer", "Assistant's message", event.text];
    case "compaction":
      return ["compaction", `Compaction${event.trigger ? ` (${event.trigger})` : ""}`];
    case "empty_response":
      return ["error", "Empty response"];
    case "limit_reached":
      return ["error", `Stopped at the limit on ${event.limit}`];
    case "state_fault":
      return ["error", `Stored state: ${spaced(event.fault)}`, event.subject];
    case "model_attempt": {
      const { error, usage, cutOff, textLength, toolCallCount } = event;
      if (error?.class === "cancelled") return ["note", "Request cancelled", error.message];
      if (error) return ["error", `Request failed: ${spaced(error.class)}`, error.message];
      if (cutOff) return ["error", "Response cut off"];
      if (textLength === 0 && toolCallCount === 0) return ["note", "Empty response"];
      const cached = usage && !event.cacheUnrecorded ? `, ${formatCount(usage.cache_read)} from the cache` : "";
      const size = usage && ` of ${formatCount(promptTokens(usage))} tokens${cached}`;
      return ["note", `Request${size ?? ""}`];
    }
    case "hook":
      return event.outcome === "ok"
        ? ["note", `${event.event} hook`, event.name]
        : ["error", `${event.event} hook ${event.outcome}`, event.name];
    case "mcp_server":
      return event.state === "failed" ? ["error", `MCP server ${event.server} failed`] : undefined;
    case "notice":
      return ["note", event.steering === "interrupted" ? "Interrupted by the user" : "Notice", event.text];
    case "user_shell":
      return ["note", "The user's own command", event.command];
    case "entry":
      return ["note", "Entry"];
    default:
      return undefined;
  }
}
