import type { Incident } from "../../core/incident.js";
import { getOrAdd } from "../../util/collections.js";

const EXAMPLES_OF_A_SORT = 200;

/** Incidents of which a long session may have very many. All are counted and priced; only examples are kept. */
export type Examples = Map<string, Incident[]>;

/** `sort` parts incidents that a runbook would judge differently, so that harmless ones never crowd out the rest. */
export function keepExample(examples: Examples, sort: string, incident: Incident): void {
  const kept = getOrAdd(examples, sort, () => []);
  const last = kept[EXAMPLES_OF_A_SORT - 1];
  if (!last) return void kept.push(incident);
  last.unlisted = (last.unlisted ?? 0) + 1;
  if (!last.loss) return;
  last.loss.responses?.push(...(incident.loss?.responses ?? []));
  last.loss.wallMs = (last.loss.wallMs ?? 0) + (incident.loss?.wallMs ?? 0);
}

/** In the order in which they began. */
export function examplesIn(examples: Examples): Incident[] {
  return [...examples.values()].flat().sort((a, b) => a.span.firstEntry - b.span.firstEntry);
}
