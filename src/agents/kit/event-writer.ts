import type { Topic } from "../../core/coverage.js";
import {
  type Action,
  type Detail,
  ENTRY_ROLES,
  type EntryLabel,
  type Event,
  type EventOf,
  type EventSink,
  type ModelAttempt,
  type Position,
  type PromptPart,
  type ToolCall,
  type ToolResult,
} from "../../core/event.js";
import { promptTokens } from "../../core/tokens.js";
import { redactName } from "../../privacy/secrets.js";
import { forget, recall, recallAll, remember } from "../../util/recent.js";
import { Jobs } from "./jobs.js";
import { MAX_OPEN_CALLS, type WriterState } from "./writer-state.js";

const REMEMBERED_ANSWERS = 64;
/** A call that is still open after this many entries drops its arguments, so that it cannot prevent checkpoints. */
const STALE_AFTER_ENTRIES = 64;

/** What a reader says of a call that has ended. */
export type CallResult = Omit<ToolResult, "kind" | "at" | "callId" | "name" | "call">;
type Attempt = Omit<ModelAttempt, "kind" | "at" | "id" | "groupId" | "index"> &
  Partial<Pick<ModelAttempt, "id" | "groupId" | "index">>;

/** Whether the log has a response's usage before or after its content. */
export type UsageOrder = "before-content" | "after-content";

function withoutText(call: ToolCall): ToolCall {
  let { action } = call;
  if (action.type === "shell") action = { type: "shell", command: "" };
  else if (action.type === "read") action = { type: "read", path: "" };
  else if (action.type === "edit") action = { type: "edit", changes: [] };
  else if (action.type === "delegate") action = { type: "delegate" };
  return { ...call, input: undefined, rawInput: undefined, action };
}

/** What every decoder needs: it numbers entries, responses and runs, and joins each result to its call. */
export class EventWriter {
  readonly emit: EventSink;
  readonly state: WriterState;
  readonly jobs: Jobs;
  /** Oldest first. They hold text, so they are no part of the state. */
  readonly #openCalls = new Map<string, ToolCall>();
  /** When the tools of open calls really started. */
  readonly #startTimes = new Map<string, number>();
  /** Content that is logged before its response's usage is numbered ahead. A log may have both orders. */
  usageComes: UsageOrder;

  constructor(state: WriterState, sink: EventSink, usageComes: UsageOrder) {
    this.state = state;
    this.emit = sink;
    this.jobs = new Jobs(state.jobs, (detail) => this.report(detail));
    this.usageComes = usageComes;
  }

  /** While a call is open, `state` is not all that the writer remembers. */
  get holdsText(): boolean {
    return this.#openCalls.size > 0;
  }

  get running(): boolean {
    return this.state.running;
  }

  /** The place of the record being decoded. */
  get at(): Position {
    return {
      seq: this.state.seq,
      offset: this.state.offset,
      time: this.state.time,
      entry: this.state.entry,
      response: this.state.responses + (this.usageComes === "after-content" ? 1 : 0),
      runId: this.state.runId,
    };
  }

  /** The topics that a decoder found lacking, and any that the attempts show to be. */
  withGaps(gaps: readonly Topic[]): readonly Topic[] {
    return this.state.recordsCache === false && !gaps.includes("cache") ? [...gaps, "cache"] : gaps;
  }

  /** Called for each record. One without a time keeps the last that was seen. */
  moveTo(seq: number, offset: number, time: number | null): void {
    this.state.seq = seq;
    this.state.offset = offset;
    this.state.time = time ?? this.state.time;
  }

  /** Emits an event at the place of the record being decoded. */
  report(detail: Detail): void {
    this.emit({ at: this.at, ...detail } as Event);
  }

  openEntry(label: EntryLabel, role: string = ENTRY_ROLES[label], loggedAs?: string): void {
    this.state.entry++;
    this.state.entryLabel = label;
    if (this.state.entry % STALE_AFTER_ENTRIES === 0) this.#retireCalls();
    this.emit({ kind: "entry", at: this.at, label, role, loggedAs });
  }

