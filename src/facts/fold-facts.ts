import type { Coverage } from "../core/coverage.js";
import type { FoldSettings } from "../core/detector.js";
import type { Event, EventSink } from "../core/event.js";
import type { Facts } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import type { Incident } from "../core/incident.js";
import { DETECTORS } from "../detectors/registry.js";
import { apiHealthFold } from "../figures/api-health.js";
import { childLinksFold } from "../figures/child-links.js";
import { filesFold } from "../figures/files.js";
import { healthFold } from "../figures/health.js";
import { knownCheckFold } from "../figures/known-check.js";
import { lastRunFold } from "../figures/last-run.js";
import { profileFold } from "../figures/profile.js";
import { redactedData } from "../privacy/gate.js";
import { lockSignsFold } from "../sessions/lock-history.js";
import { getOrAdd } from "../util/collections.js";
import { addTo, countsOf, newTally } from "../util/tally.js";

const FIGURES = {
  profile: profileFold,
  health: healthFold,
  api: apiHealthFold,
  lastRun: lastRunFold,
  links: childLinksFold,
  lock: lockSignsFold,
  check: knownCheckFold,
  files: filesFold,
} satisfies { [Name in keyof Facts]?: { finish(state: never): Facts[Name] } };

const FIGURE_NAMES = Object.keys(FIGURES);
const FOLDING = DETECTORS.flatMap(({ name, fold, notes }) => (fold ? { name, fold, notes } : []));
const FOLDS = [...Object.values(FIGURES), ...FOLDING.map(({ fold }) => fold)] as Fold<unknown, unknown, FoldSettings>[];

/** For each kind of event, the folds that handle it. */
const HANDLERS = new Map<string, { index: number; handle(state: unknown, event: Event): void }[]>();
for (const [index, { on }] of FOLDS.entries())
  for (const [kind, handle] of Object.entries(on))
    getOrAdd(HANDLERS, kind, () => []).push({ index, handle: handle as (state: unknown, event: Event) => void });

/** The state of every fold in one session. */
export type FoldStates = unknown[];

export function startFolds(settings: FoldSettings): FoldStates {
  return FOLDS.map((fold) => fold.start(settings));
}

export function sinkInto(states: FoldStates): EventSink {
  return (event) => {
    for (const { index, handle } of HANDLERS.get(event.kind) ?? []) handle(states[index], event);
  };
}

/** Leaves no conversation text in the states, so that they can be cached. */
export function sealFolds(states: FoldStates): void {
  for (const [index, fold] of FOLDS.entries()) fold.seal?.(states[index]);
}

function withUnlisted(coverage: Coverage, incidents: readonly Incident[]): Coverage {
  const dropped = newTally();
  for (const { kind, unlisted } of incidents) if (unlisted) addTo(dropped, `${kind}_places`, unlisted);
  return dropped.size === 0 ? coverage : { ...coverage, dropped: { ...coverage.dropped, ...countsOf(dropped) } };
}

export function finishFolds(states: FoldStates, coverage: Coverage): Facts {
  const results = FOLDS.map((fold, index) => fold.finish(states[index]));
  const incidents = results.slice(FIGURE_NAMES.length).flat() as Incident[];
  const notes: Facts["notes"] = {};
  for (const [index, detector] of FOLDING.entries())
    if (detector.notes) notes[detector.name] = detector.notes(states[FIGURE_NAMES.length + index]);
  const figures = Object.fromEntries(FIGURE_NAMES.map((name, index) => [name, results[index]]));
  return Object.assign(figures as Pick<Facts, keyof typeof FIGURES>, {
    incidents,
    notes,
    coverage: withUnlisted(redactedData(coverage), incidents),
  });
}
