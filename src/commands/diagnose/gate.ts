import { EXIT } from "../../core/errors.js";
import { type Severity, severityRank } from "../../core/finding.js";
import { plural } from "../../util/format.js";
import type { Diagnosis } from "./run.js";
import { allUnreadable } from "./unreadable.js";

interface Gate {
  failOn?: Severity;
  requireSessions: boolean;
  allowNoSessions: boolean;
}

/** The exit status for a script, and what to say on stderr. What could not be read never passes. */
export function judge(
  diagnosis: Diagnosis,
  { failOn, requireSessions, allowNoSessions }: Gate,
): { exitCode: number; warning?: string } {
  const { findings, totals } = diagnosis;
  const unreadable = allUnreadable(diagnosis);
  const [first] = unreadable;
  if (failOn && first) {
    const more = unreadable.length > 1 ? ` (and ${plural(unreadable.length - 1, "more file")})` : "";
    const warning = `--fail-on cannot pass what was not read: ${first.path}: ${first.error}${more}`;
    return { exitCode: EXIT.failed, warning };
  }
  const isBlind = totals.sessions === 0 && (failOn || requireSessions);
  if (isBlind && (requireSessions || !allowNoSessions)) {
    const hint = requireSessions ? "" : "; --allow-no-sessions lets that pass";
    return { exitCode: EXIT.failed, warning: `found no session, so none was checked${hint}` };
  }
  const fails = failOn && findings.some(({ severity }) => severityRank(severity) >= severityRank(failOn));
  const warning = isBlind ? "found no session, so none was checked" : undefined;
  return { exitCode: fails ? EXIT.findings : EXIT.answered, warning };
}
