import type { Event, EventOf, EventSink, Position, ToolCall, ToolResult } from "../../core/event.js";
import type { Session } from "../../core/session.js";
import { readSession } from "../../sessions/read.js";
import { getOrAdd } from "../../util/collections.js";
import { MINUTE_MS } from "../../util/format.js";
import { inTurns } from "../../work/in-turns.js";
import { boundedName } from "../kit/event-outline.js";
import type { MarkKind, Request } from "./data.js";
import { excerpt, inputOf, outputOf } from "./excerpt.js";
import { applyResult, lookOf, lookOfCall, lookOfJobEnd, type Moment } from "./moments.js";

const UNTIMED_ENTRY_MS = 1000;
const SHORTEST_SILENCE_MS = MINUTE_MS;

/** A turn on the page's clock. */
export interface TurnTimes {
  start: number;
  /** Its last sign of life. */
  end: number;
  /** How many billed responses came before it. */
  afterResponse: number;
  first?: Moment;
}

interface Options {
  start: number;
  /** False if its records have no times of their own. */
  timed: boolean;
  withText: boolean;
  /** The entries that findings and claims point to. */
  wanted: ReadonlySet<number>;
  /** Hears the same events, so that the log is read only once. */
  alsoTo: EventSink;
}

function isSignOfLife(event: Event): boolean {
  if (event.kind === "tool_result") return event.outcome !== "unknown";
  if (event.kind === "notice") return event.steering === "interrupted";
  if (event.kind === "assistant_text" || event.kind === "model_attempt") return true;
  return ["tool_call", "empty_response", "compaction", "approval", "hook"].includes(event.kind);
}

/** What one session did and when, without any of its words unless `withText` is set. */
export class Timeline {
  /** Those that are drawn. */
  readonly moments = new Set<Moment>();
  readonly requests: Request[] = [];
  readonly turns: TurnTimes[] = [];
  /** For each wanted entry, what starts or ends in it. Notes are only here. */
  readonly around = new Map<number, Moment[]>();
  /** By their ids. */
  readonly calls = new Map<string, Moment>();
  /** The call that started each child, by the child's id. */
  readonly delegations = new Map<string, ToolCall>();
  readonly #options: Options;
  readonly #openCalls = new Map<string, Moment>();
  readonly #openApprovals = new Map<string, Moment>();
  readonly #inBackground = new Map<string, { moment: Moment; call: ToolCall }>();
  readonly #jobs = new Map<string, EventOf<"job_start">>();
  /** Delegating calls whose child is not known yet. */
  readonly #unclaimed = new Map<string, ToolCall>();
  /** The turn in progress, and how many of its calls have no result yet. */
  #running: { turn: TurnTimes; calls: number; lastAt: Position } | undefined;
  #latest: number;
  #responses = 0;

  constructor(session: Session, options: Options) {
    this.#options = options;
    this.#latest = options.start;
    const { sink, finish } = inTurns({
      start: ({ at }) => this.#startTurn(at),
      event: (event) => this.#take(event),
      end: ({ outcome, end }) => this.#endTurn(outcome === "cancelled" ? end : undefined),
    });
    readSession(session, (event) => {
      sink(event);
      options.alsoTo(event);
    });
    finish();
    for (const moment of this.#openCalls.values()) moment.label += ": no result recorded";
  }

  #timeOf({ time, entry }: Position): number {
    this.#latest = time ?? this.#latest;
    return this.#options.timed ? this.#latest : this.#options.start + entry * UNTIMED_ENTRY_MS;
  }

  #file(moment: Moment, { entry }: Position, event: Event): void {
    if (!this.#options.wanted.has(entry)) return;
    getOrAdd(this.around, entry, () => []).push(moment);
    moment.event = event.kind === "tool_result" ? (event.call ?? undefined) : event;
  }

