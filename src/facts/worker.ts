import { parentPort, workerData } from "node:worker_threads";
import type { Queue } from "./queue.js";
import { takeFrom } from "./queue.js";
import { runTask } from "./run-task.js";
import { optimiseLate } from "./tuning.js";

export async function work(): Promise<void> {
  const queue: Queue = workerData;
  if (queue.tunes) optimiseLate();
  for (const [index, task] of takeFrom(queue)) parentPort?.postMessage([index, await runTask(task, queue.settings)]);
}
