import type { LockLayout } from "../../core/agent.js";
import type { Ownership, Session } from "../../core/session.js";
import { processesOf, type RunningProgram } from "../../io/processes.js";

type WorkspaceOf = (session: Session) => string | undefined;

/** The processes of an agent that name a session, or that were running in its workspace when it last changed. */
export function likelyOwners(program: string, session: Session, workspaceOf: WorkspaceOf): RunningProgram[] {
  return processesOf(program).filter(
    ({ words, cwd, startedAt }) =>
      words.includes(session.id) || (startedAt <= session.modifiedAt && cwd === workspaceOf(session)),
  );
}

export type OwnersOf = (session: Session) => RunningProgram[];

/** For a session that has no lock. To see no owner proves nothing: it may run in a container or inside another program. */
export const ownerAmong =
  (ownersOf: OwnersOf) =>
  (session: Session): Ownership =>
    ownersOf(session).length > 0 ? "live" : "unknown";

export const lockAmong = (ownersOf: OwnersOf): LockLayout => ({
  processHints: (session) => ownersOf(session).map(({ pid }) => ({ pid, source: `/proc/${pid}`, running: true })),
});
