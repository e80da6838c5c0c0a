import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import { findRunbookFile } from "../../runbooks/library.js";
import { audit } from "../audit/run.js";

/** Selectors of sessions that a runbook must pass, and of those that it must catch. */
export interface Targets {
  healthy: readonly string[];
  broken: readonly string[];
}

interface TargetResult {
  selector: string;
  expected: keyof Targets;
  /** The titles of the checks that tripped. */
  tripped: string[];
  /** The titles of those that need something that this log does not record. */
  not_evaluated: string[];
}

export interface RunbookTest {
  runbook: string;
  passed: boolean;
  failures: string[];
  targets: TargetResult[];
}

/** A check may be meant for only one of the two commands, so both run. */
async function tryOn(
  env: Environment,
  runbook: string,
  selector: string,
  expected: keyof Targets,
): Promise<TargetResult> {
  const [tripped, blind] = [new Set<string>(), new Set<string>()];
  for (const runner of ["diagnose", "audit"] as const) {
    const result = await audit(env, { runbook, sessions: [selector], runner, cache: false });
    if (result.sessions_checked === 0) throw new DoctorError(`cannot read ${selector}: ${result.unreadable[0]?.error}`);
    for (const { title } of result.findings) tripped.add(title);
    for (const { title } of result.not_evaluated) blind.add(title);
  }
  return { selector, expected, tripped: [...tripped], not_evaluated: [...blind] };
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
export async function testRunbook(env: Environment, runbook: string, targets: Targets): Promise<RunbookTest> {
  if (targets.healthy.length === 0 || targets.broken.length === 0)
    throw new UsageError("a test needs both --healthy and --broken, each with a session");
  const results: Record<keyof Targets, TargetResult[]> = { healthy: [], broken: [] };
  for (const expected of ["healthy", "broken"] as const) {
    for (const selector of targets[expected]) results[expected].push(await tryOn(env, runbook, selector, expected));
  }
  const failures = failuresOf(results.healthy, results.broken);
  const { name } = findRunbookFile(runbook, env);
  return { runbook: name, passed: failures.length === 0, failures, targets: [...results.healthy, ...results.broken] };
}
