import type { JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";

/** What the database and the older JSON files have in common. */

export type ListedSession = Omit<Session, "runtime" | "ref">;

export interface StoredMessage {
  id: string;
  data: JsonObject;
  parts: JsonObject[];
}

export interface StoredSession {
  /** `directory`, `title`, `version`, `permission` and `time.created`. */
  info: JsonObject;
  /** Oldest first. */
  messages: StoredMessage[];
  /** The session that a fork's copies come from, if it can be found. */
  origin?: string;
}
