import type { Coverage, Topic } from "./coverage.js";
import type { Environment } from "./environment.js";
import type { EventSink } from "./event.js";
import type { History } from "./history.js";
import type { HookNews, HookProtocol } from "./hook.js";
import type { Install } from "./install.js";
import type { JsonObject } from "./json.js";
import type { Guards } from "./remedy.js";
import type { Sealing } from "./sealing.js";
import type { Listing, Ownership, OwnStatus, Session } from "./session.js";

export interface ReadOptions {
  /** Only events from this byte offset on are wanted. A reader that can start there does, and counts entries afresh. */
  startAt?: number;
  /** Only the conversation is wanted: a runtime may leave its other files unopened. */
  conversationOnly?: boolean;
  /** Model attempts are of no interest: a runtime may leave a log that holds only those unopened. */
  withoutAttempts?: boolean;
  /** Only what a session spent, and when, is wanted: a runtime may leave out its words, calls and turns. */
  spendOnly?: boolean;
}

/**
 * Where a reader had got to, and what it must remember to go on. It is cached, so it is plain data (as
 * `structuredClone` takes it) and holds no conversation text. Only the agent that made it looks inside.
 */
export type Checkpoint = object;

export interface Reader {
  /**
   * Streams the events of the records that are complete. Near the end it calls `keep` at a point from which a later
   * reader can go on, or at two, of which the later wins. `keep` must copy the checkpoint before it returns.
   * Past `deadline`, a time since the epoch, it keeps the next point that it can, and throws a DoctorError.
   */
  advance(keep?: (checkpoint: Checkpoint) => void, deadline?: number): void;
  /** After `advance`: streams what a hook was told, unless the log holds it already. */
  join?(news: HookNews): void;
  /** Streams what holds only if the log ends here, such as the end of its last response. */
  finish(): Coverage;
}

/** A record that some process had a session open. */
export interface ProcessHint {
  pid: number;
  source: string;
  running: boolean;
  /** The record is from another PID namespace, so whether its process runs cannot be seen from here. */
  foreign?: boolean;
}

export interface LockLayout {
  /** The lock file's body names its owner. */
  holdsPid?: boolean;
  /** False for a session of a version that takes no lease, so that a missing lock means nothing. */
  isTaken?(session: Session, version: string | undefined): boolean;
  /** Owner-control files of earlier versions. */
  legacyFiles?(session: Session): string[];
  /** For an agent without a lock. */
  processHints?(session: Session, env: Environment): ProcessHint[];
}

/** Where an agent keeps its sessions: files, folders or a database. */
interface Store {
  /** Matches the paths of files that the agent keeps near its logs, and that are no session themselves. */
  readonly sideFiles?: RegExp;
  /** Matches the paths of the agent's logs that do not end in `.jsonl`. */
  readonly otherLogs?: RegExp;
  /** For a file whose sessions can be read only as part of a whole store: the folder to give as `--state-dir`. */
  stateDirOf?(path: string): string | undefined;
  /** The folders in which sessions are looked for, whether or not they exist. */
  roots(env: Environment): string[];
  /** The agent's sessions, children included. A prefix of an id finds its sessions without a full walk. */
  list(env: Environment, idPrefix?: string): Listing;
  /** The top-level sessions, where to list them is quicker than `list`. Some children may be among them. */
  listTopLevel?(env: Environment): Listing;
  /** The session that a log at any path holds, if its first records are this agent's. */
  recognize(path: string, firstRecords: readonly JsonObject[]): Session | undefined;
  /** The sessions of this agent in a file of what unattended runs printed. Only with `toTheEnd` does it look far. */
  runsIn?(path: string, toTheEnd: boolean): Session[];
  /**
   * A function that gives a session's direct children, helpers included. It may remember what it has listed, so that
   * a walk over a family looks at the store once.
   */
  childFinder(env: Environment): (parent: Session) => Session[];
  /** A session's stamp, where that is too costly to take while listing. Undefined keeps the session out of the cache. */
  stampOf?(session: Session): string | undefined;
  /** The folder that the end of the log names, for an agent that can resume a session in another folder. */
  latestFolderOf?(session: Session): string | undefined;
  /** The titles of sessions, by id, for an agent that keeps them outside the logs. */
  titles?(env: Environment): Map<string, string>;
  /** The file on which a running session holds flock(2), if the agent uses one. */
  leasePath?(session: Session): string | undefined;
  owner(session: Session, env: Environment): Ownership;
  /** The agent leaves no lock and no record, so `owner` goes by the processes that run in the workspace. */
  readonly guessesOwner?: boolean;
  /** The ids of the only sessions that can have an owner, where those are known without asking of each. */
  claimedIds?(env: Environment): string[];
  ownStatus?(session: Session, env: Environment): OwnStatus | undefined;
}

/** What the path of a git worktree shows of its repository. */
export interface Worktree {
  /** The same folder in the repository. Where that is not shown, a name that all its worktrees share. */
  project: string;
  /** Where the repository's path is not shown: how the path of the same folder in it ends. */
  endsWith?: string;
}

/** All that the rest of the program knows of one agent. */
export interface Agent {
  readonly name: string;
  /** The name that people know the agent by. */
  readonly title: string;
  /** Other names that `--runtime` and selectors accept. */
  readonly aliases: readonly string[];
  /** The newest major version whose logs are known, for an agent that logs its version. */
  readonly majorVersion?: number;
  /** The file of standing instructions that the agent reads, if that is not AGENTS.md. */
  readonly instructions?: string;
  readonly store: Store;
  /** What the agent's logs record. Every other topic is reported as not recorded. */
  readonly records: readonly Topic[];

  /** A reader of the session's own events, in order. It throws a FileError only if the main log cannot be read. */
  open(session: Session, sink: EventSink, options?: ReadOptions): Reader;
  /**
   * A reader that goes on from a checkpoint, and uses it up. None if the log has been rewritten, cut or replaced.
   * `trusting` saves the time to look for an edit that kept the log's length.
   */
  reopen?(session: Session, sink: EventSink, checkpoint: Checkpoint, trusting?: boolean): Reader | undefined;

  /** Makes a checkpoint quicker to load: it keeps only the latest ids of each kind. */
  trim?(checkpoint: Checkpoint, maxIds: number): void;
  /** The words of the command that resumes a session. */
  resume?(session: Session): string[];
  /** The variable through which the agent tells a command which session runs that command. */
  currentSession?: { variable: string; holds: "path" | "id" };
  lock?: LockLayout;
  /** The agent resumes a session only from that session's workspace. */
  resumesInWorkspace?: boolean;
  /** Answers for a folder that lies where this agent makes git worktrees. Any agent may work in such a folder. */
  worktreeAt?(folder: string): Worktree | undefined;
  /** Present if the rules of the agent's stored conversation are known well enough to write a repaired copy. */
  history?(): Promise<History>;
  /** Present if our hook can run in this agent. */
  readonly hook?: HookProtocol;
  /** Present if the agent has permission rules that we can write and read. */
  readonly guards?: Guards;
  /** How the agent is installed and configured. Without this, the agent has no install checks. */
  install?(): Promise<Install>;
  /** Present if `review --ask` can run the agent's program as a reader. */
  sealing?(): Promise<Sealing>;
}

export const usualInstructions = ({ instructions = "AGENTS.md" }: Agent): string => instructions;
