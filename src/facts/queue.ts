import type { MessagePort } from "node:worker_threads";
import type { FoldSettings } from "../core/detector.js";
import type { Job } from "./job.js";

/** Jobs that every thread takes from, through a counter in shared memory. */
export interface Queue {
  jobs: readonly Job[];
  settings: FoldSettings;
  taken: Int32Array;
}

/** A worker sends each `{ index, outcome }` to the outbox, and tells its parent when the queue is empty. */
export interface Assignment extends Queue {
  outbox: MessagePort;
  tunes: boolean;
}

export function createQueue(jobs: readonly Job[], settings: FoldSettings): Queue {
  return { jobs, settings, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
}

export function* takeFrom({ jobs, taken }: Queue): Generator<[number, Job]> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const job = jobs[index];
    if (!job) return;
    yield [index, job];
  }
}
