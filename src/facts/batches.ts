import type { Event, EventSink } from "../core/event.js";
import type { Handlers } from "../core/fold.js";

/** A batch ends at whichever comes first. The second keeps few long texts in memory at once. */
const BATCH_EVENTS = 2048;
const BATCH_LOG_BYTES = 2 ** 21;

/** A fold's handlers, by the number of their kind. */
type Table = (EventSink | undefined)[];

const kindNumbers = new Map<string, number>();

function numberOf(kind: string): number {
  const known = kindNumbers.get(kind);
  if (known === undefined) kindNumbers.set(kind, kindNumbers.size);
  return known ?? kindNumbers.size - 1;
}

function tableOf({ on }: { readonly on: Handlers }): Table {
  const table: Table = [];
  for (const kind in on) table[numberOf(kind)] = on[kind as Event["kind"]] as EventSink;
  return table;
}

function feed(table: Table, events: readonly Event[], kinds: readonly number[]): void {
  for (let index = 0; index < events.length; index++) table[kinds[index] as number]?.(events[index] as Event);
}

/**
 * Runs many folds over one reading. They take turns on batches of events, since taking turns on each event is a tenth
 * slower: together, the code of a reader and of all the folds does not fit the processor's caches.
 */
export function foldInBatches<Result>(
  read: (sink: EventSink) => Result,
  folds: readonly { readonly on: Handlers }[],
): Result {
  const tables = folds.map(tableOf);
  let events: Event[] = [];
  let kinds: number[] = [];
  let firstOffset = 0;
  // Held back from the reader, which would blame the line that it has got to.
  const failures: unknown[] = [];
  function flush(): void {
    try {
      if (failures.length === 0) for (const table of tables) feed(table, events, kinds);
    } catch (error) {
      failures.push(error);
    }
    events = [];
    kinds = [];
  }
  const result = read((event) => {
    kinds.push(numberOf(event.kind));
    const count = events.push(event);
    if (count === 1) firstOffset = event.at.offset;
    else if (count >= BATCH_EVENTS || Math.abs(event.at.offset - firstOffset) > BATCH_LOG_BYTES) flush();
  });
  flush();
  if (failures.length > 0) throw failures[0];
  return result;
}
