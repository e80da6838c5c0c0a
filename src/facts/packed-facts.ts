import type { Facts } from "../core/facts.js";

/**
 * Facts as one line, which is how they cross from a worker and how they are cached. The ledger, the files and the notes
 * are most of it and are seldom looked at, so they stand after the JSON, where they are neither parsed nor copied.
 */
export function packFacts(facts: Facts): string {
  const { profile, files, notes } = facts;
  const { ids, figures, results, ...names } = profile.ledger;
  const rest = {
    ...facts,
    profile: { ...profile, ledger: { ...names, ids: "", figures: "", results: "" } },
    files: "",
    notes: {},
  };
  return [JSON.stringify(rest), ids, figures, results, files, ...Object.entries(notes).flat()].join("\t");
}

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const facts: Facts = JSON.parse(parts[0] ?? "");
  const { ledger } = facts.profile;
  ledger.ids = parts[1] ?? "";
  ledger.figures = parts[2] ?? "";
  ledger.results = parts[3] ?? "";
  facts.files = parts[4] ?? "";
  for (let index = 5; index < parts.length; index += 2) facts.notes[parts[index] ?? ""] = parts[index + 1] ?? "";
  return facts;
}
