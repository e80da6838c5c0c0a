import { type Action, type Event, pathsOf, type Tokens } from "../../core/event.js";
import { redactSecrets } from "../../privacy/secrets.js";
import { fileName } from "../../util/file-name.js";
import { isoTime } from "../../util/format.js";
import { shownOutcome } from "../../work/failure.js";

const MAX_NAME_LENGTH = 200;
const MAX_PATHS = 10;

type Detail = string | number | boolean | string[] | Tokens | undefined;
type Details = Record<string, Detail>;

/** An event without its content: names, ids, outcomes and sizes, and no prompt, argument or output. */
export interface Outline {
  seq: number;
  offset: number;
  time: string | null;
  run_id: string | null;
  kind: Event["kind"];
  [detail: string]: Detail | null;
}

/** A name from a log, without secrets and of bounded length. */
export function boundedName(name: string): string {
  const safe = redactSecrets(name);
  return safe.length > MAX_NAME_LENGTH ? `${safe.slice(0, MAX_NAME_LENGTH)}…` : safe;
}

/** A hook is sometimes named by its command line, of which only the program is kept. */
function hookName(name: string): string {
  const program = name.split(/\s+/).find((word) => !word.includes("=")) ?? "";
  return /["']/.test(name) && name.includes("=") ? "(command)" : fileName(program);
}

function listedPaths(action: Action | undefined): Details {
  const paths = pathsOf(action);
  if (paths.length === 0) return {};
  return { paths: paths.slice(0, MAX_PATHS), more_paths: Math.max(0, paths.length - MAX_PATHS) || undefined };
}

/** Every field is chosen by name, so that one added to an event later stays out until someone decides. */
function fieldsOf(event: Event): Details {
  switch (event.kind) {
    case "tool_call": {
      const { name, id, action, nested } = event;
      return { tool: name, call_id: id, action: action.type, nested: nested || undefined, ...listedPaths(action) };
    }
    case "tool_result": {
      const { name, callId, exitCode, truncated, text } = event;
      const sizes = { bytes: Buffer.byteLength(text), truncated: truncated || undefined };
      return { tool: name, call_id: callId, outcome: shownOutcome(event), exit_code: exitCode, ...sizes };
    }
    case "model_attempt": {
      const { model, index, final, usage, latencyMs, error, finishReason } = event;
      const ending = { error: error?.class, status: error?.status, finish_reason: finishReason };
      return { model, attempt: index, final, tokens: usage, latency_ms: latencyMs, ...ending };
    }
    case "session_info":
      return { version: event.version, model: event.model, parent_id: event.parentId, fork_of: event.forkOf };
    case "entry":
      return { label: event.loggedAs ?? event.label, role: event.role };
    case "run_end":
      return { outcome: event.outcome, duration_ms: event.durationMs };
    case "user_input":
    case "assistant_text":
      return { bytes: Buffer.byteLength(event.text) };
    case "notice":
      return { steering: event.steering, bytes: Buffer.byteLength(event.text) };
    case "compaction":
      return { trigger: event.trigger };
    case "hook":
      return { event: event.event, name: hookName(event.name), outcome: event.outcome, exit_code: event.exitCode };
    case "approval":
      return { tool: event.tool, call_id: event.callId, state: event.state };
    case "mcp_server":
      return { server: event.server, state: event.state };
    case "child_link":
      return { child_id: event.childId, call_id: event.callId, helper: event.helper };
    case "job_start":
      return { job_id: event.jobId, type: event.type, call_id: event.callId };
    case "job_end": {
      const reason = /^\w*$/.test(event.reason) ? event.reason : undefined;
      return { job_id: event.jobId, outcome: event.status, reason, exit_code: event.exitCode };
    }
    case "watch": {
      const { watchId, runawayDrops, lost, stillPending } = event;
      return { watch_id: watchId, runaway_drops: runawayDrops, lost, still_pending: stillPending };
    }
    case "allowance":
      return { window_minutes: event.windowMinutes, used_percent: event.usedPercent };
    case "state_fault":
      return { fault: event.fault };
    default:
      return {};
  }
}

export function outlineOf(event: Event): Outline {
  const { seq, offset, time, runId } = event.at;
  const outline: Outline = { seq, offset, time: isoTime(time), run_id: runId && boundedName(runId), kind: event.kind };
  for (const [key, value] of Object.entries(fieldsOf(event))) {
    if (value === undefined) continue;
    outline[key] =
      typeof value === "string" ? boundedName(value) : Array.isArray(value) ? value.map(boundedName) : value;
  }
  return outline;
}
