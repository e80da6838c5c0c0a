import type { Event, ModelAttempt } from "../core/event.js";

/** Something that happened beside the words and the calls of a transcript. */
export interface SideEvent {
  kind: Event["kind"];
  description: string;
}

const exitOf = (code: number | undefined): string => (code === undefined ? "" : ` (exit ${code})`);

function describeAttempt({ error, final, cutOff, textLength, toolCallCount }: ModelAttempt): string | undefined {
  if (cutOff) return "the response was cut off at the output limit";
  if (!error) return textLength === 0 && toolCallCount === 0 ? "the response was empty" : undefined;
  const status = error.status === undefined ? "" : `, status ${error.status}`;
  const reset = error.resetsAt ? `, resets ${error.resetsAt}` : "";
  return `provider error: ${error.class}${status}${reset} (${final ? "no retry followed" : "retried"})`;
}

/** One line on an event, if it is worth one in a transcript. */
export function describeSideEvent(event: Event): string | undefined {
  switch (event.kind) {
    case "model_attempt":
      return describeAttempt(event);
    case "empty_response":
      return "the response was empty";
    case "limit_reached":
      return `the run reached its limit on ${event.limit}${event.value === undefined ? "" : ` (${event.value})`}`;
    case "hook":
      return `hook ${event.name} on ${event.event}: ${event.outcome}${exitOf(event.exitCode)}`;
    case "approval":
      return `approval for ${event.tool}: ${event.state}`;
    case "mcp_server":
      return `MCP server ${event.server}: ${event.state}`;
    case "job_start":
      return `${event.type} job ${event.jobId} started`;
    case "job_end":
      return `job ${event.jobId} ${event.status}${event.reason === event.status ? "" : `: ${event.reason}`}${exitOf(event.exitCode)}`;
    case "child_link":
      return `child session ${event.childId}`;
    case "compaction":
      return event.trigger ? `the history was compacted (${event.trigger})` : "the history was compacted";
    case "run_end":
      return event.outcome === "completed" ? undefined : `the run ended: ${event.outcome}`;
    case "state_fault":
      return `stored state: ${event.fault}`;
    case "user_input":
      return `the user said: ${event.text}`;
    case "user_shell":
      return `the user ran: ${event.command}`;
    default:
      return undefined;
  }
}
