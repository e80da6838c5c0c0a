import type { Facts } from "../folds/facts.js";

/**
 * Facts as one line, which is how they cross from a worker and how they are cached. The ledger's rows and the acts
 * are most of it and are seldom looked at, so they stand after the JSON, where they are neither scanned nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, acts } = facts;
  const { models, rows } = profile.ledger;
  const rest = { ...facts, profile: { ...profile, ledger: { models, rows: "" } }, acts: "" };
  return `${JSON.stringify(rest)}\t${rows}\t${acts}`;
}

export function unpackFacts(packed: string): Facts {
  const rowsAt = packed.indexOf("\t") + 1;
  const actsAt = packed.indexOf("\t", rowsAt) + 1;
  const facts: Facts = JSON.parse(packed.slice(0, rowsAt));
  facts.profile.ledger.rows = packed.slice(rowsAt, actsAt - 1);
  facts.acts = packed.slice(actsAt);
  return facts;
}
