import type { ToolErrorClass } from "../core/runbook.js";

/** In order: the first match wins. */
const CLASSES: readonly (readonly [ToolErrorClass, RegExp])[] = [
  ["schema-rejection", /schema validation failed|invalid tool arguments json/i],
  ["not-found", /not found|no such file|does not exist/i],
  ["denied", /denied/i],
  ["timeout", /timed out|timeout/i],
];

/** The class of a failed tool result, as serf-doctor defines it. */
export function errorClassOf(text: string): ToolErrorClass {
  return CLASSES.find(([, pattern]) => pattern.test(text))?.[0] ?? "other";
}
