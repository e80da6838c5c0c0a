import type { JsonObject } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";
import { costsOf } from "./costs.js";

/** A record that gives the session's cost so far, or its new folder. */
export function decodeSessionNews(record: JsonObject, out: EventWriter): void {
  if (record.type === "cost-state") out.report({ kind: "session_info", costs: costsOf(record) });
  else if (record.type === "relocated" && typeof record.relocatedCwd === "string")
    out.report({ kind: "session_info", workspace: record.relocatedCwd, moved: true });
}
