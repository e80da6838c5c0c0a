import type { Basics, Facts } from "../core/facts.js";

/**
 * Facts as one line, as they are cached. The long strings are most of it and are seldom looked at, so they stand after
 * the JSON, where they are neither parsed nor copied.
 */
export function packBasics(basics: Basics): string {
  const { services, ids, figures } = basics.profile.ledger;
  return [JSON.stringify({ ...basics, profile: { ...basics.profile, ledger: { services } } }), ids, figures].join("\t");
}

export function packFacts({ carried, files, claims, ...rest }: Facts): string {
  return [packBasics(rest), carried.sources, carried.additions, files, claims].join("\t");
}

function withLedger<Known extends Basics>([json = "", ids, figures]: readonly string[]): Known {
  const known: Known = JSON.parse(json);
  Object.assign(known.profile.ledger, { ids, figures });
  return known;
}

export const unpackBasics = (packed: string): Basics => withLedger(packed.split("\t"));

export function unpackFacts(packed: string): Facts {
  const parts = packed.split("\t");
  const [sources, additions, files, claims] = parts.slice(3);
  return Object.assign(withLedger<Facts>(parts), { carried: { sources, additions }, files, claims });
}
