import { UsageError } from "../../core/errors.js";
import { type Event, pathsOf, type ToolCall } from "../../core/event.js";
import { own } from "../../core/json.js";

/** Every kind of event, and whether it is an action that is shown without being asked for. */
const IS_ACTION: Record<Event["kind"], boolean> = {
  run_start: true,
  run_end: true,
  tool_call: true,
  tool_result: true,
  approval: true,
  hook: true,
  mcp_server: true,
  compaction: true,
  child_link: true,
  job_start: true,
  job_end: true,
  state_fault: true,
  limit_reached: true,
  user_shell: true,
  empty_response: true,
  watch: true,
  model_attempt: false,
  user_input: false,
  assistant_text: false,
  notice: false,
  instructions: false,
  user_shell_output: false,
  prompt_parts: false,
  allowance: false,
  thinking: false,
  session_info: false,
  entry: false,
};

export interface EvidenceFilter {
  kinds?: readonly string[];
  /** A part of a file's path. A shell command that mentions it matches too. */
  path?: string;
  tool?: string;
  runId?: string;
  fromSeq?: number;
  toSeq?: number;
}

function touches(call: ToolCall | null, path: string): boolean {
  if (call?.action.type === "shell") return call.action.command.includes(path);
  return pathsOf(call?.action).some((touched) => touched.includes(path));
}

function toolOf(event: Event): string | undefined {
  if (event.kind === "approval") return event.tool;
  return event.kind === "tool_call" || event.kind === "tool_result" ? event.name : undefined;
}

function mentions(event: Event, path: string): boolean {
  if (event.kind === "user_shell") return event.command.includes(path);
  return touches(event.kind === "tool_call" ? event : event.kind === "tool_result" ? event.call : null, path);
}

export function eventFilter({
  kinds = [],
  path,
  tool,
  runId,
  fromSeq = 0,
  toSeq = Infinity,
}: EvidenceFilter): (event: Event) => boolean {
  const unknown = kinds.find((kind) => own(IS_ACTION, kind) === undefined);
  if (unknown !== undefined)
    throw new UsageError(`--kind takes one of ${Object.keys(IS_ACTION).join(", ")}, not "${unknown}"`);
  if (fromSeq > toSeq) throw new UsageError("--from-seq is past --to-seq");
  const isWanted = (event: Event): boolean =>
    kinds.length > 0
      ? kinds.includes(event.kind)
      : IS_ACTION[event.kind] || (event.kind === "model_attempt" && Boolean(event.error));
  return (event) =>
    isWanted(event) &&
    event.at.seq >= fromSeq &&
    event.at.seq <= toSeq &&
    (runId === undefined || event.at.runId === runId) &&
    (tool === undefined || toolOf(event) === tool) &&
    (path === undefined || mentions(event, path));
}
