import { parentPort, workerData } from "node:worker_threads";
import { type Assignment, takeFrom } from "./queue.js";
import { readFacts } from "./read-facts.js";
import { tuneForScan } from "./v8-flags.js";

// Here and not before the worker starts: V8 rejects cached code once a flag has changed.
tuneForScan(true);
const { outbox, ...queue }: Assignment = workerData;
for (const [index, session] of takeFrom(queue))
  outbox.postMessage({ index, reading: readFacts(session, queue.options) });
parentPort?.postMessage("done");
