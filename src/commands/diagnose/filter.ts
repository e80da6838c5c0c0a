import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import { type Finding, type Severity, severityRank } from "../../core/finding.js";
import type { Runbook } from "../../core/runbook.js";
import { loadTask } from "../../opinions/task.js";

export interface FindingFilter {
  /** The lowest severity that is shown. */
  severity?: Severity;
  categories?: readonly string[];
}

/** Undefined if nothing is filtered. A mistyped category is an error, since it would pass for a clean result. */
export function filterOf(
  { severity, categories = [] }: FindingFilter,
  runbooks: readonly Runbook[],
  env: Environment,
): ((finding: Finding) => boolean) | undefined {
  if (!severity && categories.length === 0) return undefined;
  const known = new Set(runbooks.flatMap(({ checks }) => checks.map(({ category }) => category)));
  // Some categories only a model can find.
  if (categories.some((category) => !known.has(category)))
    for (const name of loadTask(env).categories.keys()) known.add(name);
  const unknown = categories.find((category) => !known.has(category));
  if (unknown) throw new UsageError(`there is no category "${unknown}"; there are ${[...known].sort().join(", ")}`);
  return (finding) =>
    severityRank(finding.severity) >= severityRank(severity ?? "low") &&
    (categories.length === 0 || categories.includes(finding.category));
}
