import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import { claudeCode } from "./claude-code/index.js";
import { codex } from "./codex/index.js";
import { geminiCli } from "./gemini-cli/index.js";
import type { InspectableAgent } from "./kit/inspection.js";
import { muse } from "./muse/index.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";
import { serf } from "./serf/index.js";

export const AGENTS: readonly InspectableAgent[] = [claudeCode, codex, muse, serf, geminiCli, opencode, pi];

export function findAgent(name: string): InspectableAgent | undefined {
  const wanted = name.toLowerCase();
  return AGENTS.find((runtime) => runtime.name === wanted || runtime.aliases.includes(wanted));
}

export function agentNamed(name: string): InspectableAgent {
  const runtime = findAgent(name);
  if (runtime) return runtime;
  throw new UsageError(`unknown agent "${name}". The agents are ${AGENTS.map((known) => known.name).join(", ")}.`);
}

/** The runtimes that a command looks at: all of them, or the one that `--runtime` names. */
export function agentsIn(env: Environment): readonly InspectableAgent[] {
  return env.runtime ? [agentNamed(env.runtime)] : AGENTS;
}

export type InstallableAgent = Agent & Required<Pick<Agent, "install">>;

/** Those of the agents that have install checks. */
export function withInstall(agents: readonly Agent[]): InstallableAgent[] {
  return agents.filter((agent): agent is InstallableAgent => agent.install !== undefined);
}
