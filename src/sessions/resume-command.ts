import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { Session } from "../core/session.js";
import { shellLine } from "../util/shell-quote.js";

/** The agent's own command, to be pasted. A child is resumed through its parent. */
export function resumeCommand(session: Session, workspace: string | undefined, env: Environment): string | null {
  const agent = agentNamed(session.runtime);
  if (!agent.resume) return null;
  const command = shellLine(agent.resume({ ...session, id: session.parentId ?? session.id }));
  const mustMove = agent.resumesInWorkspace && workspace && workspace !== env.cwd;
  return mustMove ? `${shellLine(["cd", workspace])} && ${command}` : command;
}
