import {
  argumentsOf,
  type Event,
  type EventOf,
  type ModelAttempt,
  type Outcome,
  type Position,
} from "../../core/event.js";
import type { JsonObject } from "../../core/json.js";

export interface Call {
  id: string;
  name: string;
  at: Position;
  nested: boolean;
  input?: JsonObject;
  result?: { time: number | null; outcome: Outcome; exitCode?: number; bytes: number; text?: string };
}

/** A prompt, a notice, a failed request, or one model response with its calls and their results. */
export interface Step {
  kind: "prompt" | "notice" | "compaction" | "failure" | "response";
  at: Position;
  /** From the last event before the request to the end of the response. */
  start: number | null;
  end: number | null;
  bytes: number;
  texts: string[];
  attempt?: ModelAttempt;
  calls: Call[];
}

export interface Turn {
  at: Position;
  ending?: EventOf<"run_end">;
  steps: Step[];
}

/** Gathers events into turns and steps. Words are kept only with `includeText`. */
export class StepBuilder {
  readonly turns: Turn[] = [];
  readonly #includeText: boolean;
  readonly #openCalls = new Map<string, Call>();
  /** The pieces of the response that is being written. There are several while no usage has tied them together. */
  #pieces: Step[] = [];
  #lastTime: number | null = null;

  constructor(includeText: boolean) {
    this.#includeText = includeText;
  }

  add(event: Event): void {
    const { at } = event;
    switch (event.kind) {
      case "run_start":
        this.#startTurn(at);
        break;
      case "run_end":
        this.#turn(at).ending = event;
        this.#pieces = [];
        break;
      case "user_input":
        this.#pieces = [];
        this.#say(this.#open("prompt", at), event.text);
        break;
      case "notice":
        this.#say(this.#open("notice", at), event.text);
        break;
      case "compaction":
        this.#open("compaction", at);
        break;
      case "assistant_text":
        this.#say(this.#response(at), event.text);
        break;
      case "tool_call": {
        const { id, name, nested } = event;
        const call = { id, name, nested, at, input: this.#includeText ? argumentsOf(event) : undefined };
        const cell = nested ? this.#turn(at).steps.findLast(({ kind }) => kind === "response") : undefined;
        (cell ?? this.#response(at)).calls.push(call);
        this.#openCalls.set(id, call);
        break;
      }
      case "tool_result":
        this.#settle(event);
        break;
      case "model_attempt":
        this.#attempt(event);
        return;
      default:
        return;
    }
    this.#lastTime = at.time;
  }

  /** A prompt that is logged just before its turn starts belongs to that turn. */
  #startTurn(at: Position): void {
    const last = this.turns.at(-1);
    const isPreamble = last && !last.ending && last.steps.every(({ kind }) => kind === "prompt" || kind === "notice");
    if (!isPreamble) this.turns.push({ at, steps: [] });
    this.#pieces = [];
  }

  #turn(at: Position): Turn {
    const turn = this.turns.at(-1) ?? { at, steps: [] };
    if (this.turns.length === 0) this.turns.push(turn);
    return turn;
  }

  #open(kind: Step["kind"], at: Position): Step {
    const step = { kind, at, start: this.#lastTime ?? at.time, end: at.time, bytes: 0, texts: [], calls: [] };
    this.#turn(at).steps.push(step);
    return step;
  }

  #say(step: Step, text: string): void {
    step.bytes += Buffer.byteLength(text);
    if (this.#includeText) step.texts.push(text);
  }

  #piecesOf({ response }: Position): Step[] {
    if (this.#pieces[0]?.at.response !== response) this.#pieces = [];
    return this.#pieces;
  }

  #response(at: Position): Step {
    const last = this.#piecesOf(at).at(-1);
    const goesOn = last && (last.attempt || !last.calls.some(({ result }) => result));
    const step = goesOn ? last : this.#open("response", at);
    if (step !== last) this.#pieces.push(step);
    step.end = at.time;
    return step;
  }

  #settle({ callId, at, outcome, exitCode, text }: EventOf<"tool_result">): void {
    const call = this.#openCalls.get(callId);
    this.#openCalls.delete(callId);
    const words = { bytes: Buffer.byteLength(text), text: this.#includeText ? text : undefined };
    if (call) call.result = { time: at.time, outcome, exitCode, ...words };
  }

  #attempt(attempt: ModelAttempt): void {
    const { at, usage, error } = attempt;
    const [first, ...rest] = usage ? this.#piecesOf(at) : [];
    const step = first && !first.attempt ? first : this.#open(error && !usage ? "failure" : "response", at);
    step.attempt = attempt;
    if (step !== first) this.#lastTime = at.time;
    if (usage) this.#pieces = [step];
    if (step !== first || rest.length === 0) return;
    const turn = this.#turn(at);
    const merged = new Set(rest);
    for (const piece of rest) {
      step.bytes += piece.bytes;
      step.end = piece.end;
      step.texts.push(...piece.texts);
      step.calls.push(...piece.calls);
    }
    const tail = turn.steps.splice(turn.steps.lastIndexOf(step));
    for (const kept of tail) if (!merged.has(kept)) turn.steps.push(kept);
  }
}
