import type { Facts } from "../core/facts.js";

/**
 * Facts as one line, as they are cached. The ledger, the files and the claims
 * are most of it and are seldom looked at, so they stand after the JSON, where they are neither parsed nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, files, claims } = facts;
  const { ids, figures, additions, sources, ...names } = profile.ledger;
  const rest = {
    ...facts,
    profile: { ...profile, ledger: { ...names, ids: "", figures: "", additions: "", sources: "" } },
    files: "",
    claims: "",
  };
  return [JSON.stringify(rest), ids, figures, additions, files, claims, sources].join("\t");
}

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const facts: Facts = JSON.parse(parts[0] ?? "");
  const { ledger } = facts.profile;
  ledger.ids = parts[1] ?? "";
  ledger.figures = parts[2] ?? "";
  ledger.additions = parts[3] ?? "";
  facts.files = parts[4] ?? "";
  facts.claims = parts[5] ?? "";
  ledger.sources = parts[6] ?? "[]";
  return facts;
}
