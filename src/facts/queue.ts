import type { FoldSettings } from "../core/detector.js";
import type { ReadTask } from "./run-task.js";
/** Tasks that every thread takes from, through a counter in shared memory. */
export interface Queue {
  tasks: readonly ReadTask[];
  settings: FoldSettings;
  taken: Int32Array;
  /** Whether a worker may set V8's flags. */
  tunes: boolean;
}

export function* takeFrom({ tasks, taken }: Queue): Generator<[number, ReadTask]> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const task = tasks[index];
    if (!task) return;
    yield [index, task];
  }
}
