import type { ReadingOptions } from "../../diagnosis/reading/sessions.js";
import { withProgress } from "../../terminal/progress.js";
import type { Flags } from "./flags.js";

/** Runs work that reads many logs: with the cache unless `--no-cache` is given, and with its progress shown. */
export function whileReading<Result>(
  flags: Flags,
  work: (options: ReadingOptions) => Promise<Result>,
): Promise<Result> {
  return withProgress((progress) => work({ cache: !flags.off("cache"), progress }));
}
