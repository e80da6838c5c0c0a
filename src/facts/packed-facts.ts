import type { Facts } from "../core/facts.js";

/**
 * Facts as one line, as they are cached. The ledger, the files and the claims
 * are most of it and are seldom looked at, so they stand after the JSON, where they are neither parsed nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, files, claims } = facts;
  const { ids, figures, results, ...names } = profile.ledger;
  const rest = {
    ...facts,
    profile: { ...profile, ledger: { ...names, ids: "", figures: "", results: "" } },
    files: "",
    claims: "",
  };
  return [JSON.stringify(rest), ids, figures, results, files, claims].join("\t");
}

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const facts: Facts = JSON.parse(parts[0] ?? "");
  const { ledger } = facts.profile;
  ledger.ids = parts[1] ?? "";
  ledger.figures = parts[2] ?? "";
  ledger.results = parts[3] ?? "";
  facts.files = parts[4] ?? "";
  facts.claims = parts[5] ?? "";
  return facts;
}
