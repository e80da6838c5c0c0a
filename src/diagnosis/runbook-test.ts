import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import type { Runbook } from "../core/runbook.js";
import { findRunbookFile, loadRunbook } from "../runbooks/library.js";
import { selectSessions } from "../sessions/select.js";
import { neededFor, tryRunbook } from "./audit.js";
import { readSessions, requireReadable } from "./reading/sessions.js";

/** Selectors of the healthy sessions, which a runbook must pass, and of the broken ones, which it must catch. */
export interface Targets {
  healthy: readonly string[];
  broken: readonly string[];
}

interface TargetResult {
  selector: string;
  expected: keyof Targets;
  /** The titles of the checks that tripped. */
  tripped: string[];
  /** The titles of the checks that need something that this log does not record. */
  not_evaluated: string[];
}

export interface RunbookTest {
  runbook: string;
  passed: boolean;
  failures: string[];
  targets: TargetResult[];
}

async function tryOn(
  env: Environment,
  runbook: Runbook,
  selector: string,
  expected: keyof Targets,
): Promise<TargetResult> {
  const named = selectSessions(selector, env);
  const reading = await readSessions(neededFor(runbook, named, env), { runbooks: [runbook], cache: false }, env);
  const members = reading.members.filter(({ session }) => named.some(({ ref }) => ref === session.ref));
  requireReadable({ ...reading, members });
  // A check may be meant for only one of the two commands, so both run.
  const tried = [await tryRunbook(runbook, members, "diagnose", env), await tryRunbook(runbook, members, "audit", env)];
  const titles = (list: "occurrences" | "gaps"): string[] => [
    ...new Set(tried.flatMap((one) => one[list].map(({ check }) => check.title))),
  ];
  return { selector, expected, tripped: titles("occurrences"), not_evaluated: titles("gaps") };
}

function failuresOf(healthy: readonly TargetResult[], broken: readonly TargetResult[]): string[] {
  const catchers = [...new Set(broken.flatMap(({ tripped }) => tripped))];
  const unproven = catchers.filter((title) => healthy.every((target) => target.not_evaluated.includes(title)));
  return [
    ...healthy.flatMap(({ selector, tripped }) =>
      tripped.map((title) => `"${title}" trips on the healthy ${selector}`),
    ),
    ...broken.flatMap(({ selector, tripped }) =>
      tripped.length > 0 ? [] : `no check trips on the broken ${selector}`,
    ),
    ...unproven.map((title) => `"${title}" cannot be evaluated on any healthy target, so it is not shown to be quiet`),
  ];
}

/** Demands no finding on each healthy session, and at least one on each broken one. */
export async function testRunbook(env: Environment, nameOrPath: string, targets: Targets): Promise<RunbookTest> {
  if (targets.healthy.length === 0 || targets.broken.length === 0)
    throw new UsageError("a test needs both --healthy and --broken, each with a session");
  const runbook = await loadRunbook(findRunbookFile(nameOrPath, env));
  const results: Record<keyof Targets, TargetResult[]> = { healthy: [], broken: [] };
  for (const expected of ["healthy", "broken"] as const) {
    for (const selector of targets[expected]) results[expected].push(await tryOn(env, runbook, selector, expected));
  }
  const failures = failuresOf(results.healthy, results.broken);
  return {
    runbook: runbook.name,
    passed: failures.length === 0,
    failures,
    targets: [...results.healthy, ...results.broken],
  };
}
