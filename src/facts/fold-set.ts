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

function feedOne(handlers: (Handler | undefined)[], state: unknown, events: readonly Event[], numbers: number[]): void {
  for (let at = 0; at < events.length; at++) handlers[numbers[at] as number]?.(state, events[at] as Event);
}

export function foldSet(given: readonly { finish(state: never): unknown }[]): FoldSet {
  const folds = given as readonly Fold<unknown, unknown, FoldSettings>[];
  const kinds = [...new Set(folds.flatMap(({ on }) => Object.keys(on)))] as Event["kind"][];
  const numberOfKind = new Map(kinds.map((kind, number) => [kind, number]));
  // By the number of their kind, since every fold looks at every event.
  const handlers = folds.map(({ on }) => [...kinds.map((kind) => on[kind] as Handler | undefined), undefined]);
  return {
    start: (settings) => folds.map((fold) => fold.start(settings)),
    feed(states, events) {
      const numbers = events.map(({ kind }) => numberOfKind.get(kind) ?? kinds.length);
      for (const [index, own] of handlers.entries()) feedOne(own, states[index], events, numbers);
    },
    seal(states) {
      for (const [index, fold] of folds.entries()) fold.seal?.(states[index]);
    },
    finish: (states) => folds.map((fold, index) => fold.finish(states[index])),
  };
}
