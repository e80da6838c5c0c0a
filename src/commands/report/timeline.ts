import { argumentsOf, type Event, isFault, type Position, type ToolCall } from "../../core/event.js";
import type { Session } from "../../core/session.js";
import { redactedData } from "../../privacy/gate.js";
import { boundedName } from "../../sessions/event-outline.js";
import { readSession } from "../../sessions/read.js";
import type { Lane, Mark, MarkKind, Request } from "./data.js";

const MAX_TEXT_LENGTH = 600;
const UNTIMED_ENTRY_MS = 1000;

function excerpt(text: string): string {
  const safe = redactedData(text);
  return safe.length > MAX_TEXT_LENGTH ? `${safe.slice(0, MAX_TEXT_LENGTH)}…` : safe;
}

function inputOf(call: ToolCall): string {
  return call.action.type === "shell" ? call.action.command : JSON.stringify(redactedData(argumentsOf(call)));
}

/** The mark of an event that needs no other to be understood. */
function momentOf(event: Event): [kind: MarkKind, label: string, text?: string] | undefined {
  switch (event.kind) {
    case "user_input":
      return ["prompt", "Prompt", event.text];
    case "assistant_text":
      return ["answer", "Assistant's message", event.text];
    case "compaction":
      return ["compaction", `Compaction${event.trigger ? ` (${event.trigger})` : ""}`];
    case "empty_response":
      return ["error", "Empty response"];
    case "model_attempt":
      if (event.error) return ["error", `Request failed: ${event.error.class.replace("_", " ")}`];
      return event.cutOff ? ["error", "Response cut off"] : undefined;
    case "hook":
      return event.outcome === "ok" ? undefined : ["error", `${event.event} hook ${event.outcome}`];
    case "mcp_server":
      return event.state === "failed" ? ["error", `MCP server ${event.server} failed`] : undefined;
    case "job_end":
      return event.status === "failed" ? ["error", "Background job failed"] : undefined;
    default:
      return undefined;
  }
}

interface TimelineOptions {
  start: number;
  /** False if its records have no times of their own. */
  timed: boolean;
  withText: boolean;
}

/** What one session did and when, without any of its words unless `withText` is set. */
export function timelineOf(
  session: Session,
  { start, timed, withText }: TimelineOptions,
): Pick<Lane, "marks" | "requests"> {
  const marks: Mark[] = [];
  const requests: Request[] = [];
  const openCalls = new Map<string, Mark>();
  const openApprovals = new Map<string, Mark>();
  let latest = start;

  const timeOf = ({ time, entry }: Position): number => {
    latest = time ?? latest;
    return timed ? latest : start + entry * UNTIMED_ENTRY_MS;
  };
  const add = (at: Position, kind: MarkKind, label: string, text?: string): Mark => {
    const mark: Mark = [kind, timeOf(at), 0, at.entry, boundedName(label)];
    if (withText && text) mark[5] = excerpt(text);
    marks.push(mark);
    return mark;
  };
  const close = (open: Map<string, Mark>, id: string, at: Position): Mark | undefined => {
    const mark = open.get(id);
    open.delete(id);
    if (mark) mark[2] = Math.max(0, timeOf(at) - mark[1]);
    return mark;
  };

  readSession(session, (event) => {
    const { at } = event;
    const moment = momentOf(event);
    if (moment) add(at, ...moment);
    if (event.kind === "model_attempt" && event.usage && !event.sideWork) {
      requests.push([timeOf(at), event.usage.input, event.usage.cache_write, event.usage.cache_read]);
    } else if (event.kind === "tool_call" && event.action.type !== "answer") {
      const kind = ["wait", "ask", "delegate"].includes(event.action.type) ? "wait" : "call";
      openCalls.set(event.id, add(at, kind, event.name, withText ? inputOf(event) : undefined));
    } else if (event.kind === "tool_result") {
      const mark = close(openCalls, event.callId, at);
      if (!mark) return;
      if (isFault(event.outcome)) mark[0] = "error";
      if (event.outcome !== "ok") mark[4] += `: ${event.outcome.replace("_", " ")}`;
      if (event.exitCode) mark[4] += ` (exit ${event.exitCode})`;
      if (withText) mark[5] = `${mark[5] ?? ""}\n\n${excerpt(event.text)}`;
    } else if (event.kind === "approval") {
      if (event.state === "requested") openApprovals.set(event.callId, add(at, "wait", `Approval of ${event.tool}`));
      else close(openApprovals, event.callId, at);
    }
  });
  for (const mark of openCalls.values()) mark[4] += ": no result recorded";
  return { marks: marks.sort((a, b) => a[1] - b[1]), requests: requests.sort((a, b) => a[0] - b[0]) };
}
