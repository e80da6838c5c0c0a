import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Session } from "../core/session.js";
import { packageFile } from "../io/package-files.js";
import type { FactOptions } from "./fold-facts.js";
import { type Assignment, createQueue, type Queue, takeFrom } from "./queue.js";
import type { Reading } from "./read-facts.js";

/** A worker takes about as long to start as this much takes to read. */
const BYTES_PER_THREAD = 16e6;
const MAX_THREADS = 8;

/** `done` and `total` are in any one unit. */
export type Progress = (done: number, total: number) => void;

type Deliver = (index: number, reading: Reading) => void;

interface RunningWorker {
  /** Delivers what the worker has sent so far. */
  collect(): void;
  /** Resolves when it has no more to send, whatever the reason. What it leaves unread is read by the caller. */
  done: Promise<unknown>;
}

function startWorker(queue: Queue, deliver: Deliver): RunningWorker | undefined {
  const { port1: inbox, port2: outbox } = new MessageChannel();
  try {
    const workerData: Assignment = { ...queue, outbox };
    const worker = new Worker(packageFile("dist", "worker.js"), { workerData, transferList: [outbox], execArgv: [] });
    return {
      collect() {
        for (let sent = receiveMessageOnPort(inbox); sent; sent = receiveMessageOnPort(inbox))
          deliver(sent.message.index, sent.message.reading);
      },
      done: new Promise((resolve) => worker.on("message", resolve).on("error", resolve).on("exit", resolve)),
    };
  } catch {
    return undefined;
  }
}

/** Reads sessions, largest first, on this thread and on as many more as the work is worth. */
export async function readAll(
  sessions: readonly Session[],
  options: FactOptions,
  accept: (session: Session, reading: Reading) => void,
  progress?: Progress,
): Promise<void> {
  const queue = createQueue(
    sessions.toSorted((a, b) => b.bytes - a.bytes),
    options,
  );
  const bytes = sessions.reduce((sum, session) => sum + session.bytes, 0);
  const threads = Math.min(availableParallelism(), MAX_THREADS, sessions.length, Math.ceil(bytes / BYTES_PER_THREAD));
  const unread = new Map(queue.sessions.entries());
  let bytesRead = 0;
  const deliver: Deliver = (index, reading) => {
    const session = unread.get(index);
    if (!session) return;
    unread.delete(index);
    bytesRead += session.bytes;
    accept(session, reading);
  };
  const workers = Array.from({ length: threads - 1 }).flatMap(() => startWorker(queue, deliver) ?? []);
  const { readFacts } = await import("./read-facts.js");
  for (const [index, session] of takeFrom(queue)) {
    progress?.(bytesRead, bytes + 1);
    deliver(index, readFacts(session, options));
    for (const worker of workers) worker.collect();
  }
  for (const worker of workers) {
    await worker.done;
    worker.collect();
  }
  if (workers.length > 0) (await import("./v8-flags.js")).tuneForScan(false);
  for (const session of unread.values()) accept(session, readFacts(session, options));
}
