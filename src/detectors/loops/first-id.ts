import type { ToolCall } from "../../core/event.js";
import { isObject, toJsonText } from "../../core/json.js";
import { digest } from "../../util/digest.js";

const EXPLANATION = /^(?:description|justification|purpose|reason|rationale|explanation|intent|thought)$/;

/** The identity that the first release gave to a loop of this call. Its baselines still hold that. */
export function firstLoopId({ id, name, input }: ToolCall): string {
  if (!isObject(input)) return digest(`${name} ${toJsonText(input, id)}`.slice(0, 4000));
  const fields = Object.keys(input).filter((field) => !EXPLANATION.test(field));
  const spelled = (value: unknown): string => (typeof value === "string" ? value : toJsonText(value, id));
  const key = name + fields.sort().reduce((text, field) => `${text}\0${field}\0${spelled(input[field])}`, "");
  return digest(key.slice(0, 4000));
}
