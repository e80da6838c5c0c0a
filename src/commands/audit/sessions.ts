import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Session } from "../../core/session.js";
import { candidatesSince } from "../../diagnosis/scope.js";
import { type UnreadableSession, unlistedSession } from "../../sessions/inspect.js";
import { readSession } from "../../sessions/read.js";
import { listSessions, selectSessions } from "../../sessions/select.js";
import { parseSince } from "../../util/since.js";
import { sumOf } from "../../util/tally.js";

interface Choice {
  chosen: Session[];
  unreadable: UnreadableSession[];
  /** Of those, only the ones whose logs hold a time since then count. */
  activeSince?: number;
}

/** In strict mode, a selector that names no session is listed as unreadable, and the rest are audited. */
function selectEach(env: Environment, selectors: readonly string[]): Choice {
  const chosen: Session[] = [];
  const unreadable: UnreadableSession[] = [];
  for (const selector of selectors) {
    try {
      chosen.push(...selectSessions(selector, env));
    } catch (error) {
      if (!env.strict || !(error instanceof DoctorError)) throw error;
      unreadable.push({ session_id: selector, transcript_ref: selector, error: error.message });
    }
  }
  return { chosen, unreadable };
}

/** Why strict reading refuses this session. Only a session with damage is read again to find out. */
export function refusalOf({ session, facts: { coverage } }: DiagnosedSession): string | undefined {
  if (coverage.corrupt_count + coverage.unreadable.length + sumOf(coverage.unknown_kinds) === 0) return undefined;
  try {
    readSession(session, () => {}, { strict: true });
    return undefined;
  } catch (error) {
    if (error instanceof DoctorError) return error.message;
    throw error;
  }
}

export function chooseSessions(
  env: Environment,
  { sessions = [], since }: { sessions?: readonly string[]; since?: string },
): Choice {
  if (sessions.length > 0 === (since !== undefined))
    throw new UsageError("audit takes exactly one of --sessions and --since");
  if (since === undefined) return selectEach(env, sessions);
  const from = parseSince(since, env.now);
  const listing = listSessions(env);
  // The Go tools go by the time at which a log was written.
  const candidates = env.strict
    ? listing.sessions.filter(({ modifiedAt }) => modifiedAt >= from)
    : candidatesSince(listing.sessions, from);
  return {
    chosen: candidates.toSorted((a, b) => b.modifiedAt - a.modifiedAt),
    activeSince: env.strict ? undefined : from,
    unreadable: listing.unreadable.map(unlistedSession),
  };
}
