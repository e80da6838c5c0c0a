import type { FoldSettings } from "../core/detector.js";
import type { Event } from "../core/event.js";
import type { Fold } from "../core/fold.js";

type Handler = (state: unknown, event: Event) => void;

/** The state of each fold of a set, in one session. */
export type FoldStates = unknown[];

/** Folds that one pass feeds together. */
export interface FoldSet {
  start(settings: FoldSettings): FoldStates;
  feed(states: FoldStates, events: readonly Event[]): void;
  /** Leaves no conversation text in the states, so that they can be cached. */
  seal(states: FoldStates): void;
  finish(states: FoldStates): unknown[];
}

export function foldSet(given: readonly { finish(state: never): unknown }[]): FoldSet {
  const folds = given as readonly Fold<unknown, unknown, FoldSettings>[];
  const handlers = folds.map(({ on }) => new Map(Object.entries(on) as [string, Handler][]));
  return {
    start: (settings) => folds.map((fold) => fold.start(settings)),
    feed(states, events) {
      handlers.forEach((on, index) => {
        const state = states[index];
        // An iterator costs too much here before the code is optimised.
        for (let at = 0; at < events.length; at++) {
          const event = events[at] as Event;
          on.get(event.kind)?.(state, event);
        }
      });
    },
    seal(states) {
      for (const [index, fold] of folds.entries()) fold.seal?.(states[index]);
    },
    finish: (states) => folds.map((fold, index) => fold.finish(states[index])),
  };
}
