import type { FoldSettings } from "../core/detector.js";
import type { Event, EventSink } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { getOrAdd } from "../util/collections.js";

/** The state of each fold of a set, in one session. */
export type FoldStates = unknown[];

/** Folds that one pass feeds together. */
export interface FoldSet {
  start(settings: FoldSettings): FoldStates;
  sinkInto(states: FoldStates): EventSink;
  /** Leaves no conversation text in the states, so that they can be cached. */
  seal(states: FoldStates): void;
  finish(states: FoldStates): unknown[];
}

export function foldSet(given: readonly { finish(state: never): unknown }[]): FoldSet {
  const folds = given as readonly Fold<unknown, unknown, FoldSettings>[];
  const handlers = new Map<string, { index: number; handle(state: unknown, event: Event): void }[]>();
  for (const [index, { on }] of folds.entries())
    for (const [kind, handle] of Object.entries(on))
      getOrAdd(handlers, kind, () => []).push({ index, handle: handle as (state: unknown, event: Event) => void });
  return {
    start: (settings) => folds.map((fold) => fold.start(settings)),
    sinkInto: (states) => (event) => {
      handlers.get(event.kind)?.forEach(({ index, handle }) => void handle(states[index], event));
    },
    seal(states) {
      for (const [index, fold] of folds.entries()) fold.seal?.(states[index]);
    },
    finish: (states) => folds.map((fold, index) => fold.finish(states[index])),
  };
}
