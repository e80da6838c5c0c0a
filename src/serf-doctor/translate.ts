import { DoctorError } from "../core/errors.js";
import type { GoArguments } from "./go-flags.js";

const GO_DURATION = /^[+-]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|[uµμ]s|ms|s|m|h))+)$/;
const NO_ENTRY = `start:${Number.MAX_SAFE_INTEGER}`;

/** A Go duration as a `--since` value. One that is not above zero sets no limit. */
function sinceFromDuration(duration: string): string {
  if (!GO_DURATION.test(duration))
    throw new DoctorError(`--since "${duration}" is not a duration such as 90m or 1h30m`);
  return duration.startsWith("-") || !/[1-9]/.test(duration) ? "1000y" : duration.replace("+", "");
}

/** The Go tool takes a range that it cannot parse for the whole transcript, and a backward one for none of it. */
function translateRange(range: string): string | undefined {
  const [, from, to] = /^(\d*)-(\d*)$/.exec(range) ?? [];
  if (from !== undefined) return Number(from) <= (Number(to) || Infinity) ? range : NO_ENTRY;
  return /^(?:last:0*[1-9]\d*|start:\d+)$/.test(range) ? range : undefined;
}

/** The flags that make our commands do what the Go tool does with these. */
export function translateFlags(values: GoArguments["values"]): Record<string, unknown> {
  const { since, range, format } = values;
  return {
    ...values,
    since: typeof since === "string" ? sinceFromDuration(since) : undefined,
    range: typeof range === "string" ? translateRange(range.trim()) : undefined,
    format: format === "outline" ? "outline" : "markdown",
    wide: true,
  };
}
