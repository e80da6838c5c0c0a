import type { Environment } from "../model/environment.js";
import type { Finding } from "../model/finding.js";
import type { Runbook } from "../model/runbook.js";
import { evaluate, patternsOf } from "../runbooks/evaluate.js";
import { Cache } from "../scan/cache.js";
import type { Progress } from "../scan/pool.js";
import { Scanner } from "../scan/scanner.js";
import { rankFindings, toFindings, withoutSymptoms } from "./findings.js";
import { addIncidents } from "./incidents.js";
import type { Installation } from "./install.js";
import type { Patient } from "./patient.js";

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
  subjects: readonly (Patient | Installation)[],
  runbooks: readonly Runbook[],
  env: Environment,
  cache?: Cache,
): Promise<Finding[]> {
  for (const subject of subjects) if (subject.facts) addIncidents(subject, env);
  const cases = evaluate(runbooks, subjects, "diagnose");
  return rankFindings(await toFindings(withoutSymptoms(cases), env, { cache }));
}
