import type { Facts } from "./fold-facts.js";

/**
 * Facts as one line, which is how they cross from a worker and how they are cached. The ledger and the acts
 * are most of it and are seldom looked at, so they stand after the JSON, where they are neither scanned nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, acts } = facts;
  const { models, ids, figures } = profile.ledger;
  const rest = { ...facts, profile: { ...profile, ledger: { models, ids: "", figures: "" } }, acts: "" };
  return [JSON.stringify(rest), ids, figures, acts].join("\t");
}

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const facts: Facts = JSON.parse(parts[0] ?? "");
  facts.profile.ledger.ids = parts[1] ?? "";
  facts.profile.ledger.figures = parts[2] ?? "";
  facts.acts = parts[3] ?? "";
  return facts;
}
