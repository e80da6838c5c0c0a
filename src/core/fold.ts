import type { Event, EventOf } from "./event.js";

/**
 * A reducer over one session's events. It knows no agent. Its state is cached so that a later run can read on, so
 * that state is plain data (as `structuredClone` takes it) and holds no conversation text.
 */
export interface Fold<State, Result, Settings = void> {
  start(settings: Settings): State;
  readonly on: { readonly [Kind in Event["kind"]]?: (state: State, event: EventOf<Kind>) => void };
  /** For a fold that keeps recent events to save work: reduces them to digests before its state is cached. */
  seal?(state: State): void;
  /** Called once, after the state has been cached, so it may change the state. */
  finish(state: State): Result;
}
