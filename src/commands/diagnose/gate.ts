import { EXIT } from "../../core/errors.js";
import { type Severity, severityRank } from "../../core/finding.js";
import { plural } from "../../util/format.js";
import type { Diagnosis } from "./run.js";
import { allUnreadable } from "./unreadable.js";

/** The exit status for a script, and what to say on stderr. What could not be read never passes. */
export function judge(
  diagnosis: Diagnosis,
  { failOn, requireSessions }: { failOn?: Severity; requireSessions: boolean },
): { exitCode: number; warning?: string } {
  const { findings, totals } = diagnosis;
  const unreadable = allUnreadable(diagnosis);
  const [first] = unreadable;
  if (failOn && first) {
    const more = unreadable.length > 1 ? ` (and ${plural(unreadable.length - 1, "more file")})` : "";
    const warning = `--fail-on cannot pass what was not read: ${first.path}: ${first.error}${more}`;
    return { exitCode: EXIT.failed, warning };
  }
  if (totals.sessions === 0 && requireSessions) return { exitCode: EXIT.failed, warning: "found no session" };
  const fails = failOn && findings.some(({ severity }) => severityRank(severity) >= severityRank(failOn));
  const isBlind = failOn && totals.sessions === 0;
  const warning = isBlind
    ? "found no session, so none was checked; --require-sessions makes that a failure"
    : undefined;
  return { exitCode: fails ? EXIT.findings : EXIT.answered, warning };
}
