import { agentsIn, inspectionOf } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import type { Listing, Session } from "../../core/session.js";
import { type UnreadableSession, unlistedSession } from "../../sessions/inspect.js";
import { listSessions } from "../../sessions/select.js";
import { byText } from "../../util/collections.js";
import { parseSince } from "../../util/since.js";
import type { SessionRow, Sessions } from "./row.js";

export interface ListingOptions {
  since?: string;
  bucket?: string;
  /** Only this many, from the newest. */
  limit?: number;
}

interface BucketListing extends Listing {
  /** Sessions whose main log is gone. */
  orphans: Session[];
  from: number;
}

export async function listBucket(env: Environment, { since, bucket }: ListingOptions): Promise<BucketListing> {
  const from = since === undefined ? -Infinity : parseSince(since, env.now);
  const { sessions, unreadable } = listSessions(env);
  const inspections = await Promise.all(agentsIn(env).map(({ name }) => inspectionOf(name)));
  const inBucket = (session: Session): boolean => !bucket || session.bucket === bucket;
  const isKnownBucket = sessions.some(inBucket) || inspections.some((it) => it?.buckets(env).includes(bucket ?? ""));
  if (bucket && !isKnownBucket) throw new DoctorError(`there is no bucket "${bucket}"`);
  const orphans = inspections.flatMap((inspection) => inspection?.orphans(env) ?? []).filter(inBucket);
  return { sessions: sessions.filter(inBucket), unreadable, orphans, from };
}

/** The rows of the chosen sessions and of the orphans. One that cannot be described is listed as unreadable. */
export async function rowsOf(
  chosen: readonly Session[],
  listing: BucketListing,
  describe: (session: Session) => Promise<SessionRow | undefined>,
): Promise<Omit<Sessions, "elided">> {
  const sessions: SessionRow[] = [];
  const failures: UnreadableSession[] = [];
  for (const session of [...chosen, ...listing.orphans]) {
    try {
      const row = await describe(session);
      if (row) sessions.push(row);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      failures.push({ session_id: session.id, transcript_ref: session.ref, error: error.message });
    }
  }
  failures.sort(byText(({ session_id }) => session_id));
  return { sessions, unreadable: [...failures, ...listing.unreadable.map(unlistedSession)] };
}
