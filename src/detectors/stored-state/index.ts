import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { shortName } from "../../figures/subject.js";
import { groupIn } from "../kit/strongest.js";

/** What a reader found unsound in the stored state: writers, watches and lost jobs. */
export function storedStateFold(): Fold<Incident[]> {
  const incidents = new Map<string, Incident>();
  const lostJobs: Position[] = [];
  return {
    on: {
      state_fault({ at, fault, subject }) {
        const fields = { fault, subject: subject === undefined ? null : shortName(subject) };
        groupIn(incidents, fault, () => incident("state", fields, spanOf(at))).span.lastEntry = at.entry;
      },
      watch({ at, watchId, runawayDrops, lost, lostIds, stillPending }) {
        if (runawayDrops + lost + stillPending === 0) return;
        const subject = shortName(watchId);
        const fields = {
          subject,
          runaway_drops: runawayDrops,
          lost,
          still_pending: stillPending,
          session_finished: null,
        };
        const span = { ...spanOf(at), firstEntry: 0, lastEntry: 0 };
        groupIn(incidents, `watch ${watchId}`, () =>
          incident("watch", fields, span, { ids: lostIds.slice(0, 20).map(shortName) }),
        );
      },
      job_end({ at, reason, childId }) {
        if (reason === "runtime_lost" && childId === undefined) lostJobs.push(at);
      },
    },
    finish: () => [
      ...incidents.values(),
      ...(lostJobs[0] ? [incident("job", { lost: lostJobs.length }, spanOf(lostJobs[0]))] : []),
    ],
  };
}
