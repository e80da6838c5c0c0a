import { isTerminal } from "./stdio.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Runs work that may take long, with its progress on stderr if that is a terminal. */
export async function withProgress<Result>(
  work: (progress?: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!isTerminal("stderr") || process.env.TERM === "dumb") return work();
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
