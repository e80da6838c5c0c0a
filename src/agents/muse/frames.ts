import { asArray, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";

/** The records that a line holds: itself, or a frame's children. A child that is not JSON comes as undefined. */
export function recordsOfLine(line: JsonObject): unknown[] {
  if (line.retained_frame === undefined) return [line];
  return asArray(line.children).map((child) => parseJson(asString(asObject(child).record_json) ?? ""));
}
