import type { Detector } from "../../core/detector.js";
import type { ModelAttempt, Position, ProviderError } from "../../core/event.js";
import { elapsedMs, type Incident, incidentKind, type Span, spanOf } from "../../core/incident.js";
import { childFailed } from "../../sessions/relatives.js";
import { getOrAdd } from "../../util/collections.js";
import { MINUTE_MS } from "../../util/format.js";

const PROVIDER = incidentKind(
  "provider",
  {
    class: [
      "quota",
      "auth, quota, rate_limit, overloaded, network, bad_request, history, context_overflow, output_limit or other",
    ],
    status: [429, "the HTTP status, if the log has one"],
    failures: [1, "model calls that failed for good"],
    attempts: [3, "the most attempts that one call took"],
    turns_in_a_row: [1, "the most turns that failed this way with no success between"],
    ended_work: [true, "no model call succeeded afterwards"],
    got_past: [false, "only one call failed, and another succeeded within half an hour"],
    resets_at: ["15:00", "when the quota returns, if the provider said"],
  },
  { needs: "provider_errors" },
);

const SOON_MS = 30 * MINUTE_MS;

interface Trouble {
  error: ProviderError;
  first: Position;
  last: Position;
  parts: Span[];
  failures: number;
  attempts: number;
  inARow: number;
  mostInARow: number;
  wallMs: number;
  stoppedMs: number;
}

interface State {
  byClass: Map<string, Trouble>;
  /** The failed attempts of the call in progress. */
  retries?: { groupId: string; since: Position; error: ProviderError };
  lastFailed?: Trouble;
}

function record({ byClass, retries }: State, error: ProviderError, end: ModelAttempt): Trouble {
  const start = retries?.since ?? end.at;
  const trouble = getOrAdd(byClass, error.class, (): Trouble => {
    return {
      error,
      first: start,
      last: end.at,
      parts: [],
      failures: 0,
      attempts: 0,
      inARow: 0,
      mostInARow: 0,
      wallMs: 0,
      stoppedMs: 0,
    };
  });
  if (end.error || trouble.failures === 0) [trouble.error, trouble.last] = [error, end.at];
  trouble.parts.push(spanOf(start, end.at));
  trouble.attempts = Math.max(trouble.attempts, end.index);
  trouble.wallMs += elapsedMs(start, end.at);
  return trouble;
}

function onAttempt(state: State, attempt: ModelAttempt): void {
  const { error, groupId } = attempt;
  if (state.retries && state.retries.groupId !== groupId) state.retries = undefined;
  if (error && !attempt.final) {
    state.retries = { groupId, since: state.retries?.since ?? attempt.at, error };
    return;
  }
  if (!error) {
    if (state.retries) record(state, state.retries.error, attempt);
    for (const trouble of state.byClass.values()) {
      if (trouble.inARow > 0) trouble.stoppedMs = Math.max(trouble.stoppedMs, elapsedMs(trouble.last, attempt.at));
      trouble.inARow = 0;
    }
    state.lastFailed = undefined;
  } else if (error.class !== "cancelled") {
    const trouble = record(state, error, attempt);
    trouble.failures++;
    trouble.mostInARow = Math.max(trouble.mostInARow, ++trouble.inARow);
    state.lastFailed = trouble;
  }
  state.retries = undefined;
}

function incidentOf({
  error,
  first,
  last,
  parts,
  failures,
  attempts,
  inARow,
  mostInARow,
  wallMs,
  stoppedMs,
}: Trouble): Incident {
  const fields = {
    class: error.class,
    status: error.status ?? null,
    failures,
    attempts,
    turns_in_a_row: mostInARow,
    ended_work: inARow > 0,
    got_past: failures === 1 && inARow === 0 && stoppedMs < SOON_MS,
    resets_at: error.resetsAt ?? null,
  };
  return PROVIDER.create(fields, spanOf(first, last), { parts, loss: { wallMs } });
}

/** Model calls that failed or were retried, by the class of their error. */
export const provider: Detector<State> = {
  name: "provider",
  incidents: [PROVIDER],
  fold: {
    start: () => ({ byClass: new Map() }),
    on: {
      model_attempt: onAttempt,
      // An overflow that the agent answers by compacting by itself has cost nothing.
      compaction(state, { trigger }) {
        if (trigger === "auto" && state.lastFailed?.error.class === "context_overflow") state.lastFailed.failures--;
        state.lastFailed = undefined;
      },
      user_input(state) {
        state.lastFailed = undefined;
      },
    },
    finish: ({ byClass }) => [...byClass.values()].map(incidentOf),
  },
  // The failure that ended a delegate is reported once, as its parent's failed delegate.
  derive: (found, member) =>
    member.parent && childFailed(member) ? found.filter(({ fields }) => !fields.ended_work) : found,
};
