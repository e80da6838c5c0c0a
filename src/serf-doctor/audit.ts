import { inspectionOf } from "../agents/registry.js";
import { runAudit } from "../commands/audit/index.js";
import type { Invocation, Reply } from "../commands/kit/command.js";
import { DoctorError } from "../core/errors.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Session } from "../core/session.js";
import type { UnreadableSession } from "../sessions/inspect.js";
import { selectSessions } from "../sessions/select.js";
import { sumOf } from "../util/tally.js";

function messageOf(error: unknown): string {
  if (error instanceof DoctorError) return error.message;
  throw error;
}

/** The Go tools list a session that is damaged, or that a selector fails to name, as unreadable, and audit the rest. */
export async function runGoAudit(invocation: Invocation): Promise<Reply> {
  const { env } = invocation;
  const inspection = await inspectionOf("serf");
  const unreadable: UnreadableSession[] = [];

  function select(selector: string): Session[] {
    try {
      return selectSessions(selector, env);
    } catch (error) {
      unreadable.push({ session_id: selector, transcript_ref: selector, error: messageOf(error) });
      return [];
    }
  }

  /** Only a session whose coverage shows damage is read again, strictly. */
  function counts({ session, facts: { coverage } }: DiagnosedSession): boolean {
    try {
      if (coverage.corrupt_count + coverage.unreadable.length + sumOf(coverage.unknown_kinds) > 0)
        inspection?.read(session, env, () => {});
      return true;
    } catch (error) {
      unreadable.push({ session_id: session.id, transcript_ref: session.ref, error: messageOf(error) });
      return false;
    }
  }

  return runAudit(invocation, {
    runner: `${env.standsInFor}-doctor`,
    named: (selectors) => ({ sessions: selectors.flatMap(select), unreadable, counts }),
    since: (time, listed) => ({ sessions: listed.filter(({ modifiedAt }) => modifiedAt >= time), unreadable, counts }),
  });
}
