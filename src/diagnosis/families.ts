import type { Incident } from "../core/incident.js";
import type { Session } from "../core/session.js";
import type { Scanned, Scanner } from "../facts/scanner.js";
import type { ChildLink } from "../figures/child-links.js";
import { groupBy } from "../util/collections.js";

/** A session under examination, with its place in its family. */
export interface DiagnosedSession extends Scanned {
  parent?: DiagnosedSession;
  /** Helpers included. */
  children: DiagnosedSession[];
  /** What its parent's log says of it. */
  link?: ChildLink;
  /** The session whose history it starts from. */
  base?: DiagnosedSession;
  helper: boolean;
  /** Its own incidents, and those that only its family or the state of the machine can show. */
  incidents: Incident[];
}

export const parentIdOf = ({ session, facts }: Scanned): string | undefined =>
  session.parentId ?? facts.profile.parentId;

export function rootOf(member: DiagnosedSession): DiagnosedSession {
  return member.parent ? rootOf(member.parent) : member;
}

/** Those whose parent is not among them. */
export function topmost(members: readonly DiagnosedSession[]): DiagnosedSession[] {
  const admitted = new Set(members);
  return members.filter(({ parent }) => !parent || !admitted.has(parent));
}

export function withDescendants(member: DiagnosedSession): DiagnosedSession[] {
  const family = [member];
  for (const member of family) for (const child of member.children) family.push(child);
  return family;
}

/** The children that its log names and whose own logs were not read, helpers aside. */
export function unreadLinks({ facts, children }: DiagnosedSession): ChildLink[] {
  return facts.links.filter((link) => !link.helper && !children.some((child) => child.link === link));
}

/** Finds a session by id. The same id can be in two buckets, and then the nearer one is meant. */
class Directory {
  readonly #byId: Map<string, DiagnosedSession[]>;

  constructor(members: readonly DiagnosedSession[]) {
    this.#byId = groupBy(members, ({ session }) => session.id);
  }

  find(id: string | undefined, near: Session): DiagnosedSession | undefined {
    if (id === undefined) return undefined;
    const found = this.#byId.get(id)?.filter(({ session }) => session.runtime === near.runtime) ?? [];
    return found.find(({ session }) => session.bucket === near.bucket) ?? found[0];
  }
}

/** A link that would close a cycle is left out. */
function adopt(parent: DiagnosedSession | undefined, child: DiagnosedSession): void {
  if (!parent || child.parent || rootOf(parent) === child) return;
  child.parent = parent;
  parent.children.push(child);
}

export function linkFamilies(scanned: readonly Scanned[]): DiagnosedSession[] {
  const members = scanned.map(({ session, facts }): DiagnosedSession => {
    return {
      session,
      facts,
      children: [],
      helper: Boolean(session.helper ?? facts.profile.helper),
      incidents: facts.incidents.slice(),
    };
  });
  const directory = new Directory(members);
  for (const member of members) {
    adopt(directory.find(parentIdOf(member), member.session), member);
    member.base = directory.find(member.facts.profile.forkOf, member.session);
  }
  for (const member of members) {
    for (const link of member.facts.links) {
      const child = directory.find(link.id, member.session);
      if (child) adopt(member, child);
      if (child?.parent !== member) continue;
      child.link = link;
      child.helper ||= link.helper === true;
    }
  }
  return members;
}

/** Scans sessions, and then the children that turn out to be inside their logs. */
export async function scanWithInlineChildren(sessions: readonly Session[], scanner: Scanner): Promise<Scanned[]> {
  const scanned = await scanner.scan(sessions);
  const hosts = scanned.filter(({ facts }) => facts.links.some((link) => link.inline));
  if (hosts.length === 0) return scanned;
  const given = new Set(sessions.flatMap(({ path, stream }) => (stream === undefined ? [] : `${path}\0${stream}`)));
  const inline = hosts.flatMap(({ session, facts }) =>
    facts.links
      .filter((link) => link.inline && !given.has(`${session.path}\0${link.inline.stream}`))
      .map(
        ({ id, inline }): Session => ({ ...session, ...inline, id, ref: `${session.ref}@${id}`, parentId: session.id }),
      ),
  );
  return [...scanned, ...(await scanner.scan(inline))];
}
