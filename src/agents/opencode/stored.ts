import { asNumber, asObject, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";

export const NAME = "opencode";

/** What the database, the older JSON files and an export have in common. */

export type ListedSession = Omit<Session, "runtime" | "ref">;

/** A message of opencode 1. */
export interface StoredMessage {
  id: string;
  data: JsonObject;
  parts: JsonObject[];
}

/** A row of opencode 2: a message, or something that happened between messages. */
export interface StoredRow {
  id: string;
  type: string;
  data: JsonObject;
}

export type Stored = StoredMessage | StoredRow;

export interface StoredSession {
  /** `directory`, `title`, `version`, `permission`, `claimed` and `time.created`. An export also has `parentID` and `sanitized`. */
  info: JsonObject;
  /** Oldest first. */
  messages: Stored[];
  /** The session that a fork's copies come from, if it can be found. */
  origin?: string;
}

export const createdAt = ({ data }: Stored): number => asNumber(asObject(data.time).created) ?? Infinity;
