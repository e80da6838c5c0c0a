import type { Event, EventOf, EventSink } from "./event.js";

export type Handlers = { readonly [Kind in Event["kind"]]?: (event: EventOf<Kind>) => void };

/** A reducer over one session's events. It measures; it holds no threshold and knows no runtime. */
export interface Fold<Result> {
  readonly on: Handlers;
  finish(): Result;
}

/** One sink for several folds, so that a log is read once. An event goes only to those that handle its kind. */
export function sinkFor(folds: readonly { readonly on: Handlers }[]): EventSink {
  return (event) => {
    for (const { on } of folds) (on[event.kind] as EventSink | undefined)?.(event);
  };
}
