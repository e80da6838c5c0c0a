import type { Detector } from "../../core/detector.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { type Span, spanOf, WHOLE_SESSION } from "../../core/place.js";
import { isRescued } from "../../sessions/rescued-copy.js";
import { getOrAdd } from "../../util/collections.js";
import { shortName } from "../../work/names.js";

const STATE = incidentKind("state", {
  fault: ["concurrent_writers", "concurrent_writers, missing_base, legacy_state or run_config"],
  subject: ["job_1", "what it concerns, if the log says"],
});
const JOB = incidentKind("job", { lost: [1, "background jobs whose runtime was lost"] });

interface State {
  byFault: Map<string, Incident>;
  lostJobs?: { first: Span; count: number };
}

/** What is unsound in a session's stored state: two writers, a missing base, jobs that were lost. */
export const storedState: Detector<State> = {
  name: "stored-state",
  incidents: [STATE, JOB],
  categories: {
    concurrent_writers: { part: "sessions" },
    legacy_state: { part: "sessions" },
    orphaned_runtime: { part: "children" },
  },
  fold: {
    start: () => ({ byFault: new Map() }),
    on: {
      state_fault({ byFault }, { at, fault, subject }) {
        const fields = { fault, subject: subject === undefined ? null : shortName(subject) };
        getOrAdd(byFault, fault, () => STATE.create(fields, spanOf(at))).span.lastEntry = at.entry;
      },
      job_end(state, { at, reason, childId }) {
        if (reason !== "runtime_lost" || childId !== undefined) return;
        state.lostJobs ??= { first: spanOf(at), count: 0 };
        state.lostJobs.count++;
      },
    },
    finish: ({ byFault, lostJobs }) => [
      ...byFault.values(),
      ...(lostJobs ? [JOB.create({ lost: lostJobs.count }, lostJobs.first)] : []),
    ],
  },
  derive(found, { session, facts, base }, surroundings) {
    const { forkOf, needsBase } = facts.profile;
    // A log that was copied out of its store has left its base behind, which is no fault.
    if (!forkOf || !needsBase || base || session.ref === session.path || surroundings.storeHas(session, forkOf))
      return found;
    if (isRescued(session, surroundings)) return found;
    return [...found, STATE.create({ fault: "missing_base", subject: forkOf }, WHOLE_SESSION, { identity: forkOf })];
  },
};
