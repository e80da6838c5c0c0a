import { resolve } from "node:path";
import { UsageError } from "../../../core/errors.js";
import type { ScopeOptions } from "../../../diagnosis/reading/scope.js";
import { readTextOrPipe } from "../../../io/files.js";
import { STDIN } from "../../../io/spool.js";
import { loadTask } from "../../../opinions/task.js";
import { coverageLines } from "../../../terminal/coverage.js";
import { DAY_MS } from "../../../util/format.js";
import { type Invocation, type Reply, reply } from "../../kit/command.js";
import { parseAnswer } from "./answer-file.js";
import { type AskOptions, byAsking } from "./ask.js";
import { byAnswer, onlySelector, packet } from "./by-hand.js";
import type { Consult } from "./consultation.js";
import { ASK_FLAGS, ASK_LIMITS, WAYS } from "./options.js";
import { readerNamed } from "./readers.js";

/** Turns the flags of a second opinion into what they ask for. */

export function checkFlags({ flags }: Invocation): void {
  if (WAYS.filter((way) => flags.given(way)).length > 1)
    throw new UsageError("give only one of --packet, --answer and --ask");
  if (flags.given("part") && !flags.given("packet") && !flags.given("answer"))
    throw new UsageError("--part goes with --packet or --answer");
  if (!flags.given("ask") && ASK_FLAGS.some((name) => flags.given(name)))
    throw new UsageError("--yes, --model, --timeout, --max-sessions and --max-tokens go with --ask");
  if (flags.on("packet") && (flags.given("failOn") || flags.given("format")))
    throw new UsageError("--packet judges nothing, so it takes neither --fail-on nor --format");
}

export function packetReply(scope: ScopeOptions, { flags, env }: Invocation): Reply {
  const result = packet(env, onlySelector(scope), flags.integer("part", 1));
  return reply(result, ({ task, record, coverage }, style) => [task, "", ...record, ...coverageLines(coverage, style)]);
}

/** Runs before any log is read, so that `review --ask 3f2a91` reports the misplaced session id. */
export function askOptionsIn({ flags, env }: Invocation): AskOptions | undefined {
  if (!flags.given("ask")) return undefined;
  const named = flags.nonEmpty("ask");
  const [reader, model] = [named === undefined ? undefined : readerNamed(named, env), flags.nonEmpty("model")];
  if (model && reader && "command" in reader) throw new UsageError("--model is for an agent; put it into your command");
  const limits = {
    sessions: flags.integer("maxSessions", 1) ?? ASK_LIMITS.sessions,
    tokens: flags.integer("maxTokens", 1) ?? ASK_LIMITS.tokens,
    seconds: Math.min(flags.integer("timeout", 1) ?? ASK_LIMITS.seconds, DAY_MS / 1000),
  };
  return { reader, model, yes: flags.on("yes"), limits };
}

export function consultIn(scope: ScopeOptions, asking: AskOptions | undefined, { flags, env }: Invocation): Consult {
  const context = { env, task: loadTask(env), keeps: !flags.off("cache") };
  if (asking) return byAsking(asking, context);
  const path = flags.nonEmpty("answer") === "-" ? STDIN : resolve(env.cwd, flags.required("answer"));
  const answer = parseAnswer(readTextOrPipe(path), `the answer in ${path}`);
  return byAnswer(onlySelector(scope), answer, flags.integer("part", 1), context);
}
