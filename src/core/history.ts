import type { Environment } from "./environment.js";
import type { JsonObject } from "./json.js";
import type { Session } from "./session.js";

/** What can be wrong with a stored conversation. */
export type Defect =
  | "broken_chain"
  | "unanswered_call"
  | "orphan_result"
  | "empty_block"
  | "oversized_block"
  | "unsigned_thinking"
  | "trailing_thinking"
  | "lone_surrogate"
  | "missing_base";

/** What a repaired copy leaves out although nothing is provably wrong with it. */
export type Omission = "thinking" | "image" | "media" | "rejection" | "before_compaction" | "bookkeeping";

export interface MendOptions {
  /** The provider refuses this history, so whatever it might be refusing goes. */
  rejected: boolean;
  /** Keep only what follows the last compaction. */
  shorten: boolean;
  /** The id and workspace of the copy. */
  id: string;
  workspace?: string;
}

export interface MendListener {
  /** Called for each thing that the copy does differently, with its line in the original. */
  changed(what: Defect | Omission, line: number): void;
  /** Called for each line of the original. */
  measured?(kind: string, bytes: number): void;
  /** Called for each record of the copy. Without it, the pass is a dry run. */
  keep?(record: JsonObject): void;
}

/** The rules of an agent's stored conversation. One pass serves both to find defects and to write a copy without them. */
export interface History {
  /** A version that is known to mend most defects by itself when it resumes. */
  mendedBy?: string;
  /** The path at which the agent will find a session with that id. */
  placeCopy(session: Session, env: Environment, copy: { id: string; workspace: string | undefined }): string;
  mend(session: Session, options: MendOptions, listener: MendListener): void;
}
