import type { Facts } from "../core/facts.js";

/**
 * Facts as one line, which is how they cross from a worker and how they are cached. The ledger and the notes are
 * most of it and are seldom looked at, so they stand after the JSON, where they are neither parsed nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, notes } = facts;
  const { models, ids, figures } = profile.ledger;
  const rest = { ...facts, profile: { ...profile, ledger: { models, ids: "", figures: "" } }, notes: {} };
  return [JSON.stringify(rest), ids, figures, ...Object.entries(notes).flat()].join("\t");
}

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const facts: Facts = JSON.parse(parts[0] ?? "");
  facts.profile.ledger.ids = parts[1] ?? "";
  facts.profile.ledger.figures = parts[2] ?? "";
  for (let index = 3; index < parts.length; index += 2) facts.notes[parts[index] ?? ""] = parts[index + 1] ?? "";
  return facts;
}
