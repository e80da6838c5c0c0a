import { DoctorError, FileError } from "../../core/errors.js";
import { asArray, asCount, asNumber, asObject, asText, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { readText } from "../../io/files.js";
import { byText } from "../../util/collections.js";
import { optionalText } from "./fields.js";
import type { Mutations } from "./go-schema.js";

const REQUIRED_MAPS = ["journal", "pending_executions", "budget_reservations"];

function faultOf(store: unknown, sessionId: string): string | undefined {
  if (!isObject(store)) return "it is not a JSON object";
  if (store.version !== 1) return `its version is ${JSON.stringify(store.version) ?? "missing"}, not 1`;
  if (store.session_id !== sessionId) return `it belongs to the session "${asText(store.session_id)}"`;
  const missing = REQUIRED_MAPS.find((name) => !isObject(store[name]));
  return missing && `it has no ${missing}`;
}

/** A store that cannot be trusted is an error: an empty journal would say that nothing ever arrived. */
function loadStore(path: string, sessionId: string): JsonObject | undefined {
  try {
    const store = parseJson(readText(path));
    const fault = faultOf(store, sessionId);
    if (fault) throw new DoctorError(`${path} is not this session's store of client mutations: ${fault}`);
    return asObject(store);
  } catch (error) {
    if (error instanceof FileError && error.missing) return undefined;
    throw error;
  }
}

function recordsById(map: unknown): [string, JsonObject][] {
  const entries = Object.entries(asObject(map)).sort(byText(([id]) => id));
  return entries.map(([id, record]) => [id, asObject(record)]);
}

export function readMutations(path: string, sessionId: string): Mutations {
  const store = loadStore(path, sessionId);
  return {
    present: store !== undefined,
    accepted_turns: asCount(store?.accepted_turns),
    queue_revision: asCount(store?.queue_revision),
    queue_held: store?.queue_held === true,
    steering_held: store?.steering_held === true,
    journal: recordsById(store?.journal).map(([id, record]) => ({
      client_mutation_id: id,
      method: asText(record.method),
      operation_state: asText(record.operation_state),
      execution_state: asText(record.execution_state),
      stable_turn_id: optionalText(record.stable_turn_id),
      rejection_code: asNumber(asObject(record.rejection).code),
      rejection_message: optionalText(asObject(record.rejection).message),
    })),
    input_queue: asArray(store?.input_queue)
      .map(asObject)
      .map((entry) => ({
        entry_id: asText(entry.id),
        client_mutation_id: optionalText(entry.client_mutation_id),
        items: asArray(entry.input).length,
      })),
    pending_executions: recordsById(store?.pending_executions).map(([id, record]) => ({
      client_mutation_id: id,
      method: asText(record.method),
      execution_state: asText(record.execution_state),
      turn_id: optionalText(record.turn_id),
      projection_state: optionalText(record.projection_state),
    })),
  };
}
