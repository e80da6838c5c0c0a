const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let holds = 0;

function release(): void {
  for (const signal of ENDING_SIGNALS) process.off(signal, deliver);
}

/** Ends the process as the signal would have, unless something else in it handles that signal. */
function deliver(signal: NodeJS.Signals): void {
  release();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Puts off Ctrl-C until the synchronous code that is running has ended, and so has cleaned up after itself. */
export function holdSignals(): void {
  if (holds++ === 0) for (const signal of ENDING_SIGNALS) process.on(signal, deliver);
  // Signals are delivered between two rounds of immediates.
  setImmediate(() => setImmediate(() => --holds === 0 && release()));
}
