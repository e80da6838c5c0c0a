import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { Member } from "../../core/facts.js";
import type { Session, Unreadable } from "../../core/session.js";
import { movedFrom } from "../../install/former-folders.js";
import { presentWorkspaceOf } from "../../sessions/present-workspace.js";
import { topmost, withDescendants } from "../../sessions/relatives.js";
import { familyOf, keyOfSession, listSessions, selectSessions } from "../../sessions/select.js";
import { folderNamed, isInside, seenFrom } from "../../sessions/workspace.js";
import { distinctBy } from "../../util/collections.js";
import { parseSince } from "../../util/since.js";

const RECENT = "7d";
const LATEST_SESSIONS = 20;

export interface ScopeOptions {
  selectors?: readonly string[];
  /** Every workspace, and without `since` every session. */
  all?: boolean;
  since?: string;
  /** Only the sessions of this folder, or of one inside it. */
  workspace?: string;
  /** The period before, of the same length, is read too. */
  withEarlier?: boolean;
}

/** Which sessions were taken. `latest`: none is recent, so the last few were. */
export interface Scope {
  kind: "selected" | "all" | "workspace" | "recent" | "latest";
  workspace: string | null;
  since: string | null;
}

export interface ChosenScope<One extends Member> {
  scope: Scope;
  members: One[];
  /** Where the period starts, or -Infinity. */
  from: number;
  /** The sessions of the period before, if they were asked for. */
  earlier: One[];
}

export interface Selection {
  /** Every session that may be in scope. */
  sessions: readonly Session[];
  unreadable: Unreadable[];
  /** Only a session's own log tells its workspace and its times, so the choice is made after reading. */
  choose<One extends Member>(read: One[]): ChosenScope<One>;
}

export const lastActivityOf = ({ session, facts }: Member): number => facts.profile.endedAt ?? session.modifiedAt;

/** For a folder in which none of these sessions was: the folder that it may have been before a move. */
export function formerWorkspace(members: readonly Member[], folder: string): string | undefined {
  return movedFrom(
    members.map((member) => ({
      session: member.session,
      workspace: presentWorkspaceOf(member),
      time: lastActivityOf(member),
    })),
    folder,
  );
}

/** A copy or a restore may set a file's modification time back, but not its change time. */
function mayBeActiveSince({ path, modifiedAt }: Session, time: number): boolean {
  if (modifiedAt >= time) return true;
  try {
    const { mtimeMs, ctimeMs } = statSync(path);
    return mtimeMs <= modifiedAt && ctimeMs >= time;
  } catch {
    return false;
  }
}

/** The sessions whose logs may hold a time after this one, with the children that the layout shows them to have. */
export function candidatesSince(sessions: readonly Session[], time: number): readonly Session[] {
  if (time === -Infinity) return sessions;
  const active = new Set(sessions.filter((session) => mayBeActiveSince(session, time)));
  const activeIds = new Set([...active].map(({ id }) => id));
  return sessions.filter((session) => active.has(session) || activeIds.has(session.parentId ?? ""));
}

export function distinctSessions(sessions: readonly Session[]): Session[] {
  return [...new Map(sessions.map((session) => [keyOfSession(session), session])).values()];
}

interface Family {
  members: Member[];
  workspace: string | undefined;
  lastActivity: number;
}

function familiesIn(read: readonly Member[]): Family[] {
  return topmost(read).map((top) => {
    const members = withDescendants(top);
    const lastActivity = members.reduce((latest, member) => Math.max(latest, lastActivityOf(member)), -Infinity);
    return { members, workspace: presentWorkspaceOf(top), lastActivity };
  });
}

/** Whether we stand in its workspace. A session started in the home folder, or above, owns no project. */
function isHere({ workspace }: Family, env: Environment): boolean {
  if (workspace === env.cwd) return true;
  return workspace !== undefined && !isInside(env.home, workspace) && isInside(env.cwd, workspace);
}

function selected(selectors: readonly string[], env: Environment): Selection {
  const roots = selectors.flatMap((selector) => selectSessions(selector, env));
  const sessions = distinctSessions(roots.flatMap((root) => familyOf(root, env)));
  const scope = { kind: "selected", workspace: null, since: null } as const;
  // A session may go on in tables that are not known, while its start is still read from the old ones.
  const stored = roots.filter(({ inDatabase, ref }) => inDatabase && !isAbsolute(ref));
  const unreadable = distinctBy(stored, ({ path }) => path).flatMap(({ runtime, id, path }) =>
    agentNamed(runtime)
      .store.list(env, id)
      .unreadable.filter((one) => one.outrun_by && one.path === path),
  );
  return { sessions, unreadable, choose: (members) => ({ scope, members, from: -Infinity, earlier: [] }) };
}

function latestWritten(sessions: readonly Session[]): readonly Session[] {
  const roots = sessions.filter(({ parentId }) => !parentId).sort((a, b) => b.modifiedAt - a.modifiedAt);
  const ids = new Set(roots.slice(0, LATEST_SESSIONS).map(({ id }) => id));
  return sessions.filter(({ id, parentId }) => ids.has(parentId ?? id));
}

export function selectScope(options: ScopeOptions, env: Environment): Selection {
  const { selectors = [], all, since, withEarlier } = options;
  if (selectors.length > 0) {
    if (all || since !== undefined || options.workspace !== undefined)
      throw new UsageError("give selectors, or --all, --since and --workspace, but not both");
    return selected(selectors, env);
  }
  const folder = options.workspace === undefined ? undefined : folderNamed(options.workspace, env);
  const period = since ?? (all || folder ? null : RECENT);
  const from = period === null ? -Infinity : parseSince(period, env.now);
  const before = withEarlier ? from - (env.now - from) : from;
  const fallsBack = !all && since === undefined && !folder;
  const { sessions: listed, unreadable } = listSessions(seenFrom(folder, env));
  const candidates = candidatesSince(listed, before);

  function choose<One extends Member>(read: One[]): ChosenScope<One> {
    if (period === null && !folder)
      return { scope: { kind: "all", workspace: null, since: null }, members: read, from, earlier: [] };
    const families = familiesIn(read);
    const membersOf = (chosen: Family[]): One[] => {
      const members = new Set(chosen.flatMap((family) => family.members));
      return read.filter((member) => members.has(member));
    };
    const recent = families.filter(({ lastActivity }) => lastActivity >= from);
    if (fallsBack && recent.length === 0 && families.length > 0) {
      const latest = families.sort((a, b) => b.lastActivity - a.lastActivity).slice(0, LATEST_SESSIONS);
      return {
        scope: { kind: "latest", workspace: null, since: null },
        members: membersOf(latest),
        from: -Infinity,
        earlier: [],
      };
    }
    const workspace = folder ?? (!all && recent.some((family) => isHere(family, env)) ? env.cwd : null);
    const fits = (family: Family): boolean =>
      folder ? isInside(family.workspace, folder) : !workspace || isHere(family, env);
    const earlier = families.filter(({ lastActivity }) => lastActivity >= before && lastActivity < from);
    return {
      scope: { kind: workspace ? "workspace" : all ? "all" : "recent", workspace, since: period },
      members: membersOf(recent.filter(fits)),
      from,
      earlier: membersOf(earlier.filter(fits)),
    };
  }
  return { sessions: fallsBack && candidates.length === 0 ? latestWritten(listed) : candidates, unreadable, choose };
}
