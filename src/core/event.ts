import type { JsonObject } from "./json.js";
import type { Session } from "./session.js";

/** Where in a session something happened. */
export interface Position {
  /** The record's own sequence number where the runtime has one, else its line number. */
  seq: number;
  /** The byte offset of the record's line in its file. */
  offset: number;
  /** Milliseconds since the epoch. */
  time: number | null;
  /** The transcript entry, from 1: what `transcript --range` takes. 0 before the first. */
  entry: number;
  /** The model response that this belongs to or follows, from 1, counting attempts that have usage. */
  response: number;
  /** The run: one request and all that the agent did for it. */
  runId: string | null;
}

/** `input` excludes cached tokens; `output` includes reasoning. */
export interface Tokens {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

/** One place in a file. From a diff, the texts are only its `-` and `+` lines, each ending in a newline. */
export interface Hunk {
  removed: string;
  added: string;
  /** The first changed line, numbered as in the new file. */
  line?: number;
}

export interface FileChange {
  /** As whole as the log gives it, so it may be relative. */
  path: string;
  /** A call that writes a whole file says `create`. Only its result can tell that the file was there before. */
  change: "create" | "modify" | "delete";
  hunks?: Hunk[];
  /** The one hunk adds the file's whole content, and does not show what the file held before. */
  whole?: boolean;
  movedFrom?: string;
}

/** When a watch was set and cleared, and when it sent. A time that the log does not hold is absent. */
export type WatchTimes = Partial<Record<"set" | "firstSent" | "firstDropped" | "lastSent" | "cleared", number>>;

/** A watch as it stands at the end of the log. */
export interface WatchState {
  watchId: string;
  /** What it watches, and the condition on which it sends. */
  target?: string;
  filter?: string;
  times: WatchTimes;
  delivered: number;
  runawayDrops: number;
  lost: number;
  lostIds: string[];
  stillPending: number;
}

/** The language of a command that is not for a POSIX shell. */
export type Dialect = "powershell" | "cmd";

/** What a tool call does, whatever its runtime names the tool. */
export type Action =
  /** `cwd` is the folder in which the command starts, where the log says. It may be relative to the workspace. */
  | { type: "shell"; command: string; cwd?: string; dialect?: Dialect }
  | { type: "read"; path: string }
  | { type: "edit"; changes: FileChange[] }
  | { type: "mcp"; server: string }
  /** `role` is the kind of agent that it starts, and `task` the model's short name for the work. */
  | { type: "delegate"; role?: string; task?: string }
  /** `wait` polls or sleeps, `ask` waits for the user, `cell` runs code that calls other tools, `answer` ends a run. */
  | { type: "search" | "wait" | "ask" | "cell" | "answer" | "other" };

export interface ToolCall {
  kind: "tool_call";
  at: Position;
  id: string;
  name: string;
  input: unknown;
  /** The arguments as the log spells them, where the runtime keeps them as text. */
  rawInput?: string;
  action: Action;
  /** Made by a code cell and not by the model: it matters to loops and claims, but not to call counts. */
  nested: boolean;
  /** It asks for more rights than the sandbox gives, in a log that does not record the prompt that follows. */
  escalates?: boolean;
}

/**
 * How a call ended. `declined` is the user's own no or Escape; `denied` is a rule, the sandbox or a headless run.
 * `running` went to the background, and a `job_end` may follow. `unknown` was lost with its process.
 * `skipped` never ran, because a call beside it failed.
 */
export type Outcome =
  | "ok"
  | "error"
  | "timeout"
  | "denied"
  | "declined"
  | "skipped"
  | "hook_blocked"
  | "server_down"
  | "running"
  | "unknown";

/** What the user replied to a question of the agent's. An approved plan is the answer "yes" to the plan's text. */
export interface Answer {
  question: string;
  /** The reply, and then the description of each chosen option on a line of its own. */
  answer: string;
}

export interface ToolResult {
  kind: "tool_result";
  at: Position;
  callId: string;
  name: string;
  /** Null if the log holds no call with this id. */
  call: ToolCall | null;
  text: string;
  /** What `tool_errors` counts. A call can fail without it, and be declined with it. */
  isError: boolean;
  outcome: Outcome;
  exitCode?: number;
  /** The runtime cut the output before the model saw it. */
  truncated?: boolean;
  /** For a delegate whose progress is in this log: the longest time for which it showed none. */
  quietMs?: number;
  /** How long the tool itself ran, where the log says. It leaves out a wait for approval. */
  durationMs?: number;
  /** What the log's record of the result says was changed. It is more exact than the call's action. */
  changes?: FileChange[];
  answers?: Answer[];
  /** The id of the background job whose output this shows. If the result brings the job's end, `job_end` follows. */
  ofJob?: string;
}

/** Each class has its own remedy. `history` is a stored conversation that the provider will not take. */
export type ProviderErrorClass =
  | "auth"
  | "quota"
  | "rate_limit"
  | "overloaded"
  | "network"
  | "bad_request"
  | "history"
  | "context_overflow"
  | "output_limit"
  | "cancelled"
  | "other";

/** The causes that a message can name. One class has several, and each has its own next step. */
export const PROVIDER_ERROR_REASONS = [
  "account",
  "certificate",
  "cloud_login",
  "cloud_project",
  "content",
  "credit",
  "extra_usage",
  "intercepted",
  "key",
  "login",
  "long_context_billing",
  "model",
  "old_agent",
  "parameter",
  "permission",
  "refused",
  "region",
  "request_over_rate",
  "spend_limit",
  "stored_message",
  "tools",
  "unknown_host",
] as const;
export type ProviderErrorReason = (typeof PROVIDER_ERROR_REASONS)[number];

export interface ProviderError {
  class: ProviderErrorClass;
  reason?: ProviderErrorReason;
  status?: number;
  /** When a spent quota returns, as the provider put it. */
  resetsAt?: string;
  /** In the provider's own words: redacted, and one short line. */
  message?: string;
}

/** Whether a failed attempt was worth repeating. */
export type RetryClass = "quota" | "permanent" | "retryable";

/** An attempt in the words of a log that is kept for attempts alone. Its counts may be false zeros. */
export interface RecordedAttempt {
  outcome: string;
  statusCode?: number;
  errorClass?: string;
  retryClass?: RetryClass;
  textLength?: number;
  toolCallCount?: number;
  /** What the stored body holds, for an attempt recorded as empty whose body can be read. */
  recomputed?: { textLength: number; toolCallCount: number };
  /** Only the counts that the log gives. */
  usage: Partial<Tokens> & { cache_write_1h?: number };
  endpointFamily?: string;
  historyMode?: string;
  /** Whether the log closes this attempt's group. A torn last line may have been the one that did. */
  settlement: "settled" | "unsettled" | "unknown_outside_range";
  finalAttemptCount?: number;
  forensicIncomplete?: boolean;
}

/** A level of service whose price is not the standard one. */
export type Tier = "fast" | "flex";

/** What a log says of the tokens and the cost of one request. */
export interface Billing {
  usage?: Tokens;
  tier?: Tier;
  /** The part of `usage.cache_write` that is kept for an hour, at a higher price. */
  longCacheWrite?: number;
  /** The log does not say how much of the prompt was cached, so all of it is in `usage.input`. */
  cacheUnrecorded?: boolean;
  /** `usage` is the sum of several requests, and says nothing of the size of a prompt. */
  isSum?: boolean;
  /** The agent's own figure. Agents write 0 for a model whose price they lack. */
  recordedUsd?: number;
}

/** One request to the model. A retried call is a group of attempts. */
export interface ModelAttempt extends Billing {
  kind: "model_attempt";
  at: Position;
  /** The provider's response id where there is one: a copy in a fork has the same. */
  id: string;
  groupId: string;
  /** From 1 within its group. */
  index: number;
  /** No retry follows. */
  final: boolean;
  model?: string;
  provider?: string;
  latencyMs?: number;
  error?: ProviderError;
  /** As the provider spells it. */
  finishReason?: string;
  /** It stopped at the output limit. */
  cutOff?: boolean;
  /** In bytes. Absent where the log does not say; with `toolCallCount`, 0 means a response known to be empty. */
  textLength?: number;
  toolCallCount?: number;
  /** How long the provider keeps the prompt cache that this request wrote. */
  cacheLifetimeMs?: number;
  /** The agent did not ask the provider to cache this request. */
  cacheOff?: boolean;
  /** The provider's own reason for missing the cache. */
  cacheMissReason?: string;
  /** Spend outside the conversation, such as writing a compaction summary. */
  sideWork?: boolean;
  recorded?: RecordedAttempt;
}

/** Undefined where the log has no id for the attempt, and one was made up from its group and index. */
export function providerIdOf({ id, groupId, index }: ModelAttempt): string | undefined {
  return id.startsWith(groupId) && id === `${groupId}.${index}` ? undefined : id;
}

/** An attempt's tokens without the cache counts, where the log does not give those. */
export function recordedTokens({ usage, cacheUnrecorded }: Billing): Partial<Tokens> {
  return cacheUnrecorded && usage ? { input: usage.input, output: usage.output } : (usage ?? {});
}

export type JobStatus = "completed" | "failed" | "cancelled" | "stopped" | "exhausted";

type StateFault =
  /** Two processes wrote to one log. */
  | "concurrent_writers"
  /** The history that this session continues is gone. */
  | "missing_base"
  /** The agent would not run with its settings. */
  | "run_config"
  /** The agent's own program failed, as on a full disk. */
  | "own_error"
  /** State of an earlier version that the agent refuses to resume. */
  | "legacy_state";

/** What the agent says that one model has cost a session and its subagents so far. */
export interface RecordedCost {
  model: string;
  usage: Tokens;
  /** 0 where the agent lacks the model's price. */
  usd: number;
}

export interface SessionInfo {
  workspace?: string;
  /** The user moved the session, so this workspace replaces the earlier one. */
  moved?: boolean;
  version?: string;
  model?: string;
  /** Of the attempts that name none. */
  provider?: string;
  /** A later list replaces it. */
  costs?: RecordedCost[];
  /** The agent's own name for the session. A later one replaces it. */
  title?: string;
  parentId?: string;
  helper?: boolean;
  /** The session whose history this one starts from. */
  forkOf?: string;
  /** It refers to that history and holds no copy, so it cannot resume without the other log. */
  needsBase?: boolean;
  /** Its events start with copies of another session's, of which the last response has this time. */
  copiedUntil?: number;
}

/** Something that the agent puts into the prompt besides the conversation. */
export interface PromptPart {
  /** `tools` are the agent's own. `skills` is the listing of skills, and `attachment` whatever else the agent adds. */
  kind: "system" | "tools" | "mcp" | "skills" | "instructions" | "hook" | "attachment";
  /** The server, skill or hook event, or else the log's own name for the part. */
  name: string;
  /** In characters. */
  length: number;
  /** How many of an MCP server's tools it holds. A server's instructions hold none. */
  tools?: number;
}

/** How much of one of a subscription's limits was used, as the provider told the agent. */
export interface Allowance {
  /** The provider's name for the limit, where it has several. */
  limit?: string;
  windowMinutes: number;
  usedPercent: number;
  resetsAt: number | null;
}

/** The kinds of transcript entry, each with the role that speaks in it. */
export const ENTRY_ROLES = {
  /** What a person typed. */
  USER_INPUT: "user",
  /** One response of the model: its words and its calls. */
  ASSISTANT: "assistant",
  TOOL_RESULTS: "tool",
  /** What the agent put in the user's role to direct the model, such as the news of a job's end. */
  STEERING: "user",
  /** A compaction of the history. */
  SUMMARY: "system",
  /** A model call that failed. */
  TURN_FAILURE: "system",
  SYSTEM: "system",
} as const;

export type EntryLabel = keyof typeof ENTRY_ROLES;

/** The `steering` of a notice that repeats a prompt of the session which this one was forked from. Its orders still hold. */
export const KEPT_PROMPT = "kept_prompt";

/** The events that need no more than a position added. */
export type Detail =
  | ({ kind: "session_info" } & SessionInfo)
  /** Opens a transcript entry. `loggedAs` is the log's own name for an entry that fits no label, and is SYSTEM here. */
  | { kind: "entry"; label: EntryLabel; role: string; loggedAs?: string }
  | { kind: "run_start" }
  /** `abandoned`: its process died, and another took the session over. */
  | { kind: "run_end"; outcome: "completed" | "failed" | "cancelled" | "abandoned"; durationMs?: number }
  /**
   * Only what a person typed. `midTurn`: it came while the agent was at work, and starts no run. `steering` is its
   * kind, in a log that keeps it among the notices.
   */
  | { kind: "user_input"; text: string; midTurn?: boolean; hasImage?: boolean; steering?: string }
  /** Text that the runtime put into the conversation. `steering` is its kind, such as "notification" or "interrupted". */
  | { kind: "notice"; text: string; steering?: string }
  /** `viaTool`: the words are the arguments of an `answer` call, and not a text block of the transcript. */
  | { kind: "assistant_text"; text: string; viaTool?: boolean }
  /** The log ends on the model's reasoning, which is a sign of life. */
  | { kind: "thinking" }
  /** The model answered with nothing, in a log that keeps no attempt for it. */
  | { kind: "empty_response" }
  /** The run was stopped at a limit. `value` is in turns or in dollars. */
  | { kind: "limit_reached"; limit: "turns" | "budget"; value?: number }
  | { kind: "compaction"; trigger?: "auto" | "manual" }
  /** `halted`: it ended the run, where `blocked` refuses one step or asks for more. */
  | {
      kind: "hook";
      event: string;
      name: string;
      outcome: "ok" | "blocked" | "halted" | "failed";
      exitCode?: number;
      durationMs?: number;
      /** What a hook that failed wrote to stderr. */
      message?: string;
      timedOut?: boolean;
    }
  | { kind: "approval"; callId: string; tool: string; state: "requested" | "granted" | "declined" | "denied" }
  | { kind: "mcp_server"; server: string; state: "failed" | "connected" }
  /** `session` is given for a child that no listing shows. */
  | { kind: "child_link"; childId: string; callId?: string; helper?: boolean; session?: Session }
  | { kind: "job_start"; jobId: string; type: "shell" | "delegate"; callId?: string; command?: string }
  | {
      kind: "job_end";
      jobId: string;
      status: JobStatus;
      /**
       * Why it ended: `exit_zero` or `exit_nonzero`, `run_timeout` at its time limit, or `runtime_lost` when the agent's
       * process died. For a delegate, the class of the provider's error that ended it, or `denied` if it lacked its tools.
       * Otherwise the log's own word, the status again, or "".
       */
      reason: string;
      exitCode?: number;
      outputBytes?: number;
      childId?: string;
      /** A delegate's run that the runtime keeps apart from its jobs, and leaves out of their counts. */
      apart?: boolean;
    }
  /** The end state of a watch. `lost` leaves out routine drops. */
  | ({ kind: "watch" } & WatchState)
  | { kind: "state_fault"; fault: StateFault; subject?: string }
  /** A command that the user ran through the agent's own prompt. */
  | { kind: "user_shell"; command: string }
  /** What the latest `user_shell` printed. It is an event of its own for every agent, since some log it later. */
  | { kind: "user_shell_output"; text: string; exitCode?: number }
  /** An instruction file that was loaded, or the body of a skill or slash command. It is no part of the transcript. */
  | { kind: "instructions"; source: "file" | "skill"; name: string; text: string }
  /**
   * The next request carries these parts. Those that `replace` the system prompt or the tool definitions outlast a
   * compaction. The others are messages, and do not.
   */
  | { kind: "prompt_parts"; parts: PromptPart[]; replace?: "system" | "tools" }
  | ({ kind: "allowance" } & Allowance);

export type Event = ToolCall | ToolResult | ModelAttempt | (Detail & { at: Position });
export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;
/** An event may be kept and looked at later, so a reader must not change one that it has handed over. */
export type EventSink = (event: Event) => void;

/** The arguments of a call as an object, whatever the log held. */
export function argumentsOf(call: ToolCall): JsonObject {
  const { input } = call;
  if (typeof input === "object" && input !== null && !Array.isArray(input)) return input as JsonObject;
  return input === undefined ? {} : { input };
}

export const hunksOf = (action: Action | undefined): Hunk[] =>
  action?.type === "edit" ? action.changes.flatMap(({ hunks = [] }) => hunks) : [];

/** The files that an action reads or changes. */
export function pathsOf(action: Action | undefined): string[] {
  if (action?.type === "read") return [action.path];
  if (action?.type !== "edit") return [];
  return action.changes.flatMap(({ path, movedFrom }) => (movedFrom ? [movedFrom, path] : path));
}

/** The text that an event adds to the transcript. The output of a user's command is there as a notice. */
export function transcriptText(event: Event): string | undefined {
  return "text" in event && event.kind !== "instructions" && event.kind !== "user_shell_output"
    ? event.text
    : undefined;
}
