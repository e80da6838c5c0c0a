import type { DiagnosedSession } from "./facts.js";
import type { Fold } from "./fold.js";
import type { Incident, IncidentKind } from "./incident.js";
import type { InstallFaults } from "./install.js";
import type { CallPattern } from "./runbook.js";
import type { Ownership, OwnStatus, Session } from "./session.js";

/** What the runbooks in use ask a reading to count. */
export interface FoldSettings {
  /** Their call patterns, by id. */
  patterns: Record<string, CallPattern>;
}

/** The state of the machine, which can change while a log does not. */
export interface Surroundings {
  now: number;
  home: string;
  ownerOf(session: Session): Ownership;
  ownStatusOf(session: Session): OwnStatus | undefined;
  /** Whether the store of that session has, or may have, a session with this id. */
  storeHas(near: Session, id: string): boolean;
}

/** One kind of trouble. It measures; a runbook holds the thresholds and the words. */
export interface Detector<State = unknown> {
  readonly name: string;
  readonly incidents: readonly IncidentKind[];
  /** What one session's events show by themselves. The result is cached. */
  readonly fold?: Fold<State, Incident[], FoldSettings>;
  /** Its incidents, given those of its fold, the session's family and the machine. It runs in every diagnosis. */
  derive?(found: Incident[], member: DiagnosedSession, surroundings: Surroundings): Incident[];
  /** Its incidents in an agent's settings, given the sessions of that agent. */
  inspect?(faults: InstallFaults, members: readonly DiagnosedSession[], surroundings: Surroundings): Incident[];
}
