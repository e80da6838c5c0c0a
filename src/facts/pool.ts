import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { FoldSettings } from "../core/detector.js";
import { packageFile } from "../io/package-files.js";
import type { Job, Outcome } from "./job.js";
import { type Assignment, createQueue, type Queue, takeFrom } from "./queue.js";
import { tuning } from "./tuning.js";

/** A worker takes about as long to start as this much takes to read. */
const BYTES_PER_THREAD = 16e6;
const MAX_THREADS = 8;

/** `done` and `total` are in any one unit. */
export type Progress = (done: number, total: number) => void;

type Deliver = (index: number, outcome: Outcome) => void;

interface RunningWorker {
  /** Delivers what the worker has sent so far. */
  collect(): void;
  /** Resolves when it has no more to send, whatever the reason. What it leaves unread is read by the caller. */
  done: Promise<unknown>;
}

function startWorker(queue: Queue, deliver: Deliver): RunningWorker | undefined {
  const { MessageChannel, receiveMessageOnPort, Worker } = process.getBuiltinModule("node:worker_threads");
  const { port1: inbox, port2: outbox } = new MessageChannel();
  try {
    const workerData: Assignment = { ...queue, outbox, tunes: tuning.isAllowed };
    const worker = new Worker(packageFile("dist", "worker.js"), { workerData, transferList: [outbox], execArgv: [] });
    return {
      collect() {
        for (let sent = receiveMessageOnPort(inbox); sent; sent = receiveMessageOnPort(inbox))
          deliver(sent.message.index, sent.message.outcome);
      },
      done: new Promise((resolve) => worker.on("message", resolve).on("error", resolve).on("exit", resolve)),
    };
  } catch {
    return undefined;
  }
}

/** A log that has a bookmark has probably only grown a little. */
const bytesToRead = ({ session, bookmarkPath }: Job): number =>
  bookmarkPath && existsSync(bookmarkPath) ? 0 : session.bytes;

/** Reads sessions, largest first, on this thread and on as many more as the work is worth. */
export async function runJobs(
  jobs: readonly Job[],
  settings: FoldSettings,
  progress: Progress | undefined,
  accept: (job: Job, outcome: Outcome) => void,
): Promise<void> {
  const queue = createQueue(
    jobs.toSorted((a, b) => b.session.bytes - a.session.bytes),
    settings,
  );
  const work = jobs.reduce((sum, job) => sum + bytesToRead(job), 0);
  const threads = Math.min(availableParallelism(), MAX_THREADS, jobs.length, Math.ceil(work / BYTES_PER_THREAD));
  const bytes = jobs.reduce((sum, { session }) => sum + session.bytes, 0);
  const unread = new Map(queue.jobs.entries());
  let bytesRead = 0;
  const deliver: Deliver = (index, outcome) => {
    const job = unread.get(index);
    if (!job) return;
    unread.delete(index);
    bytesRead += job.session.bytes;
    accept(job, outcome);
  };

  const workers = Array.from({ length: threads - 1 }).flatMap(() => startWorker(queue, deliver) ?? []);
  const { runJob } = await import("./job.js");
  for (const [index, job] of takeFrom(queue)) {
    progress?.(bytesRead, bytes + 1);
    deliver(index, runJob(job, settings));
    for (const worker of workers) worker.collect();
  }
  for (const worker of workers) {
    await worker.done;
    worker.collect();
  }
  for (const job of unread.values()) accept(job, runJob(job, settings));
}
