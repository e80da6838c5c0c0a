import type { FoldSettings } from "../core/detector.js";
import type { Event } from "../core/event.js";
import type { Fold, Heard } from "../core/fold.js";
import { workAhead } from "../work/ahead.js";
import { finishWork, followWork, sealWork, startWork } from "../work/index.js";
import type { WorkState } from "../work/state.js";

type Handler = (state: unknown, event: Heard) => void;

/** What is known of one session's work, and the state of each fold of a set. */
export interface FoldStates {
  work: WorkState;
  folds: unknown[];
}

/** Hears all that the folds do, with the state of the work at that moment. What it keeps is never cached. */
export type Listener = (event: Heard, work: WorkState) => void;

/** Folds that one pass feeds together, with the events and with what `work/` makes of them. */
export interface FoldSet {
  start(settings: FoldSettings): FoldStates;
  feed(states: FoldStates, events: readonly Event[], listener?: Listener): void;
  /** Leaves no conversation text in the states, so that they can be cached. */
  seal(states: FoldStates): void;
  finish(states: FoldStates): unknown[];
}

function feedOne(handlers: (Handler | undefined)[], state: unknown, events: readonly Heard[], numbers: number[]): void {
  for (let at = 0; at < events.length; at++) handlers[numbers[at] as number]?.(state, events[at] as Heard);
}

export function foldSet(given: readonly { finish(state: never): unknown }[]): FoldSet {
  const folds = given as readonly Fold<unknown, unknown, FoldSettings>[];
  const kinds = [...new Set(folds.flatMap(({ on }) => Object.keys(on)))] as Heard["kind"][];
  const numberOfKind = new Map(kinds.map((kind, number) => [kind, number]));
  // By the number of their kind, since every fold looks at every event.
  const handlers = folds.map(({ on }) => [...kinds.map((kind) => on[kind] as Handler | undefined), undefined]);
  function feedFolds(states: FoldStates, heard: readonly Heard[]): void {
    const numbers = heard.map(({ kind }) => numberOfKind.get(kind) ?? kinds.length);
    for (const [index, own] of handlers.entries()) feedOne(own, states.folds[index], heard, numbers);
  }
  return {
    start: (settings) => ({
      work: startWork(kinds.includes("claim")),
      folds: folds.map((fold) => fold.start(settings)),
    }),
    feed(states, events, listener) {
      workAhead(events, states.work);
      const heard: Heard[] = [];
      const hear = (one: Heard): void => {
        heard.push(one);
        listener?.(one, states.work);
      };
      events.forEach(followWork(states.work, hear));
      feedFolds(states, heard);
    },
    seal(states) {
      sealWork(states.work);
      for (const [index, fold] of folds.entries()) fold.seal?.(states.folds[index]);
    },
    finish(states) {
      finishWork(states.work, (last) => feedFolds(states, [last]));
      return folds.map((fold, index) => fold.finish(states.folds[index]));
    },
  };
}
