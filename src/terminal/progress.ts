import { isTerminal, printError } from "./stdio.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

const canRedraw = (): boolean => isTerminal("stderr") && process.env.TERM !== "dumb";

/** Runs work that may take long, with its progress on stderr if that is a terminal. */
export async function withProgress<Result>(
  work: (progress?: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!canRedraw()) return work();
  let nextDrawAt = performance.now() + QUIET_MS;
  let drawn = false;
  try {
    return await work((done, total) => {
      if (performance.now() < nextDrawAt) return;
      nextDrawAt = performance.now() + REDRAW_MS;
      drawn = true;
      process.stderr.write(`${CLEAR_LINE}Reading logs: ${Math.floor((100 * done) / total)}%`);
    });
  } finally {
    if (drawn) process.stderr.write(CLEAR_LINE);
  }
}

/** Runs work whose end cannot be foreseen. A terminal shows the seconds so far, and a log gets one line. */
export async function whileWaiting<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  if (!canRedraw()) {
    printError(`${label}\n`);
    return work();
  }
  const start = performance.now();
  const draw = (): void => printError(`${CLEAR_LINE}${label}: ${Math.round((performance.now() - start) / 1000)} s`);
  const timer = setInterval(draw, QUIET_MS);
  draw();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    printError(CLEAR_LINE);
  }
}
