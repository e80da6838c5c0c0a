import type { Action, EventOf, EventSink, ModelAttempt, Position, ToolCall, ToolResult } from "../../core/event.js";
import { forget, newRecent, recall, recallAll, remember } from "../../util/recent.js";

const MAX_OPEN_CALLS = 500;

type Result = Pick<ToolResult, "text" | "isError" | "outcome" | "exitCode" | "truncated">;
type Attempt = Omit<ModelAttempt, "kind" | "at" | "id" | "groupId" | "index"> &
  Partial<Pick<ModelAttempt, "id" | "groupId" | "index">>;

/** What every decoder needs: it numbers entries, responses and runs, and joins each result to its call. */
export class EventWriter {
  readonly emit: EventSink;
  readonly #openCalls = newRecent<string, ToolCall>(MAX_OPEN_CALLS);
  /** 1 where a response's usage is logged after its content, so that the content is numbered with it. */
  readonly #responseLead: number;
  #seq = 0;
  #offset = 0;
  #time: number | null = null;
  #entry = 0;
  #entryLabel = "";
  #responses = 0;
  #runs = 0;
  #runId: string | null = null;
  #running = false;
  #groups = 0;
  #attemptsInGroup = 0;

  constructor(sink: EventSink, usageComes: "before-content" | "after-content") {
    this.emit = sink;
    this.#responseLead = usageComes === "after-content" ? 1 : 0;
  }

  get running(): boolean {
    return this.#running;
  }

  /** The place of the record being decoded. */
  get at(): Position {
    return {
      seq: this.#seq,
      offset: this.#offset,
      time: this.#time,
      entry: this.#entry,
      response: this.#responses + this.#responseLead,
      runId: this.#runId,
    };
  }

  /** Called for each record. One without a time keeps the last that was seen. */
  moveTo(seq: number, offset: number, time: number | null): void {
    this.#seq = seq;
    this.#offset = offset;
    this.#time = time ?? this.#time;
  }

  openEntry(label: string, role: string): void {
    this.#entry++;
    this.#entryLabel = label;
    this.emit({ kind: "entry", at: this.at, label, role });
  }

  /** Opens an entry unless the current one has the same label. */
  joinEntry(label: string, role: string): void {
    if (this.#entryLabel !== label) this.openEntry(label, role);
  }

  startRun(id?: string): void {
    this.#runs++;
    this.#runId = id ?? `run-${this.#runs}`;
    this.#running = true;
    this.#attemptsInGroup = 0;
    this.emit({ kind: "run_start", at: this.at });
  }

  endRun(outcome: EventOf<"run_end">["outcome"], durationMs?: number): void {
    if (!this.#running) return;
    this.#running = false;
    this.emit({ kind: "run_end", at: this.at, outcome, durationMs });
  }

  userInput(text: string): void {
    this.openEntry("USER_INPUT", "user");
    this.emit({ kind: "user_input", at: this.at, text });
  }

  notice(text: string, steering?: string): void {
    this.openEntry(steering ? "STEERING" : "SYSTEM", steering ? "user" : "system");
    this.emit({ kind: "notice", at: this.at, text, steering });
  }

  compaction(trigger?: "auto" | "manual"): void {
    this.openEntry("SUMMARY", "system");
    this.emit({ kind: "compaction", at: this.at, trigger });
  }

  assistantText(text: string): void {
    this.emit({ kind: "assistant_text", at: this.at, text });
  }

  toolCall(
    id: string,
    name: string,
    input: unknown,
    action: Action,
    more?: { rawInput?: string; nested?: boolean },
  ): ToolCall {
    const nested = more?.nested ?? false;
    const call: ToolCall = {
      kind: "tool_call",
      at: this.at,
      id,
      name,
      input,
      rawInput: more?.rawInput,
      action,
      nested,
    };
    remember(this.#openCalls, id, call);
    this.emit(call);
    return call;
  }

  /** The call with this id, if it has no result yet. */
  openCall(id: string): ToolCall | undefined {
    return recall(this.#openCalls, id);
  }

  openCalls(): ToolCall[] {
    return recallAll(this.#openCalls);
  }

  toolResult(callId: string, { text, isError, outcome, exitCode, truncated }: Result, name?: string): void {
    const call = recall(this.#openCalls, callId) ?? null;
    forget(this.#openCalls, callId);
    const tool = name ?? call?.name ?? "unknown";
    this.emit({
      kind: "tool_result",
      at: this.at,
      callId,
      name: tool,
      call,
      text,
      isError,
      outcome,
      exitCode,
      truncated,
    });
  }

  /** Attempts that come without a group are grouped here: each run of retries, up to a final one. */
  attempt(attempt: Attempt, at: Position = this.at): void {
    if (this.#attemptsInGroup++ === 0) this.#groups++;
    if (attempt.usage) at.response = ++this.#responses;
    const groupId = attempt.groupId ?? `call-${this.#groups}`;
    const index = attempt.index ?? this.#attemptsInGroup;
    if (attempt.final) this.#attemptsInGroup = 0;
    // Spelled out: a spread costs V8 ten times as much, and gives every attempt a shape of its own.
    const event = {
      kind: "model_attempt",
      at,
      id: attempt.id ?? `${groupId}.${index}`,
      groupId,
      index,
      final: attempt.final,
      model: attempt.model,
      provider: attempt.provider,
      usage: attempt.usage,
      latencyMs: attempt.latencyMs,
      error: attempt.error,
      finishReason: attempt.finishReason,
      cutOff: attempt.cutOff,
      textLength: attempt.textLength,
      toolCallCount: attempt.toolCallCount,
      cacheLifetimeMs: attempt.cacheLifetimeMs,
      cacheMissReason: attempt.cacheMissReason,
      sideWork: attempt.sideWork,
      recorded: attempt.recorded,
    } as const satisfies Record<keyof ModelAttempt, unknown>;
    this.emit(event);
  }
}
