import { sep } from "node:path";
import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import type { Session, Unreadable } from "../core/session.js";
import type { Scanned, Scanner } from "../facts/scanner.js";
import { familyOf, listSessions, selectSession } from "../sessions/select.js";
import { parseSince } from "../util/since.js";
import { type DiagnosedSession, linkFamilies, parentIdOf, rootOf, scanWithInlineChildren } from "./families.js";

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
  scope: Scope;
  members: DiagnosedSession[];
  unreadable: Unreadable[];
}

function withoutRepeats(sessions: readonly Session[]): readonly Session[] {
  if (new Set(sessions.map(({ path }) => path)).size === sessions.length) return sessions;
  return [...new Map(sessions.map((session) => [`${session.path}\0${session.id}`, session])).values()];
}

/** The parents and fork origins of `scanned` that are not among `all`. */
function absentAncestors(scanned: readonly Scanned[], all: readonly Scanned[], env: Environment): Session[] {
  const known = new Set(all.map(({ session }) => session.id));
  return scanned.flatMap((one) =>
    [parentIdOf(one), one.facts.profile.forkOf].flatMap((id) => {
      if (!id || known.has(id)) return [];
      known.add(id);
      const { sessions } = agentNamed(one.session.runtime).store.list(env, id);
      return sessions.filter((session) => session.id === id);
    }),
  );
}

/** The given sessions as members. Relatives that their claims rest on are read too, but are not members. */
export async function admit(
  sessions: readonly Session[],
  scanner: Scanner,
  env: Environment,
): Promise<DiagnosedSession[]> {
  const scanned = await scanWithInlineChildren(withoutRepeats(sessions), scanner);
  const count = scanned.length;
  let generation = scanned.filter(({ facts }) => facts.claims.length > 0);
  while (generation.length > 0) {
    generation = await scanner.scan(absentAncestors(generation, scanned, env));
    scanned.push(...generation);
  }
  return linkFamilies(scanned).slice(0, count);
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

export function checkScope({ selectors = [], all, since }: ScopeOptions): void {
  if (selectors.length > 0 && (all || since !== undefined))
    throw new UsageError("give selectors, or --all and --since, but not both");
}

export async function admitScope(
  { selectors = [], all, since }: ScopeOptions,
  scanner: Scanner,
  env: Environment,
): Promise<Selection> {
  if (selectors.length > 0) {
    const sessions = selectors.flatMap((selector) => familyOf(selectSession(selector, env), env));
    const members = await admit(sessions, scanner, env);
    return { scope: { kind: "selected", workspace: null, since: null }, members, unreadable: [] };
  }
  const window = since ?? (all ? undefined : RECENT);
  const from = window === undefined ? -Infinity : parseSince(window, env.now);
  const { sessions, unreadable } = listSessions(env);
  const selection = (kind: Scope["kind"], members: DiagnosedSession[]): Selection => {
    const scope = {
      kind,
      workspace: kind === "workspace" ? env.cwd : null,
      since: kind === "latest" ? null : (window ?? null),
    };
    return { scope, members, unreadable };
  };
  const chosen = changedSince(sessions, from);
  if (chosen.length === 0 && sessions.length > 0 && !all && since === undefined) {
    const times = sessions
      .filter((session) => !session.parentId)
      .map((session) => session.modifiedAt)
      .sort((a, b) => b - a);
    return selection(
      "latest",
      await admit(changedSince(sessions, times.slice(0, LATEST_SESSIONS).at(-1) ?? 0), scanner, env),
    );
  }
  const members = await admit(chosen, scanner, env);
  const here = all ? [] : members.filter((member) => isHere(member, env));
  return here.length > 0 ? selection("workspace", here) : selection(all ? "all" : "recent", members);
}
