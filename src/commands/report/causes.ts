import { byCost, type Finding, severityRank, sumWaste } from "../../core/finding.js";
import { groupBy } from "../../util/collections.js";
import type { Cause } from "./data.js";

const EXAMPLES_PER_CAUSE = 3;

/** `findings` are ranked, the worst first. `sessionsOf` gives the rows that a finding is in. */
export function causesOf(findings: readonly Finding[], sessionsOf: (finding: Finding) => number[]): Cause[] {
  const groups = groupBy(findings, ({ severity, category, title }) => `${severity} ${category} ${title}`);
  const causes = [...groups.values()].flatMap((group): Cause[] => {
    const [worst] = group;
    if (!worst) return [];
    const examples = group.slice(0, EXAMPLES_PER_CAUSE).map((finding) => ({
      ...finding,
      evidence: { ...finding.evidence, sessionRefs: [], places: [] },
      sessions: sessionsOf(finding),
    }));
    const cause = {
      title: worst.title,
      category: worst.category,
      severity: worst.severity,
      occurrences: group.reduce((sum, { occurrences }) => sum + occurrences, 0),
      waste: sumWaste(group.map(({ waste }) => waste)),
      examples,
      findings: group.length,
      sessions: [...new Set(group.flatMap(sessionsOf))],
    };
    return [cause];
  });
  // By tokens, since many models have no known price.
  return causes.sort(
    (a, b) =>
      severityRank(b.severity) - severityRank(a.severity) ||
      byCost({ ...a.waste, usd: null }, { ...b.waste, usd: null }),
  );
}
