import type { SessionSummary } from "../../agents/kit/inspection.js";
import { agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { measureFiles } from "../../io/files.js";
import { inspectionOf, type Subject, type UnreadableSession, unlistedSession } from "../../sessions/inspect.js";
import { markedChildren, outlineOf } from "../../sessions/outline.js";
import { childFinder, listSessions } from "../../sessions/select.js";
import { byText } from "../../util/collections.js";
import { isoTime } from "../../util/format.js";
import { parseSince } from "../../util/since.js";

export interface SessionsOptions {
  since?: string;
  bucket?: string;
  /** Only this many, from the newest. */
  limit?: number;
}

export interface SessionRow extends Subject, SessionSummary {
  transcript_ref: string;
  bucket: string;
  transcript_bytes: number;
}

export interface Sessions {
  sessions: SessionRow[];
  /** How many more `limit` left out. */
  elided: number;
  unreadable: UnreadableSession[];
}

function summaryFromEvents(env: Environment, session: Session): SessionSummary {
  const outline = outlineOf(session);
  const parentId = session.parentId ?? outline.parentId;
  return {
    started_at: isoTime(outline.startedAt),
    last_activity: isoTime(session.modifiedAt),
    models: outline.models,
    turn_count: outline.assistantTurns,
    is_subagent: parentId !== undefined,
    parent_session_id: parentId,
    delegate_count: markedChildren(childFinder(env), session, outline).filter((child) => !child.helper).length,
    observer_count: 0,
    outcome: outline.outcome,
    workspace: outline.workspace,
    coverage: outline.coverage,
  };
}

async function rowOf(env: Environment, session: Session, bytes: number): Promise<SessionRow | undefined> {
  const inspection = await inspectionOf(session.runtime);
  const summary = inspection ? inspection.summary(session, env) : summaryFromEvents(env, session);
  const { id, runtime, ref, bucket } = session;
  return summary && { session_id: id, runtime, transcript_ref: ref, bucket, transcript_bytes: bytes, ...summary };
}

export async function sessions(env: Environment, { since, bucket, limit }: SessionsOptions): Promise<Sessions> {
  const cutoff = since === undefined ? -Infinity : parseSince(since, env.now);
  const listing = listSessions(env);
  const inspections = await Promise.all(agentsIn(env).map((runtime) => runtime.inspection?.()));
  const inBucket = (session: Session): boolean => !bucket || session.bucket === bucket;
  const isKnownBucket =
    listing.sessions.some(inBucket) || inspections.some((it) => it?.buckets(env).includes(bucket ?? ""));
  if (bucket && !isKnownBucket) throw new DoctorError(`there is no bucket "${bucket}"`);

  const recent = listing.sessions
    .filter(inBucket)
    .map((session) => ({ session, ...(session.stream ? session : measureFiles([session.path])) }))
    .filter(({ modifiedAt }) => modifiedAt >= cutoff || modifiedAt === 0)
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const chosen = recent.slice(0, limit);
  const orphans = inspections.flatMap((inspection) => inspection?.orphans(env) ?? []).filter(inBucket);
  const result: Sessions = { sessions: [], elided: recent.length - chosen.length, unreadable: [] };
  for (const { session, bytes } of [...chosen, ...orphans.map((session) => ({ session, bytes: 0 }))]) {
    try {
      const row = await rowOf(env, session, bytes);
      if (row) result.sessions.push(row);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      result.unreadable.push({ session_id: session.id, transcript_ref: session.ref, error: error.message });
    }
  }
  result.unreadable.sort(byText(({ session_id }) => session_id));
  for (const one of listing.unreadable) result.unreadable.push(unlistedSession(one));
  return result;
}
