import type { Event, EventOf, EventSink } from "../model/event.js";

/** A batch ends at whichever comes first. The second keeps few long texts in memory at once. */
const BATCH_EVENTS = 2048;
const BATCH_LOG_BYTES = 2 ** 21;

export type Handlers = { readonly [Kind in Event["kind"]]?: (event: EventOf<Kind>) => void };

/** A reducer over one session's events. It measures; it holds no threshold and knows no runtime. */
export interface Fold<Result> {
  readonly on: Handlers;
  finish(): Result;
}

/** One sink for many folds, so that a log is read once. An event goes only to those that handle its kind. */
export function sinkFor(folds: readonly { readonly on: Handlers }[]): EventSink {
  const sinks = new Map<string, EventSink[]>();
  for (const fold of folds) {
    for (const kind in fold.on) {
      const interested = sinks.get(kind) ?? [];
      if (interested.push(fold.on[kind as Event["kind"]] as EventSink) === 1) sinks.set(kind, interested);
    }
  }
  return (event) => {
    const interested = sinks.get(event.kind);
    // An iterator for each event is a measurable part of a scan.
    for (let index = 0; interested && index < interested.length; index++) interested[index]?.(event);
  };
}

/**
 * Feeds `sink` the events of `read` in batches. Reading and folding by turns is a tenth slower: together their code
 * does not fit the processor's caches.
 */
export function inBatches<Result>(read: (sink: EventSink) => Result, sink: EventSink): Result {
  let batch: Event[] = [];
  let firstOffset = 0;
  function flush(): void {
    for (let index = 0; index < batch.length; index++) sink(batch[index] as Event);
    batch = [];
  }
  const result = read((event) => {
    const count = batch.push(event);
    if (count === 1) firstOffset = event.at.offset;
    else if (count >= BATCH_EVENTS || Math.abs(event.at.offset - firstOffset) > BATCH_LOG_BYTES) flush();
  });
  flush();
  return result;
}
