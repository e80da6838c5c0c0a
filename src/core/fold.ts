import type { Event } from "./event.js";
import type { WorkEvent } from "./work-event.js";

/** An event of the log, or something that `work/` has made of the events so far. */
export type Heard = Event | WorkEvent;

/**
 * A reducer over one session's events. It knows no agent. Its state is cached so that a later run can read on, so
 * that state is plain data (as `structuredClone` takes it) and holds no conversation text.
 */
export interface Fold<State, Result, Settings = void> {
  start(settings: Settings): State;
  readonly on: { readonly [Kind in Heard["kind"]]?: (state: State, event: Extract<Heard, { kind: Kind }>) => void };
  /** For a fold that keeps recent events to save work: reduces them to digests before its state is cached. */
  seal?(state: State): void;
  /** Called once, after the state has been cached, so it may change the state. */
  finish(state: State): Result;
}
