import type { Environment } from "../core/environment.js";
import type { LastRun } from "../core/facts.js";
import type { Incident } from "../core/incident.js";
import type { Check, Runbook } from "../core/runbook.js";
import type { Session } from "../core/session.js";
import { DETECTOR_OF_KIND, INCIDENT_KINDS } from "../detectors/registry.js";
import { Cache } from "../facts/cache.js";
import { foldSet } from "../facts/fold-set.js";
import { bookmarkAt, type HookOptions, readOn } from "../facts/read-on.js";
import { lastRunFold } from "../figures/last-run.js";
import { conditionsOf, evaluate, type Hit, patternsOf } from "../runbooks/evaluate.js";

const REMEMBERED_IDS = 100;
/** About five calls. To read them again costs less than to save a new bookmark. */
const SLACK_BYTES = 2 ** 16;

function needsOnlyItsFold(check: Check): boolean {
  const conditions = [...conditionsOf(check), ...check.mediumWhen.flat(), ...(check.highWhen ?? [])];
  return (
    DETECTOR_OF_KIND.get(check.each ?? "")?.fold !== undefined &&
    conditions.every(({ metric }) => metric.startsWith(`${check.each}.`))
  );
}

/** A check that needs the session's family cannot be settled here, so any incident of its kind trips it. */
function trippedByAnyIncident(check: Check): Check {
  const needsFamily = INCIDENT_KINDS.get(check.each ?? "")?.needsFamily;
  return needsFamily ? { ...check, severity: "high", all: [], any: [] } : check;
}

/**
 * Tries some checks with only the detectors that they need, from a small bookmark of its own. It may find more than a
 * diagnosis would, since it knows no relative and no other cause. Undefined if a check needs more than that.
 */
export function quickCheck(
  session: Session,
  runbooks: readonly Runbook[],
  env: Environment,
  hook: HookOptions,
): { hits: Hit[]; run: LastRun | null } | undefined {
  const checks = runbooks.flatMap((runbook) => runbook.checks);
  if (!checks.every(needsOnlyItsFold)) return undefined;
  const detectors = [...new Set(checks.flatMap((check) => DETECTOR_OF_KIND.get(check.each ?? "") ?? []))];
  const folds = foldSet([lastRunFold, ...detectors.flatMap(({ fold }) => fold ?? [])]);
  const settings = { patterns: patternsOf(runbooks) };
  const name = JSON.stringify([session.path, settings, detectors.map((detector) => detector.name)]);
  const bookmark = {
    ...bookmarkAt(new Cache(env).bookmarkPath(name)),
    maxIds: REMEMBERED_IDS,
    slackBytes: SLACK_BYTES,
    trusting: true,
  };
  const wide = runbooks.map((runbook) => ({ ...runbook, checks: runbook.checks.map(trippedByAnyIncident) }));
  const [run, ...found] = folds.finish(readOn(session, folds, settings, bookmark, hook).states);
  return {
    hits: evaluate(wide, [{ incidents: found.flat() as Incident[] }], "diagnose"),
    run: run as LastRun | null,
  };
}
