import { inspectionOf } from "../agents/registry.js";
import { type Invocation, type Reply, reply } from "../commands/kit/command.js";
import { listBucket, rowsOf } from "../commands/sessions/listing.js";
import { listingOptionsIn } from "../commands/sessions/options.js";
import { measureLog, rowOf } from "../commands/sessions/row.js";
import { renderSessionTable } from "./session-table.js";

/** The Go tools choose and order sessions by the time at which their logs were written. */
export async function runSessions({ flags, env }: Invocation): Promise<Reply> {
  const options = listingOptionsIn(flags);
  const listing = await listBucket(env, options);
  const recent = listing.sessions
    .map((session) => ({ session, modifiedAt: measureLog(session).modifiedAt }))
    .filter(({ modifiedAt }) => modifiedAt >= listing.from || modifiedAt === 0)
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const chosen = recent.slice(0, options.limit).map(({ session }) => session);
  const { sessions, unreadable } = await rowsOf(chosen, listing, async (session) => {
    const summary = (await inspectionOf(session.runtime))?.summary(session, env);
    return summary && rowOf(session, summary);
  });
  return reply({ sessions, elided: recent.length - chosen.length, unreadable }, renderSessionTable);
}
