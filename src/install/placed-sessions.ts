import type { Install, SessionOrigin } from "../core/install.js";
import type { Session } from "../core/session.js";
import { presentWorkspace } from "../sessions/present-workspace.js";

export const MOST_PLACED = 1000;

/** A session, where it works, and when it last did. */
export interface PlacedSession extends SessionOrigin {
  session: Session;
  time: number;
}

export const topLevel = (sessions: readonly Session[]): Session[] => sessions.filter(({ parentId }) => !parentId);

/** The latest sessions, newest first. */
export function placeSessions(sessions: readonly Session[], { sessionKeeping }: Install): PlacedSession[] {
  return topLevel(sessions)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, MOST_PLACED)
    .map((session) => {
      const { workspace, provider } = sessionKeeping?.originOf(session) ?? {};
      return { session, time: session.modifiedAt, provider, workspace: presentWorkspace(session, workspace) };
    });
}
