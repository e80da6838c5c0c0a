import type { Environment } from "../../core/environment.js";
import { asArray, asCount, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { measureFiles } from "../../io/files.js";
import { isoTime } from "../../util/format.js";
import { observerIds, readSideFiles } from "./background.js";
import { optionalList, optionalText, UNSET_TIME } from "./fields.js";
import type { SessionDescription } from "./go-schema.js";
import { Layout } from "./layout.js";
import { coverageFor, isStrict } from "./strict.js";
import { isCopy, readTranscript } from "./transcript.js";

function outcomeOf(lastAssistantTurn: JsonObject, resultTool: string): string {
  const calls = asArray(asObject(lastAssistantTurn.message).content).map((part) => asObject(asObject(part).tool_call));
  const answer = calls.findLast((call) => call.name === resultTool)?.arguments;
  if (!isObject(answer)) return "none";
  const decision = optionalText(asObject(answer.output).decision);
  return `end_turn=${answer.end_turn === true}${decision ? ` decision=${decision}` : ""}`;
}

/** As Go writes a time: without the zeros that end its fraction. */
function modifiedAt(path: string): string | null {
  return isoTime(Math.round(measureFiles([path]).modifiedAt))?.replace(/\.?0{0,3}Z$/, "Z") ?? null;
}

export function summary(session: Session, env: Environment): SessionDescription | undefined {
  const layout = new Layout(session.path);
  const reading = coverageFor(env);
  const meta = layout.meta.fields;
  if (isStrict(reading) && layout.meta.state !== "read") return undefined;
  let header: JsonObject = {};
  let lastAssistantTurn: JsonObject = {};
  let assistantTurns = 0;
  readTranscript(session.path, reading, {
    header(record) {
      header = record;
    },
    entry(turn) {
      if (turn.kind !== "ASSISTANT" || isCopy(turn)) return;
      lastAssistantTurn = turn;
      assistantTurns++;
    },
  });
  const { jobLog, delegates, failures } = readSideFiles(session, reading, env);
  const hasMeta = layout.meta.state === "read";
  return {
    started_at: asString(header.created_at) ?? UNSET_TIME,
    last_activity: modifiedAt(session.path),
    models: [...new Set([header.model, meta.model].flatMap((model) => optionalText(model) ?? []))],
    turn_count: hasMeta ? asCount(meta.turn_count) : assistantTurns,
    is_subagent: hasMeta ? meta.is_subagent === true : Boolean(header.parent_session_id),
    parent_session_id: optionalText(header.parent_session_id),
    delegate_count: jobLog.delegates.size + delegates.length,
    observer_count: observerIds(layout).length,
    outcome: outcomeOf(lastAssistantTurn, layout.resultTool),
    workspace: optionalText(header.working_dir),
    failures: optionalList(failures),
    coverage: reading.finish(),
  };
}
