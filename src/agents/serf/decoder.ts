import { ENTRY_ROLES, type EntryLabel, type EventOf, type ModelAttempt } from "../../core/event.js";
import { asArray, asNumber, asObject, asText, asTime, isObject, type JsonObject } from "../../core/json.js";
import type { LineReader } from "../../io/lines.js";
import type { EventWriter } from "../kit/event-writer.js";
import { classifyProviderError } from "../kit/provider-errors.js";
import type { ApiLog } from "./api-log.js";
import { billingOf } from "./attempts.js";
import { optionalText } from "./fields.js";
import { applyMark, isMark } from "./marks.js";
import { rawArguments } from "./raw-json.js";
import type { Content } from "./response-body.js";
import { actionOf, jobIdIn, resultOf } from "./tools.js";
import { isCopy } from "./transcript.js";

const BLOCKING_EXIT_CODE = 2;
const BOOKKEEPING =
  /^(?:TOOL|TOOL_RESULTS|SYSTEM|MODEL_SWITCH|ENVIRONMENT|NOTES_CONTEXT|MEMORY_CONTEXT|ATTENTION_RESOLUTION)$/;

const isLabel = (kind: string): kind is EntryLabel => Object.hasOwn(ENTRY_ROLES, kind);

const isUsersSteering = (turn: JsonObject): boolean =>
  turn.kind === "STEERING" && turn.steering_source === "user" && turn.steering_kind !== "interrupted";

interface Turn {
  fields: JsonObject;
  kind: string;
  time: number | null;
  words: string;
  calls: JsonObject[];
  results: JsonObject[];
}

function turnOf(fields: JsonObject): Turn {
  const turn: Turn = {
    fields,
    kind: asText(fields.kind),
    time: asTime(fields.timestamp),
    words: "",
    calls: [],
    results: [],
  };
  for (const item of asArray(asObject(fields.message).content)) {
    const part = asObject(item);
    if (part.kind === "text") turn.words += asText(part.text);
    else if (part.kind === "tool_call" && isObject(part.tool_call)) turn.calls.push(part.tool_call);
    else if (part.kind === "tool_result" && isObject(part.tool_result)) turn.results.push(part.tool_result);
  }
  return turn;
}

const contentOf = (turn: Turn): Content => ({
  textLength: Buffer.byteLength(turn.words),
  toolCallCount: turn.calls.length,
});

export interface TurnsState {
  /** How the run has ended, unless the model goes on. */
  ending: EventOf<"run_end">["outcome"] | undefined;
  /** The latest time and group of attempts that a turn has named. An attempt logged late may belong before them. */
  latestTime: number;
  latestGroup: string | undefined;
  /** In a fork: an older turn is a copy, which its original has paid for. */
  forkedAt?: number | null;
  /** The call that started each background job, which the jobs file does not name. */
  callOfJob: Map<string, string>;
}

export const newTurnsState = (): TurnsState => ({
  ending: undefined,
  latestTime: 0,
  latestGroup: undefined,
  callOfJob: new Map(),
});

/** Turns the entries of a transcript into events, with the attempts of the API log in their places between them. */
export class Decoder {
  readonly #out: EventWriter;
  readonly #resultTool: string;
  /** Without an API log, attempts are taken from the turns. */
  readonly #apiLog: ApiLog | undefined;
  readonly #onUnknown: (kind: string) => void;
  readonly #state: TurnsState;

  constructor(
    state: TurnsState,
    out: EventWriter,
    resultTool: string,
    apiLog: ApiLog | undefined,
    onUnknown: (kind: string) => void,
  ) {
    this.#state = state;
    this.#out = out;
    this.#resultTool = resultTool;
    this.#apiLog = apiLog;
    this.#onUnknown = onUnknown;
  }

