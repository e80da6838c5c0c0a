import type { Environment } from "../core/environment.js";
import type { Finding } from "../core/finding.js";
import type { Runbook } from "../core/runbook.js";
import { Cache } from "../facts/cache.js";
import type { Progress } from "../facts/pool.js";
import { Scanner } from "../facts/scanner.js";
import { evaluate, patternsOf } from "../runbooks/evaluate.js";
import type { DiagnosedSession } from "./families.js";
import { rankFindings, toFindings, withoutSymptoms } from "./findings.js";
import { addIncidents } from "./incidents.js";
import type { Installation } from "./install.js";

export interface ReadingOptions {
  /** False neither reads nor writes the cache. The answers are the same. */
  cache?: boolean;
  progress?: Progress;
}

/** A scanner that counts what these runbooks ask for. Call `cache?.save()` when the work is done. */
export function prepareScan(
  runbooks: readonly Runbook[],
  env: Environment,
  options: ReadingOptions,
): { scanner: Scanner; cache?: Cache } {
  const cache = options.cache === false ? undefined : new Cache(env);
  return { scanner: new Scanner({ patterns: patternsOf(runbooks) }, cache, options.progress), cache };
}

/** What the runbooks find in these sessions and installations, worst first. */
export async function examine(
  subjects: readonly (DiagnosedSession | Installation)[],
  runbooks: readonly Runbook[],
  env: Environment,
  cache?: Cache,
): Promise<Finding[]> {
  for (const subject of subjects) if (subject.facts) addIncidents(subject, env);
  const cases = evaluate(runbooks, subjects, "diagnose");
  return rankFindings(await toFindings(withoutSymptoms(cases), env, { cache }));
}