  #add(event: Event, kind: MarkKind, label: string, text?: string): Moment {
    const { at } = event;
    const start = this.#timeOf(at);
    const moment: Moment = { kind, label: boundedName(label), start, end: start, at };
    if (this.#options.withText && text) moment.text = excerpt(text);
    if (kind !== "note") this.moments.add(moment);
    if (kind !== "note" && this.#running) this.#running.turn.first ??= moment;
    this.#file(moment, at, event);
    return moment;
  }

  #close(open: Map<string, Moment>, id: string, event: Event): Moment | undefined {
    const moment = open.get(id);
    if (!moment) return undefined;
    open.delete(id);
    if (isSignOfLife(event)) moment.end = Math.max(moment.start, this.#timeOf(event.at));
    if (event.at.entry !== moment.at.entry) this.#file(moment, event.at, event);
    return moment;
  }

  #startTurn(at: Position): void {
    const start = this.#timeOf(at);
    const turn = { start, end: start, afterResponse: this.#responses };
    this.turns.push(turn);
    this.#running = { turn, calls: 0, lastAt: at };
  }

  /** The user waited until they cancelled. Any other end of a turn is often logged only when the next begins. */
  #endTurn(cancelledAt: Position | undefined): void {
    if (cancelledAt) this.#noteSignOfLife({ kind: "run_end", outcome: "cancelled", at: cancelledAt });
    this.#running = undefined;
  }

  #noteSignOfLife(event: Event): void {
    if (!this.#running) return;
    const { turn, calls, lastAt } = this.#running;
    const time = this.#timeOf(event.at);
    if (calls === 0 && this.#options.timed && time - turn.end >= SHORTEST_SILENCE_MS)
      Object.assign(this.#add(event, "silence", "Nothing was logged"), {
        start: turn.end,
        at: lastAt,
        event: undefined,
      });
    turn.end = Math.max(turn.end, time);
    this.#running.lastAt = event.at;
  }

  #onCall(call: ToolCall): void {
    if (call.action.type === "answer") return;
    if (call.action.type === "delegate") this.#unclaimed.set(call.id, call);
    if (this.#running) this.#running.calls++;
    const moment = this.#add(call, ...lookOfCall(call));
    this.calls.set(call.id, moment);
    if (this.#options.withText) {
      moment.text = inputOf(call);
      moment.call = [call.action.type === "shell"];
    }
    this.#openCalls.set(call.id, moment);
  }

  #onResult(result: ToolResult): void {
    const moment = this.#close(this.#openCalls, result.callId, result);
    if (!moment) return;
    if (this.#running?.calls) this.#running.calls--;
    applyResult(moment, result);
    if (result.outcome === "running" && result.call)
      this.#inBackground.set(result.callId, { moment, call: result.call });
    if (moment.call) moment.call = [moment.call[0], ...outputOf(result)];
  }

  /** A link without a call's id belongs to the only call that has no child yet. */
  #onLink(childId: string, callId: string | undefined): void {
    const [only] = this.#unclaimed.size === 1 ? this.#unclaimed.values() : [];
    const call = callId === undefined ? only : this.#unclaimed.get(callId);
    if (!call || this.delegations.has(childId)) return;
    this.#unclaimed.delete(call.id);
    this.delegations.set(childId, call);
  }

  /** A call that went to the background says how its job ended, and the job's end says which call it was. */
  #onJobEnd(event: EventOf<"job_end">): void {
    const { callId = "", command } = this.#jobs.get(event.jobId) ?? {};
    const started = this.#inBackground.get(callId);
    const ended = this.#add(event, ...lookOfJobEnd(event, command));
    if (!started) return;
    this.#inBackground.delete(callId);
    started.moment.label += `, later ${event.status}`;
    Object.assign(ended, { text: started.moment.text, call: started.moment.call, event: ended.event && started.call });
  }

  #take(event: Event): void {
    if (isSignOfLife(event)) this.#noteSignOfLife(event);
    if (event.kind === "tool_call") this.#onCall(event);
    else if (event.kind === "tool_result") this.#onResult(event);
    else if (event.kind === "child_link" && !event.helper) this.#onLink(event.childId, event.callId);
    else if (event.kind === "job_start") this.#jobs.set(event.jobId, event);
    else if (event.kind === "job_end") this.#onJobEnd(event);
    else if (event.kind === "approval") {
      if (event.state !== "requested") this.#close(this.#openApprovals, event.callId, event);
      else this.#openApprovals.set(event.callId, this.#add(event, "ask", `Approval of ${event.tool}`));
    } else if (event.kind === "model_attempt" && event.usage) {
      const { input, cache_write, cache_read } = event.usage;
      this.#responses++;
      const cache: [number?, number?] = event.cacheUnrecorded ? [] : [cache_write, cache_read];
      if (!event.sideWork) this.requests.push([this.#timeOf(event.at), input, ...cache]);
    }
    const look = lookOf(event);
    if (look && (look[0] !== "note" || this.#options.wanted.has(event.at.entry))) this.#add(event, ...look);
  }
}
