import type { Coverage } from "../core/coverage.js";
import type { Incident } from "../core/incident.js";
import { DETECTORS } from "../detectors/registry.js";
import { apiHealthFold } from "../figures/api-health.js";
import { carriedFold } from "../figures/carried.js";
import { childLinksFold } from "../figures/child-links.js";
import { failedCallsFold } from "../figures/failed-calls.js";
import { filesFold } from "../figures/files.js";
import { healthFold } from "../figures/health.js";
import { knownChecksFold } from "../figures/known-check.js";
import { lastRunFold } from "../figures/last-run.js";
import { profileFold } from "../figures/profile.js";
import { lockSignsFold } from "../locks/history.js";
import { redactedData } from "../privacy/gate.js";
import { addTo, countsOf, newTally } from "../util/tally.js";
import { finishClaims } from "../work/claims/book.js";
import { type FoldStates, foldSet } from "./fold-set.js";
import type { FreshFacts } from "./packed-facts.js";

const FIGURES = {
  profile: profileFold,
  carried: carriedFold,
  failedCalls: failedCallsFold,
  health: healthFold,
  api: apiHealthFold,
  lastRun: lastRunFold,
  links: childLinksFold,
  lock: lockSignsFold,
  checks: knownChecksFold,
  files: filesFold,
} satisfies { [Name in keyof FreshFacts]?: { finish(state: never): FreshFacts[Name] } };

const FIGURE_NAMES = Object.keys(FIGURES);
export const ALL_FOLDS = foldSet([...Object.values(FIGURES), ...DETECTORS.flatMap(({ fold }) => fold ?? [])]);

function withUnlisted(coverage: Coverage, incidents: readonly Incident[]): Coverage {
  const dropped = newTally();
  for (const { kind, unlisted } of incidents) if (unlisted) addTo(dropped, `${kind}_places`, unlisted);
  return dropped.size === 0 ? coverage : { ...coverage, dropped: { ...coverage.dropped, ...countsOf(dropped) } };
}

export function finishFolds(states: FoldStates, coverage: Coverage): FreshFacts {
  const results = ALL_FOLDS.finish(states);
  const incidents = results.slice(FIGURE_NAMES.length).flat() as Incident[];
  const figures = Object.fromEntries(FIGURE_NAMES.map((name, index) => [name, results[index]]));
  return Object.assign(figures as Pick<FreshFacts, keyof typeof FIGURES>, {
    incidents,
    claims: finishClaims(states.work.claims),
    coverage: withUnlisted(redactedData(coverage), incidents),
  });
}
