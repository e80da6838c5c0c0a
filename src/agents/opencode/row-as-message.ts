import { asArray, asCount, asObject, asString, isObject, type JsonObject } from "../../core/json.js";
import { contentText } from "../kit/content.js";
import type { StoredMessage, StoredRow } from "./stored.js";
import { isRedacted } from "./tools.js";

/** A response of opencode 2, put into the shape of version 1, so that one decoder reads both. */

export function errorOfRow(error: unknown): JsonObject {
  if (!isObject(error)) return {};
  const { type, message, status, response } = error;
  return { name: type ?? "unknown", data: { message, statusCode: status, responseBody: asObject(response).body } };
}

/** opencode 2 has no `total`, and its `output` always leaves out `reasoning`. */
function tokensOfRow(tokens: unknown): JsonObject {
  const { output, reasoning, ...others } = asObject(tokens);
  return { ...others, output: asCount(output) + asCount(reasoning), total: undefined };
}

function callPart({ id, name, state, time }: JsonObject): JsonObject {
  const { status, input, content, metadata, error } = asObject(state);
  const { created, ran, completed } = asObject(time);
  const { type: errorType, message } = asObject(error);
  return {
    type: "tool",
    callID: id,
    tool: name,
    state: {
      status,
      // A sanitized export gives all the calls of a response the same stand-in for their arguments.
      input: isRedacted(asObject(input)) ? { redacted: `tool-input:${id}` } : input,
      metadata,
      output: contentText(content),
      error: message,
      errorType,
      time: { start: ran ?? created, end: completed },
    },
  };
}

export function rowAsMessage({ id, data }: StoredRow): StoredMessage {
  const { model, content, finish, cost, tokens, error, retry, time } = data;
  const parts = asArray(content)
    .map(asObject)
    .map((part) => (part.type === "tool" ? callPart(part) : part));
  if (retry) parts.push({ type: "retry", error: errorOfRow(asObject(retry).error) });
  return {
    id,
    parts,
    data: {
      modelID: asString(asObject(model).id),
      providerID: asObject(model).providerID,
      finish: retry || finish === "error" ? undefined : finish,
      error: errorOfRow(retry ? undefined : error),
      tokens: tokensOfRow(tokens),
      cost,
      time,
    },
  };
}
