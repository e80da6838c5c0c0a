import { EXIT, UsageError } from "../../core/errors.js";
import { SEVERITIES, type Severity } from "../../core/finding.js";
import { harmsIn } from "../../review/harms.js";
import { type Invocation, type Reply, reply } from "../kit/command.js";
import { exitFor } from "../kit/exit-status.js";
import type { Flags } from "../kit/flags.js";
import { wantsQuotes } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";
import { OPINION_FLAGS } from "./opinion/options.js";
import type { Review } from "./result.js";
import { review } from "./run.js";
import { askForSession, scopeOf } from "./scope.js";
import { renderReview } from "./text.js";

function exitOf(result: Review, failOn: Severity | undefined, flags: Flags): Pick<Reply, "exitCode" | "warning"> {
  const failure = result.second_opinion?.failure;
  if (failure) return { exitCode: EXIT.failed, warning: failure };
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
  return exitFor(checked, failOn, flags);
}

/** Turns the flags into a review, its form and an exit status. */
export async function answer(invocation: Invocation): Promise<Reply> {
  const { args: selectors, flags, env } = invocation;
  const format = flags.choice("format", ["text", "markdown"]);
  if (format && flags.on("json")) throw new UsageError("give --format or --json, but not both");
  const failOn = flags.choice("failOn", SEVERITIES);
  const quotes = wantsQuotes(invocation, !flags.on("json") && format !== "markdown");
  const opinion = OPINION_FLAGS.some((name) => flags.given(name)) ? await import("./opinion/flags.js") : undefined;
  opinion?.checkFlags(invocation);
  const asking = opinion?.askOptionsIn(invocation);
  const scope =
    (await scopeOf({ selectors, sinceCommit: flags.nonEmpty("sinceCommit") }, env)) ??
    (await askForSession(env, quotes));
  if (opinion && flags.on("packet")) return opinion.packetReply(scope, invocation);
  const consult = opinion?.consultIn(scope, asking, invocation);
  const result = await whileReading(flags, (reading) => review(env, { ...scope, ...reading, quotes, consult }));
  const render = format === "markdown" ? (await import("./markdown.js")).renderMarkdown : renderReview;
  return { ...reply(result, render), ...exitOf(result, failOn, flags) };
}
