/** A session that has been found but not read. Plain data. */
export interface Session {
  runtime: string;
  id: string;
  /** A selector that finds this session again. */
  ref: string;
  /** The main log, or the database that holds the session among others. */
  path: string;
  /** Every file that a reading of the session may open. */
  files: string[];
  /** The runtime's own grouping by project, or "". */
  bucket: string;
  /** The size of the session's own records. Like `modifiedAt` and `stamp`, it comes from the store, and not from `path`. */
  bytes: number;
  modifiedAt: number;
  /** Changes whenever the session does. Without one, any change to `files` counts as a change of the session. */
  stamp?: string;
  /** Set where the store's layout shows the parent. A `session_info` event may name the parent later. */
  parentId?: string;
  /** The runtime started this child for its own purposes; it is not the user's delegate. */
  helper?: boolean;
  /** Where `path` holds several sessions: which of its records are this one's. */
  stream?: string;
  /** `path` is a database, so its coverage counts only its own rows. That of a stream in a log counts the whole log. */
  inDatabase?: boolean;
  /** `path` holds what an unattended run printed, and not the agent's own log. */
  headless?: boolean;
  /** Where that output holds several runs: the session's id there, and the lines among which its records are. */
  run?: { id: string; from?: { offset: number; lines: number }; lastLine: number };
  /** `path` is a copy that the agent's own command exported, and no part of its store. */
  exported?: boolean;
}

export interface Unreadable {
  path: string;
  error: string;
  /** The agent that wrote it in a form which this release does not know. Parts of it may have been read. */
  outrun_by?: string;
}

export interface Listing {
  sessions: Session[];
  unreadable: Unreadable[];
}

/** Whether a process has the session open. `unknown` where the runtime leaves no proof either way. */
export type Ownership = "live" | "none" | "unknown";

/** What an agent's process says that it is doing, outside its log. */
export interface OwnStatus {
  doing: "work" | "nothing" | "question" | "permission";
  since: number | undefined;
}
