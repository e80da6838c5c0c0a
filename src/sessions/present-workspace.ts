import { existsSync } from "node:fs";
import { agentNamed } from "../agents/registry.js";
import type { Member } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { rootOf } from "./relatives.js";
import { workspaceOf } from "./workspace.js";

/** The folder in which a session began, unless that is gone and the session has gone on in one that exists. */
export function presentWorkspace(session: Session, first: string | undefined): string | undefined {
  if (first === undefined || existsSync(first)) return first;
  const latest = agentNamed(session.runtime).store.latestFolderOf?.(session);
  return latest !== undefined && existsSync(latest) ? latest : first;
}

export const presentWorkspaceOf = (member: Member): string | undefined =>
  presentWorkspace(rootOf(member).session, workspaceOf(member));
