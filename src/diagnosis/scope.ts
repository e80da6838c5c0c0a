import { sep } from "node:path";
import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Session, Unreadable } from "../core/session.js";
import { rootOf } from "../sessions/relatives.js";
import { familyOf, listSessions, selectSession } from "../sessions/select.js";
import { parseSince } from "../util/since.js";

const RECENT = "7d";
const LATEST_SESSIONS = 20;

export interface ScopeOptions {
  selectors?: readonly string[];
  /** Every workspace, and without `since` every session. */
  all?: boolean;
  since?: string;
}

/** Which sessions were taken. `latest`: none is recent, so the last few were. */
export interface Scope {
  kind: "selected" | "all" | "workspace" | "recent" | "latest";
  workspace: string | null;
  since: string | null;
}

export interface Selection {
  sessions: readonly Session[];
  unreadable: Unreadable[];
  /** Only a session's own log tells its workspace, so the choice is narrowed after reading. */
  narrow(members: DiagnosedSession[]): DiagnosedSession[];
  scopeOf(members: readonly DiagnosedSession[]): Scope;
}

/** The sessions changed since a time, with the children that the layout shows them to have. */
function changedSince(sessions: readonly Session[], time: number): readonly Session[] {
  if (time === -Infinity) return sessions;
  const recentIds = new Set(sessions.filter((session) => session.modifiedAt >= time).map((session) => session.id));
  return sessions.filter((session) => session.modifiedAt >= time || recentIds.has(session.parentId ?? ""));
}

/** The working folder is the workspace, or lies inside it. A session started in the home folder owns no project. */
function isHere(member: DiagnosedSession, env: Environment): boolean {
  const { workspace } = rootOf(member).facts.profile;
  return (
    workspace === env.cwd || (workspace !== undefined && workspace !== env.home && env.cwd.startsWith(workspace + sep))
  );
}

function fixedSelection(
  sessions: readonly Session[],
  unreadable: Unreadable[],
  kind: Scope["kind"],
  since?: string,
): Selection {
  return {
    sessions,
    unreadable,
    narrow: (members) => members,
    scopeOf: () => ({ kind, workspace: null, since: since ?? null }),
  };
}

export function distinctSessions(sessions: readonly Session[]): Session[] {
  return [...new Map(sessions.map((session) => [`${session.path}\0${session.id}`, session])).values()];
}

function latestOf(sessions: readonly Session[]): readonly Session[] {
  const times = sessions.flatMap((session) => (session.parentId ? [] : session.modifiedAt)).sort((a, b) => b - a);
  return changedSince(sessions, times.slice(0, LATEST_SESSIONS).at(-1) ?? 0);
}

export function selectScope({ selectors = [], all, since }: ScopeOptions, env: Environment): Selection {
  if (selectors.length > 0) {
    if (all || since !== undefined) throw new UsageError("give selectors, or --all and --since, but not both");
    const families = selectors.flatMap((selector) => familyOf(selectSession(selector, env), env));
    return fixedSelection(distinctSessions(families), [], "selected");
  }
  const window = since ?? (all ? undefined : RECENT);
  const from = window === undefined ? -Infinity : parseSince(window, env.now);
  const { sessions, unreadable } = listSessions(env);
  const chosen = changedSince(sessions, from);
  if (all) return fixedSelection(chosen, unreadable, "all", window);
  if (chosen.length === 0 && sessions.length > 0 && since === undefined)
    return fixedSelection(latestOf(sessions), unreadable, "latest");
  const here = (member: DiagnosedSession): boolean => isHere(member, env);
  return {
    sessions: chosen,
    unreadable,
    narrow: (members) => (members.some(here) ? members.filter(here) : members),
    scopeOf: (members) =>
      members.some(here)
        ? { kind: "workspace", workspace: env.cwd, since: window ?? null }
        : { kind: "recent", workspace: null, since: window ?? null },
  };
}
