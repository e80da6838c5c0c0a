import { parentPort, workerData } from "node:worker_threads";
import { runJob } from "./job.js";
import { type Assignment, takeFrom } from "./queue.js";

const { outbox, ...queue }: Assignment = workerData;
for (const [index, job] of takeFrom(queue)) outbox.postMessage({ index, outcome: runJob(job, queue.settings) });
parentPort?.postMessage("done");
