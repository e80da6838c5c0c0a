import type { Event, EventOf } from "./event.js";
import type { Fold, Heard } from "./fold.js";

export type Handlers = { readonly [Kind in Event["kind"]]?: (event: EventOf<Kind>) => void };

/** Gathers what one command needs from one reading. Unlike a fold it is never cached, so it may hold text. */
export interface Collector<Result> {
  readonly on: Handlers;
  finish(): Result;
}

export function collectorOf<State, Result>(fold: Fold<State, Result>): Collector<Result> {
  const state = fold.start();
  const on = Object.entries(fold.on).map(([kind, handle]) => [kind, (event: never) => handle(state, event)]);
  return { on: Object.fromEntries(on), finish: () => fold.finish(state) };
}

/** One sink for several collectors, so that a log is read once. */
export function sinkFor(collectors: readonly { readonly on: Handlers }[]): (event: Heard) => void {
  return (event) => {
    for (const { on } of collectors)
      (on as Partial<Record<Heard["kind"], (event: Heard) => void>>)[event.kind]?.(event);
  };
}
