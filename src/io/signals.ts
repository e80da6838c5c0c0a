export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let holds = 0;
const lastSteps: (() => void)[] = [];

function hold(): void {
  if (holds++ === 0) for (const signal of ENDING_SIGNALS) process.on(signal, deliver);
}

function release(): void {
  for (const signal of ENDING_SIGNALS) process.off(signal, deliver);
}

/** Ends the process as the signal would have, unless something else in it handles that signal. */
function deliver(signal: NodeJS.Signals): void {
  release();
  if (process.listenerCount(signal) > 0) return;
  for (const step of lastSteps) step();
  process.kill(process.pid, signal);
}

/** Node hands a signal to its listeners between two rounds of immediates. */
function afterDelivery(step: () => void): void {
  setImmediate(() => setImmediate(step));
}

/** Puts off Ctrl-C until the synchronous code that is running has ended, and so has cleaned up after itself. */
export function holdSignals(): void {
  hold();
  afterDelivery(() => --holds === 0 && release());
}

/** Awaited after `holdSignals` and before long work, so that Ctrl-C does not wait for that work too. */
export function signalsReleased(): Promise<void> {
  return new Promise(afterDelivery);
}

/** Cleans up when the process ends, by itself or by Ctrl-C, which from now on waits for synchronous code. */
export function atEnd(cleanUp: () => void): void {
  hold();
  lastSteps.push(cleanUp);
  process.once("exit", cleanUp);
}
