import { parentPort, workerData } from "node:worker_threads";
import { runJob } from "./job.js";
import { type Assignment, takeFrom } from "./queue.js";
import { tuneForScan } from "./tuning.js";

const { outbox, tunes, ...queue }: Assignment = workerData;
if (tunes) tuneForScan();
for (const [index, job] of takeFrom(queue)) outbox.postMessage({ index, outcome: runJob(job, queue.settings) });
parentPort?.postMessage("done");
