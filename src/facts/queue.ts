import type { MessagePort } from "node:worker_threads";
import type { Session } from "../core/session.js";
import type { FactOptions } from "./fold-facts.js";

/** Sessions that every thread takes from, through a counter in shared memory. */
export interface Queue {
  sessions: readonly Session[];
  options: FactOptions;
  taken: Int32Array;
}

/** A worker sends each `{ index, reading }` to the outbox, and tells its parent when the queue is empty. */
export interface Assignment extends Queue {
  outbox: MessagePort;
}

export function createQueue(sessions: readonly Session[], options: FactOptions): Queue {
  return { sessions, options, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
}

export function* takeFrom({ sessions, taken }: Queue): Generator<[number, Session]> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const session = sessions[index];
    if (!session) return;
    yield [index, session];
  }
}
