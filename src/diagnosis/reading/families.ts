import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession, Member, Scanned, SpendFacts } from "../../core/facts.js";
import type { Session } from "../../core/session.js";
import { INCIDENT_KINDS } from "../../detectors/registry.js";
import type { Scanner } from "../../facts/scanner.js";
import { parentIdOf, rootOf } from "../../sessions/relatives.js";
import { groupBy } from "../../util/collections.js";

/** Finds a session by id. The same id can be in two buckets, and then the nearer one is meant. */
class Directory<One extends Member> {
  readonly #byId: Map<string, One[]>;

  constructor(members: readonly One[]) {
    this.#byId = groupBy(members, ({ session }) => session.id);
  }

  find(id: string | undefined, near: Session): One | undefined {
    if (id === undefined) return undefined;
    const found = this.#byId.get(id)?.filter(({ session }) => session.runtime === near.runtime) ?? [];
    return found.find(({ session }) => session.bucket === near.bucket) ?? found[0];
  }
}

/** A link that would close a cycle is left out. */
function adopt(parent: Member | undefined, child: Member): void {
  if (!parent || child.parent || rootOf(parent) === child) return;
  child.parent = parent;
  parent.children.push(child);
}

function withRelatives<One extends Member>(members: One[]): One[] {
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

function unlinked<Known extends SpendFacts>({ session, facts }: Scanned<Known>) {
  return { session, facts, children: [], helper: Boolean(session.helper ?? facts.profile.helper) };
}

export const linkSpendFacts = (scanned: readonly Scanned<SpendFacts>[]): Member[] =>
  withRelatives(scanned.map(unlinked));

export const linkFamilies = (scanned: readonly Scanned[]): DiagnosedSession[] =>
  withRelatives(scanned.map((one) => Object.assign(unlinked(one), { incidents: one.facts.incidents })));

/** Scans sessions, and then the children that turn out to be inside their logs. */
export async function scanWithInlineChildren<Known extends SpendFacts>(
  sessions: readonly Session[],
  scan: (sessions: readonly Session[]) => Promise<Scanned<Known>[]>,
): Promise<Scanned<Known>[]> {
  const scanned = await scan(sessions);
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
  return [...scanned, ...(await scan(inline))];
}

/** The parents and fork origins that are needed to judge these sessions, and that are not among them. */
export async function scanAncestors(
  scanned: readonly Scanned[],
  scanner: Scanner,
  env: Environment,
): Promise<Scanned[]> {
  const known = new Set(scanned.map(({ session }) => session.id));
  const absentAncestorsOf = (one: Scanned): Session[] =>
    [parentIdOf(one), one.facts.profile.forkOf].flatMap((id) => {
      if (!id || known.has(id)) return [];
      known.add(id);
      return agentNamed(one.session.runtime)
        .store.list(env, id)
        .sessions.filter((session) => session.id === id);
    });
  const ancestors: Scanned[] = [];
  let generation = scanned.filter(({ facts }) =>
    facts.incidents.some(({ kind }) => INCIDENT_KINDS.get(kind)?.needsFamily),
  );
  while (generation.length > 0) {
    generation = await scanner.scan(generation.flatMap(absentAncestorsOf));
    ancestors.push(...generation);
  }
  return ancestors;
}