  entry(fields: JsonObject, record: JsonObject, line: LineReader): void {
    const out = this.#out;
    const turn = turnOf(fields);
    const role = asText(asObject(fields.message).role);
    const seq = asNumber(record.seq) ?? line.number;
    if (isCopy(fields)) {
      out.moveTo(seq, line.offset, null);
      out.openEntry("SYSTEM", role, turn.kind);
      return;
    }
    this.#state.latestTime = Math.max(this.#state.latestTime, turn.time ?? 0);
    this.#state.latestGroup = optionalText(fields.attempt_group_id) ?? this.#state.latestGroup;
    const answersCall = turn.kind === "ASSISTANT" || turn.kind === "TURN_FAILURE";
    // A notice about a response may come before that response's own turn, which has the better claim to its attempts.
    if (!answersCall && turn.kind !== "NOTICE")
      this.#emitAttempts(turn, (attempt) => (attempt.at.time ?? 0) < (turn.time ?? 0));
    const startsRun = turn.kind === "USER_INPUT" || turn.kind === "TURN_REOPEN" || fields.turn_kind === "execution";
    if (startsRun) this.#endRun(this.#state.ending ?? this.#unfinished(turn));
    else if (this.#state.ending && fields.steering_kind === "notification") this.#endRun(this.#state.ending);
    out.moveTo(seq, line.offset, turn.time);
    if (!out.running && (answersCall || startsRun)) out.startRun();
    if (isUsersSteering(fields)) out.openEntry("USER_INPUT", role, turn.kind);
    else if (isLabel(turn.kind)) out.openEntry(turn.kind, role);
    else out.openEntry("SYSTEM", role, turn.kind);
    if (answersCall) this.#emitAttemptsOf(turn);
    this.#decode(turn);
    if (turn.calls.length > 0) this.#calls(turn.calls, rawArguments(line.text()));
    for (const result of turn.results) this.#result(result);
  }

  /** The attempts that no turn has followed yet. */
  emitLastAttempts(): void {
    this.#emitAttempts(undefined, () => true);
  }

  finish(): void {
    if (this.#state.ending) this.#endRun(this.#state.ending);
  }

  #decode({ fields, kind, words, calls }: Turn): void {
    const { at, emit } = this.#out;
    if (kind === "ASSISTANT") {
      if (words) this.#out.assistantText(words);
      this.#state.ending = calls.length === 0 && words.trim() ? "completed" : undefined;
    } else if (kind === "USER_INPUT") emit({ kind: "user_input", at, text: words });
    else if (kind === "STEERING") {
      const steering = optionalText(fields.steering_kind) ?? "unknown";
      const midTurn = (this.#out.running && fields.turn_kind !== "execution") || undefined;
      if (isUsersSteering(fields)) emit({ kind: "user_input", at, text: words, midTurn, steering });
      else emit({ kind: "notice", at, text: words, steering });
      if (steering === "interrupted") this.#endRun("cancelled");
    } else if (isMark(kind)) {
      applyMark(this.#out, fields);
      if (!this.#out.running) this.#state.ending = undefined;
    } else {
      if (words) emit({ kind: "notice", at, text: words });
      if (kind === "SUMMARY" || kind === "CHECKPOINT") emit({ kind: "compaction", at });
      else if (kind === "HOOK_COMPLETED") this.#hook(asObject(fields.hook));
      else if (kind === "TURN_FAILURE") this.#endRun("failed");
      else if (!BOOKKEEPING.test(kind)) this.#onUnknown(`turn ${kind || "(no kind)"}`);
    }
  }

  #hook(hook: JsonObject): void {
    const exitCode = asNumber(hook.exit_code) ?? 0;
    const outcome = exitCode === 0 ? "ok" : exitCode === BLOCKING_EXIT_CODE ? "blocked" : "failed";
    const event = asText(hook.event);
    const name = optionalText(hook.plugin_name) ?? event;
    this.#out.report({ kind: "hook", event, name, outcome, exitCode });
  }

  #calls(calls: JsonObject[], spellings: string[]): void {
    const out = this.#out;
    calls.forEach(({ id, name, arguments: input }, index) => {
      const action = actionOf(asText(name), input, this.#resultTool);
      const rawInput = spellings.length === calls.length ? spellings[index] : (JSON.stringify(input) ?? "");
      out.toolCall(asText(id), asText(name), input, action, { rawInput });
      if (action.type !== "answer") return;
      const { message, output, end_turn } = asObject(input);
      const words = optionalText(message) ?? optionalText(asObject(output).message);
      if (words) out.report({ kind: "assistant_text", text: words, viaTool: true });
      if (end_turn === true) this.#state.ending = "completed";
    });
  }

  #result(result: JsonObject): void {
    const callId = asText(result.tool_call_id);
    const call = this.#out.openCall(callId);
    const ended = resultOf(result, call);
    this.#out.toolResult(callId, ended, optionalText(result.name));
    const jobId = ended.outcome === "running" && call?.action.type === "shell" && jobIdIn(ended.text);
    if (jobId) this.#state.callOfJob.set(jobId, callId);
    // A question to the user ends the turn: the answer is the next input.
    if (call?.action.type === "ask" && !ended.isError) this.#state.ending = "completed";
    if (call?.action.type !== "answer" || this.#state.ending !== "completed") return;
    if (ended.isError) this.#state.ending = undefined;
    else this.#endRun("completed");
  }

  /** New input in the middle of a run: a reopened turn, or a call that never got its result, shows that the process died. */
  #unfinished(next: Turn): "abandoned" | "cancelled" {
    if (next.kind === "TURN_REOPEN") return "abandoned";
    const { runId } = this.#out.at;
    const died = this.#out.running && this.#out.openCalls().some((call) => call.at.runId === runId);
    return died ? "abandoned" : "cancelled";
  }

  #endRun(outcome: EventOf<"run_end">["outcome"]): void {
    this.#state.ending = undefined;
    this.#out.endRun(outcome);
  }

  #emitAttemptsOf(turn: Turn): void {
    const { attempt_group_id: groupId, response_model, usage, error } = turn.fields;
    const cause = asObject(asObject(error).cause);
    if (this.#apiLog) {
      let answered = false;
      this.#emitAttempts(turn, (attempt) => {
        const isOwn = attempt.groupId === groupId;
        const isDue = isOwn || (!answered && (attempt.at.time ?? 0) <= (turn.time ?? 0));
        answered ||= isOwn;
        return isDue;
      });
    } else if (turn.kind === "ASSISTANT") {
      const { textLength, toolCallCount } = contentOf(turn);
      const model = optionalText(response_model);
      const isInherited = (turn.time ?? Infinity) < (this.#state.forkedAt ?? 0);
      this.#out.attempt({
        groupId: optionalText(groupId),
        model,
        final: true,
        ...(!isInherited && billingOf(usage)),
        textLength,
        toolCallCount,
      });
    } else if (cause.kind === "provider") {
      const failure = classifyProviderError(asText(asObject(error).message), asNumber(cause.status) || undefined);
      const identity = { provider: optionalText(cause.provider), model: optionalText(cause.model) };
      this.#out.attempt({ ...identity, final: true, error: failure });
    }
  }

  #emitAttempts(turn: Turn | undefined, isDue: (attempt: ModelAttempt) => boolean): void {
    const log = this.#apiLog;
    for (let attempt = log?.peek(); log && attempt && isDue(attempt); attempt = log.peek()) {
      log.next();
      if (turn && !attempt.error) relate(attempt, turn);
      if (attempt.error && attempt.final && this.#out.running)
        this.#state.ending ??= attempt.error.class === "cancelled" ? "cancelled" : "failed";
      const { seq, offset, time } = attempt.at;
      this.#out.attempt(attempt, { ...this.#out.at, seq, offset, time });
    }
  }
}

/** What the turn that follows a successful attempt says of it: what it held, or that it served something else. */
function relate(attempt: ModelAttempt, turn: Turn): void {
  const groupId = turn.fields.attempt_group_id;
  const hasContent = Boolean(attempt.textLength || attempt.toolCallCount);
  if (groupId === attempt.groupId) Object.assign(attempt, hasContent ? {} : contentOf(turn));
  else if (turn.kind === "SUMMARY" || (turn.kind === "ASSISTANT" && groupId && hasContent)) attempt.sideWork = true;
}
