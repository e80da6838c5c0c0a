import { inspectionOf } from "../agents/registry.js";
import { runAudit } from "../commands/audit/index.js";
import type { Invocation, Reply } from "../commands/kit/command.js";
import { caught, DoctorError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Session } from "../core/session.js";
import type { UnreadableSession } from "../sessions/inspect.js";
import { selectSessions } from "../sessions/select.js";
import { sumOf } from "../util/tally.js";

/** The Go tools list a session that is damaged, or that a selector fails to name, as unreadable, and audit the rest. */
export async function runGoAudit(invocation: Invocation): Promise<Reply> {
  const { env } = invocation;
  const inspection = await inspectionOf("serf");
  const unreadable: UnreadableSession[] = [];

  function select(selector: string): Session[] {
    const found = caught(DoctorError, () => selectSessions(selector, env));
    if (Array.isArray(found)) return found;
    unreadable.push({ session_id: selector, transcript_ref: selector, error: found.message });
    return [];
  }

  /** Only a session whose coverage shows damage is read again, strictly. */
  function counts({ session, facts: { coverage } }: DiagnosedSession): boolean {
    if (coverage.corrupt_count + coverage.unreadable.length + sumOf(coverage.unknown_kinds) === 0) return true;
    const read = caught(DoctorError, () => inspection?.read(session, env, () => {}));
    if (!(read instanceof DoctorError)) return true;
    unreadable.push({ session_id: session.id, transcript_ref: session.ref, error: read.message });
    return false;
  }

  return runAudit(invocation, {
    runner: `${env.standsInFor}-doctor`,
    named: (selectors) => ({ sessions: selectors.flatMap(select), unreadable, counts }),
    since: (time, listed) => ({ sessions: listed.filter(({ modifiedAt }) => modifiedAt >= time), unreadable, counts }),
  });
}
