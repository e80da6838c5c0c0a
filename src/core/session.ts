/** A session that has been found but not read. Plain data. */
export interface Session {
  runtime: string;
  id: string;
  /** A selector that finds this session again. */
  ref: string;
  /** The main log. */
  path: string;
  /** Every file that reading it may open. A change to any of them, or its creation, outdates what was learnt. */
  files: string[];
  /** The runtime's own grouping by project, or "". */
  bucket: string;
  /** The size of all its files together. */
  bytes: number;
  modifiedAt: number;
  /** From measuring exactly `files` when it was found. Without one, a scan measures them itself. */
  stamp?: string;
  /** Set where the layout alone shows it. A `session_info` event may add it later. */
  parentId?: string;
  /** The runtime started this child for its own purposes; it is not the user's delegate. */
  helper?: boolean;
  /** For a child whose records sit inside its parent's log: which of them are its own. */
  stream?: string;
}

export interface Unreadable {
  path: string;
  error: string;
}

export interface Listing {
  sessions: Session[];
  unreadable: Unreadable[];
}

/** Whether a process has the session open. `unknown` where the runtime leaves no proof either way. */
export type Ownership = "live" | "none" | "unknown";
