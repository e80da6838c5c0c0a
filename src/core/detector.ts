import type { DiagnosedSession } from "./facts.js";
import type { Severity } from "./finding.js";
import type { Fold } from "./fold.js";
import type { HookNews } from "./hook.js";
import type { Incident, IncidentKind } from "./incident.js";
import type { InstallFaults, Route } from "./install.js";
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
  /** How the session's agent reaches its provider today. Undefined where the settings of this machine are not judged. */
  routeOf?(member: DiagnosedSession): Route | undefined;
  /** Whether the store of that session has, or may have, a session with this id. */
  storeHas(near: Session, id: string): boolean;
}

/** When the hook speaks of a category, and in what words. */
interface HookTopic {
  when: HookNews["kind"];
  /** The least severity that is worth an interruption. */
  from: Severity;
  /** What the model is told. These words are fixed, so that no text from a log or a runbook can instruct it. */
  toModel: string;
  /** What the model is told at the stop, if its answer leaves out a harm of that turn. */
  toOwnUp?: string;
}

/** All that is known of a category of finding besides its runbook. */
export interface Category {
  /** The part of an agent that it is about, which a bundle explains. */
  part: "children" | "hooks" | "mcp" | "model" | "sessions" | "settings" | "tools";
  hook?: HookTopic;
  /** The owner may never notice it, so `review` shows it first. */
  isHarm?: boolean;
  /** It ends by itself, so it is urgent only on the day that it happened. */
  passes?: boolean;
  /** While it goes on, the session is shown as looping. */
  isLoop?: boolean;
  /** The command that resumes the session would only fail again. */
  blocksResume?: boolean;
}

/** One kind of trouble. It measures; a runbook holds the thresholds and the words. */
export interface Detector<State = unknown> {
  readonly name: string;
  readonly incidents: readonly IncidentKind[];
  /** The categories of the findings that runbooks make of its incidents. One that is shared stands with one detector. */
  readonly categories: Readonly<Record<string, Category>>;
  /** What one session's events show by themselves. The result is cached. */
  readonly fold?: Fold<State, Incident[], FoldSettings>;
  /**
   * Its incidents, given those of its fold, the session's family, the machine, and all the sessions that are judged
   * together. It runs in every diagnosis.
   */
  derive?(
    found: Incident[],
    member: DiagnosedSession,
    surroundings: Surroundings,
    all: readonly DiagnosedSession[],
  ): Incident[];
  /** Its incidents in an agent's settings, given the sessions of that agent. */
  inspect?(faults: InstallFaults, members: readonly DiagnosedSession[], surroundings: Surroundings): Incident[];
}
