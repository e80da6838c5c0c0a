import { availableParallelism } from "node:os";
import type { FoldSettings } from "../core/detector.js";
import type { Session } from "../core/session.js";
import { packageFile } from "../io/package-files.js";
import { type Queue, takeFrom } from "./queue.js";
import { type ReadResult, type ReadTask, runTask } from "./run-task.js";
import { collectEarly, tuning } from "./tuning.js";

/** A worker takes about as long to start as this much takes to read. */
const BYTES_PER_THREAD = 16e6;
const MAX_THREADS = 8;
/** From here on, memory matters more than the time that is spent on collecting garbage. */
const LONG_SCAN_BYTES = 1e9;
const SMALL_HEAP = { maxYoungGenerationSizeMb: 24 };

/** `done` and `total` are in any one unit. */
export type Progress = (done: number, total: number) => void;

/** Reads sessions, largest first, on this thread and on as many more as the work is worth. A worker that dies fails the run. */
export async function runTasks(
  given: readonly ReadTask[],
  settings: FoldSettings,
  progress?: Progress,
): Promise<Map<Session, ReadResult>> {
  const tasks = given.toSorted((a, b) => b.session.bytes - a.session.bytes);
  const queue: Queue = { tasks, settings, taken: new Int32Array(new SharedArrayBuffer(4)), tunes: tuning.isAllowed };
  const work = tasks.reduce((sum, task) => sum + (task.hasBookmark ? 0 : task.session.bytes), 0);
  const most = tasks.some(({ listener }) => listener) ? 1 : MAX_THREADS;
  const threads = Math.min(availableParallelism(), most, tasks.length, Math.ceil(work / BYTES_PER_THREAD));
  const bytes = tasks.reduce((sum, { session }) => sum + session.bytes, 0);
  const results = new Map<Session, ReadResult>();
  let bytesRead = 0;
  const isLong = work > LONG_SCAN_BYTES;
  if (tuning.isAllowed && isLong) collectEarly();

  return new Promise((resolve, reject) => {
    function deliver([index, result]: [number, ReadResult]): void {
      const { session } = tasks[index] as ReadTask;
      bytesRead += session.bytes;
      progress?.(bytesRead, bytes + 1);
      if (results.set(session, result).size === tasks.length) resolve(results);
    }
    async function readHere(): Promise<void> {
      for (const [index, task] of takeFrom(queue)) {
        deliver([index, await runTask(task, settings)]);
        if (threads > 1) await new Promise(setImmediate); // Lets the workers' messages in.
      }
    }
    for (let thread = 1; thread < threads; thread++) {
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      new Worker(packageFile("dist", "worker.js"), {
        workerData: queue,
        execArgv: [],
        resourceLimits: isLong ? SMALL_HEAP : undefined,
      })
        .on("message", deliver)
        .on("error", reject);
    }
    readHere().catch(reject);
  });
}
