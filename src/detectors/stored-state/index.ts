import type { Detector } from "../../core/detector.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import type { InstallFaults } from "../../core/install.js";
import { type Span, spanOf, WHOLE_SESSION } from "../../core/place.js";
import { isRescued } from "../../sessions/rescued-copy.js";
import { getOrAdd, groupBy } from "../../util/collections.js";
import { shortName } from "../../work/names.js";

const STATE = incidentKind("state", {
  fault: ["concurrent_writers", "concurrent_writers, missing_base, legacy_state, run_config or own_error"],
  subject: ["job_1", "what it concerns, if the log says"],
});
const JOB = incidentKind("job", { lost: [1, "background jobs whose runtime was lost"] });
const LOST_PROVIDER = incidentKind(
  "lost_provider",
  {
    subject: ["gateway", "a provider that sessions ran on, and that the settings no longer define"],
    sessions: [2, "how many sessions last ran on it"],
    latest: ["codex:0199", "the selector of the latest of them"],
    replaced: [true, "the settings define another provider; if not, it may be given at each start"],
    remedy: ["Define it again.", "what to do"],
  },
  { inSettings: true },
);

function lostProviders({ lostProvider }: InstallFaults, members: readonly DiagnosedSession[]): Incident[] {
  const blocked = members.flatMap(({ session, facts: { profile } }) => {
    const name = profile.ledger.services.at(-1)?.provider;
    const isOwn = !session.parentId && !profile.parentId && !profile.helper;
    const flaw = name && isOwn && lostProvider?.(name, profile.workspace, profile.version);
    return flaw ? { name, session, ...flaw } : [];
  });
  return [...groupBy(blocked, ({ name }) => name)].map(([subject, own]) => {
    const { session, remedy, isReplaced } = own.reduce((a, b) => (b.session.modifiedAt > a.session.modifiedAt ? b : a));
    const fields = { subject, sessions: own.length, latest: session.ref, replaced: isReplaced, remedy };
    return LOST_PROVIDER.create(fields, WHOLE_SESSION, { identity: subject });
  });
}

interface State {
  byFault: Map<string, Incident>;
  lostJobs?: { first: Span; count: number };
}

/** What is unsound in a session's stored state: two writers, a missing base, jobs or a provider that were lost. */
export const storedState: Detector<State> = {
  name: "stored-state",
  incidents: [STATE, JOB, LOST_PROVIDER],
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
  inspect: lostProviders,
  derive(found, { session, facts, base }, surroundings) {
    const { forkOf, needsBase } = facts.profile;
    // A log that was copied out of its store has left its base behind, which is no fault.
    if (!forkOf || !needsBase || base || session.ref === session.path || surroundings.storeHas(session, forkOf))
      return found;
    if (isRescued(session, surroundings)) return found;
    return [...found, STATE.create({ fault: "missing_base", subject: forkOf }, WHOLE_SESSION, { identity: forkOf })];
  },
};
