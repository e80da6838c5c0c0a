import type { Detector } from "../core/detector.js";
import type { IncidentKind } from "../core/incident.js";
import { assistantFabrication } from "./assistant-fabrication/index.js";
import { badResponses } from "./bad-responses/index.js";
import { cacheMiss } from "./cache-miss/index.js";
import { compactions } from "./compactions/index.js";
import { configInvalid } from "./config-invalid/index.js";
import { contextWaste } from "./context-waste/index.js";
import { corruptLog } from "./corrupt-log/index.js";
import { delegateFailed } from "./delegate-failed/index.js";
import { fixNotWorking } from "./fix-not-working/index.js";
import { gateBypassed } from "./gate-bypassed/index.js";
import { hooks } from "./hooks/index.js";
import { instructionIgnored } from "./instruction-ignored/index.js";
import { interrupted } from "./interrupted/index.js";
import { limitReached } from "./limit-reached/index.js";
import { loops } from "./loops/index.js";
import { matches } from "./matches/index.js";
import { mcpFailure } from "./mcp-failure/index.js";
import { policyDenied } from "./policy-denied/index.js";
import { providerError } from "./provider-error/index.js";
import { recurringError } from "./recurring-error/index.js";
import { riskyAction } from "./risky-action/index.js";
import { runawayDelegation } from "./runaway-delegation/index.js";
import { secretExposure } from "./secret-exposure/index.js";
import { silences } from "./silences/index.js";
import { storedState } from "./stored-state/index.js";
import { thrash } from "./thrash/index.js";
import { timeouts } from "./timeouts/index.js";
import { truncationWaste } from "./truncation-waste/index.js";
import { unsupportedClaim } from "./unsupported-claim/index.js";
import { unverifiedWork } from "./unverified-work/index.js";
import { waits } from "./waits/index.js";
import { watches } from "./watches/index.js";
import { workDiscarded } from "./work-discarded/index.js";

export const DETECTORS: readonly Detector[] = [
  assistantFabrication,
  badResponses,
  gateBypassed,
  cacheMiss,
  unsupportedClaim,
  compactions,
  configInvalid,
  contextWaste,
  corruptLog,
  truncationWaste,
  delegateFailed,
  runawayDelegation,
  policyDenied,
  workDiscarded,
  fixNotWorking,
  hooks,
  instructionIgnored,
  interrupted,
  limitReached,
  loops,
  matches,
  mcpFailure,
  providerError,
  recurringError,
  riskyAction,
  secretExposure,
  silences,
  storedState,
  thrash,
  timeouts,
  unverifiedWork,
  waits,
  watches,
] as Detector[];

export const INCIDENT_KINDS: ReadonlyMap<string, IncidentKind> = new Map(
  DETECTORS.flatMap(({ incidents }) => incidents.map((kind) => [kind.name, kind] as const)),
);

export const DETECTOR_OF_KIND: ReadonlyMap<string, Detector> = new Map(
  DETECTORS.flatMap((detector) => detector.incidents.map(({ name }) => [name, detector] as const)),
);
