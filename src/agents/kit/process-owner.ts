import type { Ownership, Session } from "../../core/session.js";
import { processesOf } from "../../io/processes.js";

/**
 * The owner of a session that has no lock: a process of its agent that names it, or that was running in its workspace
 * when it last changed. To see none proves nothing, since the agent may run in a container or inside another program.
 */
export function ownerAmongProcesses(
  program: string,
  session: Session,
  workspaceOf: (session: Session) => string | undefined,
): Ownership {
  const isOwned = processesOf(program).some(
    ({ words, cwd, startedAt }) =>
      words.includes(session.id) || (startedAt <= session.modifiedAt && cwd === workspaceOf(session)),
  );
  return isOwned ? "live" : "unknown";
}
