import { asString } from "../../core/json.js";
import type { RunMarks } from "../kit/runs.js";

export const CONVERSATION_TYPES: ReadonlySet<unknown> = new Set(["system", "assistant", "user", "result"]);

export const MARKS: RunMarks = {
  isRecord: ({ type }) => CONVERSATION_TYPES.has(type),
  sessionIdIn: (record) => (CONVERSATION_TYPES.has(record.type) ? asString(record.session_id) : undefined),
  // A hook at the start of a resumed session can run before the session has its id back.
  isAside: ({ type, subtype }) => type === "system" && subtype !== "init",
};