  /** Opens an entry unless the current one has the same label. */
  joinEntry(label: EntryLabel): void {
    if (this.state.entryLabel !== label) this.openEntry(label);
  }

  startRun(id?: string): void {
    this.state.runs++;
    this.state.runId = id ?? `run-${this.state.runs}`;
    this.state.running = true;
    this.state.attemptsInGroup = 0;
    this.state.aborted = false;
    this.report({ kind: "run_start" });
  }

  endRun(stated: EventOf<"run_end">["outcome"], durationMs?: number): void {
    if (!this.state.running) return;
    this.state.running = false;
    const outcome = stated === "failed" && this.state.aborted ? "cancelled" : stated;
    this.report({ kind: "run_end", outcome, durationMs });
  }

  /** The words in which the agent said that a model call failed. */
  failure(text: string): void {
    this.openEntry("TURN_FAILURE");
    this.report({ kind: "notice", text });
  }

  /** A model call that failed for good. */
  failRun(text: string, attempt: Omit<Attempt, "final">): void {
    this.failure(text);
    this.attempt({ ...attempt, final: true });
    this.endRun("failed");
  }

  limitReached(limit: EventOf<"limit_reached">["limit"], value?: number): void {
    this.report({ kind: "limit_reached", limit, value });
    this.endRun("cancelled");
  }

  /** A hook that the log does not name has refused a call. The event has one name, whatever the agent calls it. */
  hookRefusedCall(): void {
    this.report({ kind: "hook", event: "PreToolUse", name: "hook", outcome: "blocked" });
  }

  userInput(text: string, more?: Pick<EventOf<"user_input">, "midTurn" | "hasImage">): void {
    this.openEntry("USER_INPUT");
    this.emit({ kind: "user_input", at: this.at, text, ...more });
  }

  /** A prompt starts a run, unless it was `queued` while the agent was at work. */
  prompt(text: string, hasImage: boolean, queued = false, runId?: string): void {
    const midTurn = queued && this.running;
    if (!midTurn) {
      this.endRun("abandoned");
      this.startRun(runId);
    }
    this.userInput(text, { midTurn: midTurn || undefined, hasImage: hasImage || undefined });
  }

  /** A command that the user ran, in a log that has its output in the same record. */
  userShell(command: string, text: string, exitCode: number | undefined): void {
    this.report({ kind: "user_shell", command });
    this.report({ kind: "user_shell_output", text, exitCode });
  }

  instructions(source: "file" | "skill", name: string, text: string | undefined): void {
    if (text) this.report({ kind: "instructions", source, name, text });
  }

  promptParts(parts: PromptPart[], replace?: "system" | "tools"): void {
    if (parts.length > 0) this.emit({ kind: "prompt_parts", at: this.at, parts, replace });
  }

  notice(text: string, steering?: string): void {
    this.openEntry(steering ? "STEERING" : "SYSTEM");
    this.emit({ kind: "notice", at: this.at, text, steering });
  }

  compaction(trigger?: "auto" | "manual"): void {
    this.openEntry("SUMMARY");
    this.report({ kind: "compaction", trigger });
  }

  assistantText(text: string): void {
    this.emit({ kind: "assistant_text", at: this.at, text });
  }

