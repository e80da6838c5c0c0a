import type { Detector } from "../core/detector.js";
import type { IncidentKind } from "../core/incident.js";
import { badResponses } from "./bad-responses/index.js";
import { bypasses } from "./bypasses/index.js";
import { cacheMisses } from "./cache-misses/index.js";
import { claims } from "./claims/index.js";
import { compactions } from "./compactions/index.js";
import { config } from "./config/index.js";
import { corruptLog } from "./corrupt-log/index.js";
import { cuts } from "./cuts/index.js";
import { delegates } from "./delegates/index.js";
import { delegation } from "./delegation/index.js";
import { denials } from "./denials/index.js";
import { discards } from "./discards/index.js";
import { failedFixes } from "./failed-fixes/index.js";
import { hooks } from "./hooks/index.js";
import { interrupted } from "./interrupted/index.js";
import { limits } from "./limits/index.js";
import { loops } from "./loops/index.js";
import { matches } from "./matches/index.js";
import { mcp } from "./mcp/index.js";
import { provider } from "./provider/index.js";
import { recurringErrors } from "./recurring-errors/index.js";
import { secrets } from "./secrets/index.js";
import { silences } from "./silences/index.js";
import { storedState } from "./stored-state/index.js";
import { thrash } from "./thrash/index.js";
import { timeouts } from "./timeouts/index.js";
import { unverified } from "./unverified/index.js";
import { waits } from "./waits/index.js";
import { watches } from "./watches/index.js";

export const DETECTORS: readonly Detector[] = [
  badResponses,
  bypasses,
  cacheMisses,
  claims,
  compactions,
  config,
  corruptLog,
  cuts,
  delegates,
  delegation,
  denials,
  discards,
  failedFixes,
  hooks,
  interrupted,
  limits,
  loops,
  matches,
  mcp,
  provider,
  recurringErrors,
  secrets,
  silences,
  storedState,
  thrash,
  timeouts,
  unverified,
  waits,
  watches,
] as Detector[];

export const INCIDENT_KINDS: ReadonlyMap<string, IncidentKind> = new Map(
  DETECTORS.flatMap(({ incidents }) => incidents.map((kind) => [kind.name, kind] as const)),
);
