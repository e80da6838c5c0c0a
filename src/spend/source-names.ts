import { type Origin, OUTPUT, OWN_WORDS } from "./carried.js";

/** The rows of `usage --by tool` and `--by source`. */

export function toolKey({ kind, tool }: Origin): string {
  return tool ?? (kind === "model" ? "(the model's own words)" : "(prompts and instructions)");
}

export const sourceKey = ({ kind, name }: Origin): string => `${kind}: ${name}`;

/**
 * `measured` is the provider's own count. `growth` is how much the prompt grew when it was added, by the provider's
 * counts. `estimated` comes from the length of its text, and `remainder` is what all the others leave.
 */
type Basis = "measured" | "growth" | "estimated" | "remainder";

const BASES: Partial<Record<Origin["kind"], Basis>> = {
  file: "growth",
  command: "growth",
  result: "growth",
  rest: "remainder",
};

export function describeSource(key: string): { kind: Origin["kind"]; basis: Basis } {
  const kind = key.slice(0, key.indexOf(":")) as Origin["kind"];
  if (key === sourceKey(OUTPUT)) return { kind, basis: "measured" };
  return { kind, basis: key === sourceKey(OWN_WORDS) ? "growth" : (BASES[kind] ?? "estimated") };
}
