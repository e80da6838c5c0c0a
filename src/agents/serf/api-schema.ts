import { asObject, asText, asTime, isObject, type JsonObject, own } from "../../core/json.js";
import { UNSET_TIME } from "./fields.js";

export const ATTEMPT = "api_attempt";
export const SETTLEMENT = "attempt_group_settlement";

/** `usable`: its figures can be trusted. `strict`: the Go tool would decode it. `whole`: so would its bodies. */
export type Rigour = "usable" | "strict" | "whole";

const MAX_SHOWN_LENGTH = 40;
const OUTCOMES = new Set([
  "success",
  "provider_rejection",
  "transport_failure",
  "provider_timeout",
  "caller_cancellation",
  "response_decoding_failure",
]);

/** Says what is wrong with a value, as the rest of a sentence about it. */
type Check = (value: unknown, rigour: Rigour) => string | undefined;

/** A long value is left out and not cut, since half a secret would not be redacted. */
function shown(value: unknown): string {
  const json = typeof value === "object" ? "" : JSON.stringify(value);
  return json !== "" && json.length <= MAX_SHOWN_LENGTH ? `${json}, ` : "";
}

const is =
  (expected: string, test: (value: unknown, rigour: Rigour) => boolean): Check =>
  (value, rigour) =>
    test(value, rigour) ? undefined : value == null ? " is missing" : ` is ${shown(value)}not ${expected}`;
const optional =
  (check: Check): Check =>
  (value, rigour) =>
    value == null ? undefined : check(value, rigour);
const wholeNumber = (min: number): Check =>
  is(`a whole number from ${min}`, (value) => Number.isInteger(value) && Number(value) >= min);

const anything: Check = () => undefined;
const name = is("a name", (value) => asText(value) !== "");
const words = optional(is("text", (value) => typeof value === "string"));
const flag = optional(is("true or false", (value) => typeof value === "boolean"));
const count = optional(wholeNumber(0));
const time = is(
  "a time",
  (value) => /^\d{4}-\d\d-\d\dT/.test(asText(value)) && value !== UNSET_TIME && asTime(value) !== null,
);
const version = is("1", (value) => value === 1);
const outcome = is("a known outcome", (value) => OUTCOMES.has(asText(value)));
const attemptId = is("an attempt id", (value, rigour) =>
  rigour === "usable" ? asText(value) !== "" : /^att_[0-7][0-9A-Za-z]{21}$/.test(asText(value)),
);

function shape(fields: Record<string, Check>): Check {
  const checks = Object.entries(fields);
  return (value, rigour) => {
    if (!isObject(value)) return value == null ? " is missing" : " is not an object";
    // A key that a newer version adds does no harm to the figures.
    const unknown = rigour === "usable" ? undefined : Object.keys(value).find((key) => !own(fields, key));
    if (unknown !== undefined) return `.${unknown} is not a known key`;
    for (const [key, check] of checks) {
      const fault = check(value[key], rigour);
      if (fault) return `.${key}${fault}`;
    }
    return undefined;
  };
}

/** The bytes of a stored body, or undefined if it was withheld or cannot be decoded. */
export function bodyBytes(body: JsonObject): Buffer | undefined {
  const data = asText(body.data);
  if (body.encoding === "utf8") return Buffer.from(data);
  const isBase64 = body.encoding === "base64" && data.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(data);
  return isBase64 ? Buffer.from(data, "base64") : undefined;
}

const bodyShape = shape({
  encoding: words,
  data: words,
  byte_count: count,
  exact: flag,
  credential_values_excluded: flag,
});

const body: Check = (value, rigour) => {
  if (rigour !== "whole") return undefined;
  const fields = asObject(value);
  const fault = bodyShape(value, rigour);
  if (fault || (fields.credential_values_excluded === true && !fields.data && !fields.byte_count)) return fault;
  const size = bodyBytes(fields)?.length;
  if (size === undefined) return " is neither utf8 nor valid base64";
  return size === (fields.byte_count ?? 0) ? undefined : ` holds ${size} bytes, but byte_count is ${fields.byte_count}`;
};

const attempt = shape({
  kind: anything,
  schema_version: version,
  attempt_id: attemptId,
  attempt_group_id: name,
  attempt_index: wholeNumber(1),
  timestamp: time,
  latency_ms: count,
  provider_instance: name,
  request_model: name,
  request: shape({
    method: name,
    endpoint: name,
    headers: anything,
    body,
    model: words,
    history_mode: words,
    endpoint_family: words,
    protocol: words,
    pruned_fields: anything,
  }),
  response: optional(
    shape({
      status_code: count,
      body,
      model: words,
      finish_reason: words,
      usage: optional(
        shape({
          input_tokens: count,
          output_tokens: count,
          total_tokens: count,
          cache_read_tokens: count,
          cache_write_tokens: count,
          cache_write_1h_tokens: count,
        }),
      ),
      text_length: count,
      tool_call_count: count,
    }),
  ),
  outcome,
  error_class: words,
  error_message: words,
});

const settlement = shape({
  kind: anything,
  schema_version: version,
  attempt_group_id: name,
  final_attempt_id: (value, rigour) => (value ? attemptId(value, rigour) : undefined),
  final_attempt_count: count,
  outcome,
  forensic_incomplete: flag,
  settled_at: time,
});

function attemptFault(record: JsonObject, rigour: Rigour): string | undefined {
  const lacksResponse = record.outcome === "success" && record.response == null;
  return attempt(record, rigour) ?? (lacksResponse ? ".response is missing from a success" : undefined);
}

function settlementFault(record: JsonObject, rigour: Rigour): string | undefined {
  const agrees = Boolean(record.final_attempt_count) === Boolean(record.final_attempt_id);
  return settlement(record, rigour) ?? (agrees ? undefined : ".final_attempt_id contradicts final_attempt_count");
}

/** The first thing that is wrong with a record of the API log. */
export function recordFault(record: JsonObject, rigour: Rigour): string | undefined {
  if (record.kind !== ATTEMPT && record.kind !== SETTLEMENT) return `unknown record kind "${asText(record.kind)}"`;
  const fault = record.kind === ATTEMPT ? attemptFault(record, rigour) : settlementFault(record, rigour);
  return fault && `${record.kind}${fault}`;
}
