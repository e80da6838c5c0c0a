import { writeSync } from "node:fs";
import { AGENTS, findAgent } from "../../agents/registry.js";
import type { Agent } from "../../core/agent.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { HOOK_PREFIX } from "../../core/hook.js";
import type { JsonObject } from "../../core/json.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import { noteHookError, noteHookWorked } from "../../install/own-hook/traces.js";
import { safeData } from "../../privacy/gate.js";
import { oneLine } from "../../terminal/layout.js";
import { readInputWithin } from "../../terminal/stdio.js";
import { type HookInput, parseInput } from "./input.js";
import { isToOwnUp, newFindings } from "./watch.js";

const DEADLINE_MS = 4000;
const LOG_LAG_MS = 250;
const STDOUT = 1;

function replyTo({ event, news }: HookInput, findings: readonly Finding[], steer: boolean): JsonObject {
  const told = findings.map(({ title, description }) => HOOK_PREFIX + oneLine(`${title}. ${description}`));
  const reply = { systemMessage: told.join("\n") };
  if (!steer) return reply;
  const adviceOn = ({ category }: Finding): string | undefined =>
    isToOwnUp(category, news) ? categoryNamed(category).hook?.toOwnUp : categoryNamed(category).hook?.toModel;
  const advice = HOOK_PREFIX + [...new Set(findings.map(adviceOn))].join(" ");
  if (news.kind === "stop") return { ...reply, decision: "block", reason: advice };
  return { ...reply, hookSpecificOutput: { hookEventName: event, additionalContext: advice } };
}

function noteFailure(agent: Agent | undefined, error: unknown, env: Environment): void {
  try {
    for (const one of agent ? [agent] : AGENTS.filter(({ hook }) => hook)) noteHookError(env, one, causeOf(error));
  } catch {
    // There is nowhere left to say it.
  }
}

/** Answers one event on standard input. It never throws: a failure is kept for `check`, and the agent hears nothing. */
export async function runHook([name = "", ...rest]: string[], steer: boolean, env: Environment): Promise<void> {
  const named = findAgent(name);
  const agent = named?.hook && named;
  try {
    if (!agent?.hook || rest.length > 0) throw new DoctorError("its command must be `hook run <agent> [--steer]`");
    const input = parseInput(await readInputWithin(DEADLINE_MS), agent.hook);
    const timing = { deadline: env.now + DEADLINE_MS, lagMs: LOG_LAG_MS };
    const findings = input ? await newFindings(agent, input, env, timing, steer) : [];
    if (input && findings.length > 0)
      writeSync(STDOUT, `${JSON.stringify(replyTo(input, safeData(findings), steer))}\n`);
    noteHookWorked(env, agent);
  } catch (error) {
    noteFailure(agent, error, env);
  }
}
