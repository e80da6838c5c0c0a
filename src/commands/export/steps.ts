import {
  argumentsOf,
  type Event,
  type ModelAttempt,
  type Outcome,
  type Position,
  type ToolResult,
} from "../../core/event.js";
import type { JsonObject } from "../../core/json.js";
import { hasFailed, shownOutcome } from "../../work/failure.js";
import type { EndedTurn, TurnListener } from "../../work/in-turns.js";

export interface Call {
  id: string;
  name: string;
  at: Position;
  nested: boolean;
  input?: JsonObject;
  result?: { time: number | null; outcome: Outcome; failed: boolean; exitCode?: number; bytes: number; text?: string };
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

export interface TurnSteps {
  at: Position;
  ending?: EndedTurn;
  steps: Step[];
}

/** Gathers the events of each turn into steps. Words are kept only with `includeText`. */
export class StepBuilder implements TurnListener {
  readonly turns: TurnSteps[] = [];
  readonly #includeText: boolean;
  readonly #openCalls = new Map<string, Call>();
  /** The pieces of the response that is being written. There are several while no usage has tied them together. */
  #pieces: Step[] = [];
  #lastTime: number | null = null;

  constructor(includeText: boolean) {
    this.#includeText = includeText;
  }

  event(event: Event): void {
    const { at } = event;
    switch (event.kind) {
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

  /** What is logged before the first turn is shown with it. */
  start({ at, number }: { at: Position; number: number }): void {
    if (number > this.turns.length) this.turns.push({ at, steps: [] });
    this.#pieces = [];
  }

  end(ending: EndedTurn): void {
    this.#turn(ending.end).ending = ending;
    this.#pieces = [];
  }

  #turn(at: Position): TurnSteps {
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

  #settle(result: ToolResult): void {
    const { callId, at, exitCode, text } = result;
    const call = this.#openCalls.get(callId);
    this.#openCalls.delete(callId);
    const words = { bytes: Buffer.byteLength(text), text: this.#includeText ? text : undefined };
    if (call)
      call.result = { time: at.time, outcome: shownOutcome(result), failed: hasFailed(result), exitCode, ...words };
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
