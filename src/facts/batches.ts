import type { Event, EventSink } from "../core/event.js";

/** A batch ends at this many events, or at this many bytes of the log, so that few long texts are held at once. */
const BATCH_EVENTS = 4096;
const BATCH_LOG_BYTES = 2 ** 22;

interface Batches {
  sink: EventSink;
  /** Feeds the waiting events to the folds, and throws the first error that a fold has thrown. */
  flush(): void;
}

/**
 * Lets a reader and each fold take turns on many events. Taking turns on each event is a fifth slower, since together
 * their code does not fit the processor's caches.
 */
export function inBatches(take: (events: readonly Event[]) => void): Batches {
  let events: Event[] = [];
  // A fold's error waits for `flush`. Thrown from the sink, it would have the reader mark an innocent line as corrupt.
  const failures: unknown[] = [];
  function handOn(): void {
    try {
      if (failures.length === 0) take(events);
    } catch (error) {
      failures.push(error);
    }
    events = [];
  }
  return {
    sink(event) {
      const bytes = Math.abs(event.at.offset - (events[0] ?? event).at.offset);
      if (events.push(event) >= BATCH_EVENTS || bytes > BATCH_LOG_BYTES) handOn();
    },
    flush() {
      handOn();
      if (failures.length > 0) throw failures[0];
    },
  };
}
