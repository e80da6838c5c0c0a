import { parentPort, workerData } from "node:worker_threads";
import type { Queue } from "./queue.js";
import { takeFrom } from "./queue.js";
import { runTask } from "./read-facts.js";
import { tuneForScan } from "./tuning.js";

const queue: Queue = workerData;
if (queue.tunes) tuneForScan();
for (const [index, task] of takeFrom(queue)) parentPort?.postMessage([index, runTask(task, queue.settings)]);
