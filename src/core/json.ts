/** Lenient views of parsed JSON: a field of the wrong type reads as absent. */
export type JsonObject = { readonly [key: string]: unknown };

const NO_FIELDS: JsonObject = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);
const MAX_COMPARED_DEPTH = 200;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : NO_FIELDS;
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A string; anything else is "". */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** A number, also in quotes, as a copy that has been through a log pipeline may have it. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

/** A token or byte count; anything else is 0. */
export function asCount(value: unknown): number {
  const count = asNumber(value) ?? 0;
  return Number.isSafeInteger(count) && count > 0 ? count : 0;
}

/** Milliseconds since the epoch, from an RFC 3339 string. */
export function asTime(value: unknown): number | null {
  const time = typeof value === "string" ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? null : time;
}

/** The value that a JSON text holds, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A value as JSON text, however deep it is nested. */
export function toJsonText(value: unknown, ifTooDeep = "[nested too deeply]"): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return ifTooDeep;
  }
}

/** Whether two parsed values are equal, with keys in any order. Those nested too deeply to compare are not. */
export function sameJson(a: unknown, b: unknown, depth = 0): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  if (depth > MAX_COMPARED_DEPTH || Array.isArray(a) !== Array.isArray(b)) return false;
  for (const key in a) {
    if (!sameJson((a as JsonObject)[key], own(b as JsonObject, key), depth + 1)) return false;
  }
  return Object.keys(a).length === Object.keys(b).length;
}

/** A lookup by a name from a log, which may be `__proto__` or `constructor`. */
export function own<Value>(record: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The value that a path of keys leads to. */
export function valueAt(data: JsonObject, keys: readonly string[]): unknown {
  return keys.reduce<unknown>((value, key) => own(asObject(value), key), data);
}
