import { type JudgedClaim, packActs } from "../model/claim.js";
import type { Coverage } from "../model/coverage.js";
import type { EventSink } from "../model/event.js";
import type { Incident } from "../model/incident.js";
import type { CallPattern } from "../model/runbook.js";
import { redactedData } from "../privacy/gate.js";
import { type ApiHealth, apiHealthFold } from "./api-health.js";
import { badResponsesFold } from "./bad-responses.js";
import { foldInBatches } from "./batches.js";
import { cacheFold } from "./cache.js";
import { claimsFold } from "./claims/index.js";
import { compactionsFold } from "./compactions.js";
import { cutsFold } from "./cuts.js";
import { type ChildLink, delegatesFold } from "./delegates.js";
import { denialsFold } from "./denials.js";
import { type Fold, sinkFor } from "./fold.js";
import { type Health, healthFold } from "./health.js";
import { hooksFold } from "./hooks.js";
import { type LastRun, lastRunFold } from "./last-run.js";
import { loopsFold } from "./loops.js";
import { matchesFold } from "./matches.js";
import { mcpFold } from "./mcp.js";
import { type Profile, profileFold } from "./profile.js";
import { providerFold } from "./provider.js";
import { secretsFold } from "./secrets.js";
import { storedStateFold } from "./stored-state.js";
import { timeoutsFold } from "./timeouts.js";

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
