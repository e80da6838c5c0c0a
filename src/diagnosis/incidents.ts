import { agentNamed } from "../agents/registry.js";
import type { Agent } from "../core/agent.js";
import type { Surroundings } from "../core/detector.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Incident } from "../core/incident.js";
import type { InstallFaults } from "../core/install.js";
import { DETECTOR_OF_KIND, DETECTORS, INCIDENT_KINDS } from "../detectors/registry.js";
import { findInstallFaults } from "../install/faults.js";
import { isMisread } from "../sessions/misread.js";

/** An agent's settings, as a subject for runbooks. */
export interface Installation {
  runtime: string;
  facts?: undefined;
  incidents: Incident[];
}

const DERIVING = DETECTORS.filter(({ derive }) => derive);

export function surroundingsOf(env: Environment): Surroundings {
  return {
    now: env.now,
    home: env.home,
    ownerOf: (session) => agentNamed(session.runtime).store.owner(session, env),
    ownStatusOf: (session) => agentNamed(session.runtime).store.ownStatus?.(session, env),
    storeHas(near, id) {
      const { sessions, unreadable } = agentNamed(near.runtime).store.list(env, id);
      return sessions.length + unreadable.length > 0;
    },
  };
}

/** All of a session's incidents, those that need its family or the machine included. */
export function incidentsOf(
  member: DiagnosedSession,
  surroundings: Surroundings,
  all: readonly DiagnosedSession[] = [member],
): Incident[] {
  const found = member.facts.incidents;
  const incidents = found.filter(({ kind }) => !DETECTOR_OF_KIND.get(kind)?.derive);
  for (const detector of DERIVING) {
    const own = found.filter(({ kind }) => DETECTOR_OF_KIND.get(kind) === detector);
    for (const incident of detector.derive?.(own, member, surroundings, all) ?? []) incidents.push(incident);
  }
  const shown = isMisread(member.facts)
    ? incidents.filter(({ kind }) => !INCIDENT_KINDS.get(kind)?.fromAbsence)
    : incidents;
  // What goes wrong in the agent's own helper is not the user's trouble.
  return member.helper ? shown.filter(({ kind }) => INCIDENT_KINDS.get(kind)?.inHelpers) : shown;
}

/** An agent's settings, and its sessions that those bear on. */
export interface Examined {
  runtime: string;
  members: DiagnosedSession[];
  faults: InstallFaults;
}

export async function installFaultsOf(
  agent: Agent,
  all: readonly DiagnosedSession[],
  env: Environment,
): Promise<Examined> {
  const members = all.filter(({ session }) => session.runtime === agent.name);
  const workspaces = [...new Set(members.flatMap(({ facts }) => facts.profile.workspace ?? []))];
  return { runtime: agent.name, members, faults: await findInstallFaults(agent, env, workspaces) };
}

export function withRoutes(surroundings: Surroundings, examined: readonly Examined[]): Surroundings {
  const faultsOf = new Map(examined.flatMap(({ members, faults }) => members.map((one) => [one, faults] as const)));
  return { ...surroundings, routeOf: (member) => faultsOf.get(member)?.routeIn?.(member.facts.profile.workspace) };
}

export function installationOf({ runtime, members, faults }: Examined, surroundings: Surroundings): Installation {
  return { runtime, incidents: DETECTORS.flatMap((one) => one.inspect?.(faults, members, surroundings) ?? []) };
}
