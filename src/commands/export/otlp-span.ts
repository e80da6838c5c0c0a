import { redactedData } from "../../privacy/gate.js";

/** Spans as OTLP/JSON spells them: ids in hex, enums as numbers, 64-bit integers as decimal strings. */

export const SPAN_KIND = { internal: 1, client: 3 } as const;
const STATUS_ERROR = 2;

export type Attributes = Record<string, string | number | string[] | undefined>;

export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  /** Milliseconds since the epoch. */
  start: number;
  end: number;
  attributes: Attributes;
  errorType?: string;
  events?: { name: string; time: number; attributes: Attributes }[];
}

const nanoseconds = (ms: number): string => String(BigInt(Math.max(0, Math.round(ms))) * 1_000_000n);

function anyValue(value: string | number | string[]): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "string") return { stringValue: value };
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}

export function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: anyValue(value) },
  );
}

/** Structured content as one string. It is redacted first, while its keys still show what is a credential. */
export function jsonAttribute(value: unknown): string | undefined {
  return value === undefined ? undefined : JSON.stringify(redactedData(value));
}

export function encodeSpan(span: Span): object {
  const { traceId, spanId, parentSpanId, name, kind, start, end, attributes, errorType, events } = span;
  return {
    traceId,
    spanId,
    parentSpanId,
    name,
    kind,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(Math.max(start, end)),
    attributes: keyValues(attributes).concat(keyValues({ "error.type": errorType })),
    events: events?.map(({ name, time, attributes }) => ({
      name,
      timeUnixNano: nanoseconds(time),
      attributes: keyValues(attributes),
    })),
    status: errorType ? { code: STATUS_ERROR } : undefined,
  };
}
