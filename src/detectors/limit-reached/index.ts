import type { Detector } from "../../core/detector.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { spanAt } from "../../core/place.js";

const LIMIT = incidentKind("limit", {
  subject: ["turns", "turns or budget"],
  value: [3, "the limit, in turns or dollars, if the log says"],
  ended_work: [true, "no run completed afterwards"],
});

/** Runs that were stopped at a limit on turns or on spend. It keeps the last of each kind. */
export const limitReached: Detector<Map<string, Incident>> = {
  name: "limit-reached",
  incidents: [LIMIT],
  categories: { limit_reached: { part: "tools" } },
  fold: {
    start: () => new Map(),
    on: {
      limit_reached(byKind, reached) {
        const { limit, value } = reached;
        byKind.set(limit, LIMIT.create({ subject: limit, value: value ?? null, ended_work: true }, spanAt(reached)));
      },
      run_end(byKind, { outcome }) {
        if (outcome !== "completed") return;
        for (const incident of byKind.values()) incident.fields = { ...incident.fields, ended_work: false };
      },
    },
    finish: (byKind) => [...byKind.values()],
  },
};
