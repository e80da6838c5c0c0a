import { resolve } from "node:path";
import { UsageError } from "../../../core/errors.js";
import type { ScopeOptions } from "../../../diagnosis/scope.js";
import { readTextOrPipe } from "../../../io/files.js";
import { loadTask } from "../../../opinions/task.js";
import { coverageLines } from "../../../terminal/coverage.js";
import { type Invocation, type Reply, reply } from "../../kit/command.js";
import { parseAnswer } from "./answer-file.js";
import { byAnswer, onlySelector, packet } from "./by-hand.js";
import type { Consult } from "./consultation.js";

/** Turns the flags of a second opinion into what they ask for. */

const WAYS = ["packet", "answer", "ask"];

export function checkFlags({ flags }: Invocation): void {
  if (WAYS.filter((way) => flags.given(way)).length > 1)
    throw new UsageError("give only one of --packet, --answer and --ask");
  if (flags.given("part") && !flags.given("packet") && !flags.given("answer"))
    throw new UsageError("--part goes with --packet or --answer");
  if (flags.on("packet") && (flags.given("failOn") || flags.given("format")))
    throw new UsageError("--packet judges nothing, so it takes neither --fail-on nor --format");
}

export function packetReply(scope: ScopeOptions, { flags, env }: Invocation): Reply {
  const result = packet(env, onlySelector(scope), flags.integer("part", 1));
  return reply(result, ({ task, record, coverage }, style) => [task, "", ...record, ...coverageLines(coverage, style)]);
}

export async function consultIn(scope: ScopeOptions, invocation: Invocation): Promise<Consult> {
  const { flags, env } = invocation;
  const setting = { env, task: loadTask(env), keeps: !flags.off("cache") };
  const file = flags.inputFile("answer") ?? "";
  const path = resolve(env.cwd, file);
  const answer = parseAnswer(readTextOrPipe(path), `the answer in ${path}`);
  return byAnswer(onlySelector(scope), answer, flags.integer("part", 1), setting);
}
