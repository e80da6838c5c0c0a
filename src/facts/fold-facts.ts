import type { Coverage } from "../core/coverage.js";
import type { EventSink } from "../core/event.js";
import { type Fold, sinkFor } from "../core/fold.js";
import type { Incident } from "../core/incident.js";
import type { CallPattern } from "../core/runbook.js";
import { badResponsesFold } from "../detectors/bad-responses/index.js";
import { cacheFold } from "../detectors/cache/index.js";
import { type JudgedClaim, packActs } from "../detectors/claims/claim.js";
import { claimsFold } from "../detectors/claims/index.js";
import { compactionsFold } from "../detectors/compactions/index.js";
import { cutsFold } from "../detectors/cuts/index.js";
import { denialsFold } from "../detectors/denials/index.js";
import { hooksFold } from "../detectors/hooks/index.js";
import { loopsFold } from "../detectors/loops/index.js";
import { matchesFold } from "../detectors/matches/index.js";
import { mcpFold } from "../detectors/mcp/index.js";
import { providerFold } from "../detectors/provider/index.js";
import { secretsFold } from "../detectors/secrets/index.js";
import { storedStateFold } from "../detectors/stored-state/index.js";
import { timeoutsFold } from "../detectors/timeouts/index.js";
import { type ApiHealth, apiHealthFold } from "../figures/api-health.js";
import { type ChildLink, delegatesFold } from "../figures/child-links.js";
import { type Health, healthFold } from "../figures/health.js";
import { type LastRun, lastRunFold } from "../figures/last-run.js";
import { type Profile, profileFold } from "../figures/profile.js";
import { redactedData } from "../privacy/gate.js";
import { foldInBatches } from "./batches.js";

/** A new kind of problem is one more line here, and a runbook. */
const INCIDENT_FOLDS: readonly (() => Fold<Incident[]>)[] = [
  badResponsesFold,
  cacheFold,
  compactionsFold,
  cutsFold,
  denialsFold,
  hooksFold,
  loopsFold,
  mcpFold,
  providerFold,
  secretsFold,
  storedStateFold,
  timeoutsFold,
];

export interface FactOptions {
  /** The call patterns of the runbooks in use, by id. */
  patterns: Record<string, CallPattern>;
  /** Keep the supported claims too, which a diagnosis has no use for. */
  allClaims?: boolean;
}

/** All that one pass learns of a session. Plain data without conversation text, for a worker and the cache. */
export interface Facts {
  profile: Profile;
  health: Health;
  api: ApiHealth;
  lastRun: LastRun | null;
  links: ChildLink[];
  incidents: Incident[];
  claims: JudgedClaim[];
  /** Only a relative's doubtful claim needs them, so they stay packed. */
  acts: string;
  coverage: Coverage;
}

export function foldFacts(read: (sink: EventSink) => Coverage, options: FactOptions): Facts {
  try {
    return factsFrom((folds) => foldInBatches(read, folds), options);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // A fold ran out of stack on some line. Fed line by line, the reader notes that one and goes on.
    return factsFrom((folds) => read(sinkFor(folds)), options);
  }
}

function factsFrom(feed: (folds: Fold<unknown>[]) => Coverage, { patterns, allClaims }: FactOptions): Facts {
  const profile = profileFold();
  const health = healthFold();
  const api = apiHealthFold();
  const lastRun = lastRunFold();
  const links = delegatesFold();
  const claims = claimsFold();
  const incidents = [
    ...INCIDENT_FOLDS.map((create) => create()),
    ...Object.entries(patterns).map(([id, pattern]) => matchesFold(id, pattern)),
  ];
  const coverage = feed([profile, health, api, lastRun, links, claims, ...incidents]);
  const said = claims.finish();
  return {
    profile: profile.finish(),
    health: redactedData(health.finish()),
    api: api.finish(),
    lastRun: lastRun.finish(),
    links: links.finish(),
    incidents: incidents.flatMap((fold) => fold.finish()),
    claims: said.claims.filter((claim) => allClaims || claim.verdict !== "supported"),
    acts: packActs(said.acts),
    coverage: redactedData(coverage),
  };
}
