import { EXIT } from "../../core/errors.js";
import { type Severity, severityRank } from "../../core/finding.js";
import { plural } from "../../util/format.js";
import type { Reply } from "../kit/command.js";
import type { Flags } from "../kit/flags.js";
import { allUnreadable } from "./footer.js";
import type { Diagnosis } from "./run.js";

/** The exit status for a script, and what to say on stderr. What could not be read never passes. */
export function exitFor(
  diagnosis: Diagnosis,
  failOn: Severity | undefined,
  flags: Flags,
): Pick<Reply, "exitCode" | "warning"> {
  const [requireSessions, allowNoSessions] = [flags.on("requireSessions"), flags.on("allowNoSessions")];
  const { findings, totals } = diagnosis;
  const unreadable = allUnreadable(diagnosis);
  const [first] = unreadable;
  if (failOn && first) {
    const more = unreadable.length > 1 ? ` (and ${plural(unreadable.length - 1, "more file")})` : "";
    const warning = `--fail-on cannot pass what was not read: ${first.path}: ${first.error}${more}`;
    return { exitCode: EXIT.failed, warning };
  }
  const checkedNothing = totals.sessions === 0 && (failOn || requireSessions);
  if (checkedNothing && (requireSessions || !allowNoSessions)) {
    const hint = requireSessions ? "" : "; --allow-no-sessions lets that pass";
    return { exitCode: EXIT.failed, warning: `found no session, so none was checked${hint}` };
  }
  const fails = failOn && findings.some(({ severity }) => severityRank(severity) >= severityRank(failOn));
  const warning = checkedNothing ? "found no session, so none was checked" : undefined;
  return { exitCode: fails ? EXIT.findings : EXIT.answered, warning };
}
