import { UsageError } from "../../core/errors.js";
import { SEVERITIES } from "../../core/finding.js";
import { type Invocation, type Reply, reply } from "../kit/command.js";
import { exitFor } from "../kit/exit-status.js";
import { wantsQuotes } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";
import { harmsIn, review } from "./run.js";
import { askForSession, scopeOf } from "./scope.js";
import { renderReview } from "./text.js";

/** Turns the flags into a review, its form and an exit status. */
export async function answer(invocation: Invocation): Promise<Reply> {
  const { args: selectors, flags, env } = invocation;
  const format = flags.choice("format", ["text", "markdown"]);
  if (format && flags.on("json")) throw new UsageError("give --format or --json, but not both");
  const failOn = flags.choice("failOn", SEVERITIES);
  const quotes = wantsQuotes(invocation, !flags.on("json") && format !== "markdown");
  const scope =
    (await scopeOf({ selectors, sinceCommit: flags.nonEmpty("sinceCommit") }, env)) ??
    (await askForSession(env, quotes));
  const result = await whileReading(flags, (reading) => review(env, { ...scope, ...reading, quotes }));
  const render = format === "markdown" ? (await import("./markdown.js")).renderMarkdown : renderReview;
  // A broken line may be the one that shows the harm.
  const { unreadable, corrupt_lines } = result.coverage;
  const checked = {
    findings: harmsIn(result),
    sessions: result.sessions.length,
    unreadable: [
      ...unreadable,
      ...corrupt_lines.map(({ path, line, cause }) => ({ path, error: `line ${line}: ${cause}` })),
    ],
  };
  return { ...reply(result, render), ...exitFor(checked, failOn, flags) };
}
