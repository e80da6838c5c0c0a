import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import { claudeCode } from "./claude-code/index.js";
import { codex } from "./codex/index.js";
import { geminiCli } from "./gemini-cli/index.js";

import { muse } from "./muse/index.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";
import { serf } from "./serf/index.js";

export const AGENTS: readonly Agent[] = [claudeCode, codex, muse, serf, geminiCli, opencode, pi];

export function findAgent(name: string): Agent | undefined {
  const wanted = name.toLowerCase();
  return AGENTS.find((agent) => agent.name === wanted || agent.aliases.includes(wanted));
}

export function agentNamed(name: string): Agent {
  const agent = findAgent(name);
  if (agent) return agent;
  throw new UsageError(`unknown agent "${name}". The agents are ${AGENTS.map((known) => known.name).join(", ")}.`);
}

/** The agents that a command looks at: all of them, or the one that `--runtime` names. */
export function agentsIn(env: Environment): readonly Agent[] {
  return env.runtime ? [agentNamed(env.runtime)] : AGENTS;
}

export type InstallableAgent = Agent & Required<Pick<Agent, "install">>;

/** Those of the agents that have install checks. */
export function withInstall(agents: readonly Agent[]): InstallableAgent[] {
  return agents.filter((agent): agent is InstallableAgent => agent.install !== undefined);
}

export type * from "./serf/go-schema.js";
export type Inspection = typeof import("./serf/inspection.js").inspection;

/** The records that serf keeps beyond events, for the commands that took the place of its doctor. No other agent has any. */
export async function inspectionOf(name: string): Promise<Inspection | undefined> {
  return name === serf.name ? (await import("./serf/inspection.js")).inspection : undefined;
}
