import type { ChildLink } from "../folds/delegates.js";
import { groupBy } from "../model/collections.js";
import type { Incident } from "../model/incident.js";
import type { Session } from "../model/session.js";
import type { Scanned, Scanner } from "../scan/scanner.js";

/** A session under examination, with its place in its family. */
export interface Patient extends Scanned {
  parent?: Patient;
  /** Helpers included. */
  children: Patient[];
  /** What its parent's log says of it. */
  link?: ChildLink;
  /** The session whose history it starts from. */
  base?: Patient;
  helper: boolean;
  /** Its own incidents, and those that only its family or the state of the machine can show. */
  incidents: Incident[];
}

export const parentIdOf = ({ session, facts }: Scanned): string | undefined =>
  session.parentId ?? facts.profile.parentId;

export function rootOf(patient: Patient): Patient {
  return patient.parent ? rootOf(patient.parent) : patient;
}

/** Those whose parent is not among them. */
export function topmost(patients: readonly Patient[]): Patient[] {
  const admitted = new Set(patients);
  return patients.filter(({ parent }) => !parent || !admitted.has(parent));
}

export function withDescendants(patient: Patient): Patient[] {
  const family = [patient];
  for (const member of family) for (const child of member.children) family.push(child);
  return family;
}

/** The children that its log names and whose own logs were not read, helpers aside. */
export function unreadLinks({ facts, children }: Patient): ChildLink[] {
  return facts.links.filter((link) => !link.helper && !children.some((child) => child.link === link));
}

/** Finds a session by id. The same id can be in two buckets, and then the nearer one is meant. */
class Directory {
  readonly #byId: Map<string, Patient[]>;

  constructor(patients: readonly Patient[]) {
    this.#byId = groupBy(patients, ({ session }) => session.id);
  }

  find(id: string | undefined, near: Session): Patient | undefined {
    if (id === undefined) return undefined;
    const found = this.#byId.get(id)?.filter(({ session }) => session.runtime === near.runtime) ?? [];
    return found.find(({ session }) => session.bucket === near.bucket) ?? found[0];
  }
}

/** A link that would close a cycle is left out. */
function adopt(parent: Patient | undefined, child: Patient): void {
  if (!parent || child.parent || rootOf(parent) === child) return;
  child.parent = parent;
  parent.children.push(child);
}

export function linkFamilies(scanned: readonly Scanned[]): Patient[] {
  const patients = scanned.map(({ session, facts }): Patient => {
    return {
      session,
      facts,
      children: [],
      helper: Boolean(session.helper ?? facts.profile.helper),
      incidents: facts.incidents.slice(),
    };
  });
  const directory = new Directory(patients);
  for (const patient of patients) {
    adopt(directory.find(parentIdOf(patient), patient.session), patient);
    patient.base = directory.find(patient.facts.profile.forkOf, patient.session);
  }
  for (const patient of patients) {
    for (const link of patient.facts.links) {
      const child = directory.find(link.id, patient.session);
      if (child) adopt(patient, child);
      if (child?.parent !== patient) continue;
      child.link = link;
      child.helper ||= link.helper === true;
    }
  }
  return patients;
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