  toolCall(
    id: string,
    name: string,
    input: unknown,
    action: Action,
    more?: Partial<Pick<ToolCall, "rawInput" | "nested" | "escalates">>,
  ): ToolCall {
    const nested = more?.nested ?? false;
    const call: ToolCall = {
      kind: "tool_call",
      at: this.at,
      id,
      name: redactName(name),
      input,
      rawInput: more?.rawInput,
      action: action.type === "mcp" ? { type: "mcp", server: redactName(action.server) } : action,
      nested,
      escalates: more?.escalates,
    };
    this.#openCalls.set(id, call);
    if (this.#openCalls.size > 2 * MAX_OPEN_CALLS) this.#retireCalls();
    this.emit(call);
    return call;
  }

  /** The call with this id, if it has no result yet. */
  openCall(id: string): ToolCall | undefined {
    return this.#openCalls.get(id) ?? recall(this.state.staleCalls, id);
  }

  openCalls(): ToolCall[] {
    return [...recallAll(this.state.staleCalls), ...this.#openCalls.values()];
  }

  /** The tool of an open call started at this time, which may be long after the call. The first news counts. */
  toolStarted(callId: string, time: number): void {
    if (this.#openCalls.has(callId) && !this.#startTimes.has(callId)) this.#startTimes.set(callId, time);
  }

  toolResult(callId: string, result: CallResult, name?: string): void {
    const call = this.openCall(callId) ?? null;
    if (!this.#openCalls.delete(callId)) forget(this.state.staleCalls, callId);
    if (this.state.answered.push(callId) > REMEMBERED_ANSWERS) this.state.answered.shift();
    const [started, now] = [this.#startTimes.get(callId), this.state.time];
    this.#startTimes.delete(callId);
    const tool = (name && redactName(name)) ?? call?.name ?? "unknown";
    this.emit({
      kind: "tool_result",
      at: this.at,
      callId,
      name: tool,
      call,
      text: result.text,
      isError: result.isError,
      outcome: result.outcome,
      exitCode: result.exitCode,
      truncated: result.truncated,
      quietMs: result.quietMs,
      durationMs: result.durationMs ?? (started === undefined || now === null ? undefined : Math.max(0, now - started)),
      changes: result.changes,
      answers: result.answers,
      ofJob: result.ofJob,
    } as const satisfies Record<keyof ToolResult, unknown>);
  }

  /** Attempts that come without a group are grouped here: each run of retries, up to a final one. */
  attempt(attempt: Attempt, at: Position = this.at): void {
    if (this.state.attemptsInGroup++ === 0) this.state.groups++;
    if (attempt.usage) at.response = ++this.state.responses;
    if (attempt.usage && promptTokens(attempt.usage) > 0) this.state.recordsCache ||= !attempt.cacheUnrecorded;
    const groupId = attempt.groupId ?? `call-${this.state.groups}`;
    const index = attempt.index ?? this.state.attemptsInGroup;
    this.state.aborted = attempt.error?.class === "cancelled";
    if (attempt.final) this.state.attemptsInGroup = 0;
    // Spelled out: a spread costs V8 ten times as much, and gives every attempt a shape of its own.
    const event = {
      kind: "model_attempt",
      at,
      id: attempt.id ?? `${groupId}.${index}`,
      groupId,
      index,
      final: attempt.final,
      model: attempt.model && redactName(attempt.model),
      provider: attempt.provider,
      usage: attempt.usage,
      latencyMs: attempt.latencyMs,
      error: attempt.error,
      finishReason: attempt.finishReason,
      cutOff: attempt.cutOff,
      textLength: attempt.textLength,
      toolCallCount: attempt.toolCallCount,
      cacheLifetimeMs: attempt.cacheLifetimeMs,
      longCacheWrite: attempt.longCacheWrite,
      tier: attempt.tier,
      cacheUnrecorded: attempt.cacheUnrecorded,
      isSum: attempt.isSum,
      recordedUsd: attempt.recordedUsd,
      cacheOff: attempt.cacheOff,
      cacheMissReason: attempt.cacheMissReason,
      sideWork: attempt.sideWork,
      recorded: attempt.recorded,
    } as const satisfies Record<keyof ModelAttempt, unknown>;
    this.emit(event);
  }

  #retireCalls(): void {
    for (const [id, call] of this.#openCalls) {
      if (this.state.entry - call.at.entry < STALE_AFTER_ENTRIES && this.#openCalls.size <= MAX_OPEN_CALLS) return;
      this.#openCalls.delete(id);
      this.#startTimes.delete(id);
      remember(this.state.staleCalls, id, withoutText(call));
    }
  }
}
