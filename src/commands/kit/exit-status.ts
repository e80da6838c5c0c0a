import { EXIT } from "../../core/errors.js";
import { type Finding, type Severity, severityRank } from "../../core/finding.js";
import type { Unreadable } from "../../core/session.js";
import { notRead } from "../../terminal/scope.js";
import { plural } from "../../util/format.js";
import type { Reply } from "./command.js";
import type { Flags } from "./flags.js";

interface Checked {
  findings: readonly Finding[];
  sessions: number;
  unreadable: readonly Unreadable[];
}

/** The exit status for a script, and what to say on stderr. What could not be read never passes. */
export function exitFor(
  { findings, sessions, unreadable }: Checked,
  failOn: Severity | undefined,
  flags: Flags,
): Pick<Reply, "exitCode" | "warning"> {
  const [requireSessions, allowNoSessions] = [flags.on("requireSessions"), flags.on("allowNoSessions")];
  const [first] = unreadable;
  if (failOn && first) {
    const more = unreadable.length > 1 ? ` (and ${plural(unreadable.length - 1, "more file")})` : "";
    const what = first.outrun_by ? notRead(first, "") : `${first.path}: ${first.error}`;
    const warning = `--fail-on cannot pass what was not read: ${what}${more}`;
    return { exitCode: EXIT.failed, warning };
  }
  const checkedNothing = sessions === 0 && (failOn || requireSessions);
  if (checkedNothing && (requireSessions || !allowNoSessions)) {
    const hint = requireSessions ? "" : "; --allow-no-sessions lets that pass";
    return { exitCode: EXIT.failed, warning: `found no session, so none was checked${hint}` };
  }
  const fails = failOn && findings.some(({ severity }) => severityRank(severity) >= severityRank(failOn));
  const warning = checkedNothing ? "found no session, so none was checked" : undefined;
  return { exitCode: fails ? EXIT.findings : EXIT.answered, warning };
}
