import type { Detector } from "../../core/detector.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { spanOf } from "../../core/place.js";
import { shortName } from "../../work/names.js";

const WATCH = incidentKind(
  "watch",
  {
    subject: ["watch_1", "the watch's id"],
    runaway_drops: [1, "sends dropped at the limit of self-influence"],
    lost: [1, "deliveries dropped or evicted for no routine reason"],
    still_pending: [1, "frames that never settled"],
    session_finished: [true, "the session's last turn is over and no process has it open"],
  },
  { needs: "watches" },
);

/** Watches whose deliveries were dropped, or never settled. */
export const watches: Detector<Incident[]> = {
  name: "watches",
  incidents: [WATCH],
  categories: {
    dropped_delivery: { part: "children" },
    stuck_processing: { part: "children" },
    watch_runaway: { part: "children" },
  },
  fold: {
    start: () => [],
    on: {
      watch(found, { at, watchId, runawayDrops, lost, lostIds, stillPending }) {
        if (runawayDrops + lost + stillPending === 0) return;
        const subject = shortName(watchId);
        const fields = {
          subject,
          runaway_drops: runawayDrops,
          lost,
          still_pending: stillPending,
          session_finished: null,
        };
        const ids = { watchIds: [subject], deliveryIds: lostIds.map(shortName) };
        found.push(WATCH.create(fields, { ...spanOf(at), firstEntry: 0, lastEntry: 0 }, { ids }));
      },
    },
    finish: (found) => found,
  },
  derive: (found, { session, facts }, { ownerOf }) =>
    found.map((watch) => ({
      ...watch,
      fields: { ...watch.fields, session_finished: facts.lastRun?.outcome !== "open" && ownerOf(session) !== "live" },
      identity: `${session.id} ${watch.fields.subject}`,
    })),
};
