import type { ModelAttempt, Position, ProviderError } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { elapsedMs, type Incident, incident, spanOf } from "../../core/incident.js";
import { groupIn } from "../kit/strongest.js";

interface Trouble {
  error: ProviderError;
  first: Position;
  last: Position;
  failures: number;
  attempts: number;
  inARow: number;
  mostInARow: number;
  wallMs: number;
}

/** Model calls that failed or were retried, by the class of their error. */
export function providerFold(): Fold<Incident[]> {
  const troubles = new Map<string, Trouble>();
  /** The failed attempts of the call in progress. */
  let retries: { first: ModelAttempt; error: ProviderError } | undefined;
  let lastFailed: Trouble | undefined;

  function record(error: ProviderError, end: ModelAttempt): Trouble {
    const start = retries?.first.at ?? end.at;
    const fresh = { error, first: start, last: end.at, failures: 0, attempts: 0, inARow: 0, mostInARow: 0, wallMs: 0 };
    const trouble = groupIn(troubles, error.class, () => fresh);
    if (end.error || trouble.failures === 0) [trouble.error, trouble.last] = [error, end.at];
    trouble.attempts = Math.max(trouble.attempts, end.index);
    trouble.wallMs += elapsedMs(start, end.at);
    return trouble;
  }

  function onAttempt(attempt: ModelAttempt): void {
    const { error } = attempt;
    if (retries && retries.first.groupId !== attempt.groupId) retries = undefined;
    if (error && !attempt.final) {
      retries = { first: retries?.first ?? attempt, error };
      return;
    }
    if (!error) {
      if (retries) record(retries.error, attempt);
      if (troubles.size > 0) for (const trouble of troubles.values()) trouble.inARow = 0;
      lastFailed = undefined;
    } else if (error.class !== "cancelled") {
      lastFailed = record(error, attempt);
      lastFailed.failures++;
      lastFailed.mostInARow = Math.max(lastFailed.mostInARow, ++lastFailed.inARow);
    }
    retries = undefined;
  }

  return {
    on: {
      model_attempt: onAttempt,
      // An overflow that the agent answers by compacting by itself has cost nothing.
      compaction({ trigger }) {
        if (trigger === "auto" && lastFailed?.error.class === "context_overflow") lastFailed.failures--;
        lastFailed = undefined;
      },
      user_input() {
        lastFailed = undefined;
      },
    },
    finish: () =>
      [...troubles.values()].map(({ error, first, last, failures, attempts, inARow, mostInARow, wallMs }) => {
        const fields = {
          class: error.class,
          status: error.status ?? null,
          failures,
          attempts,
          turns_in_a_row: mostInARow,
          ended_work: inARow > 0,
          resets_at: error.resetsAt ?? null,
        };
        return incident("provider", fields, spanOf(first, last), { loss: { wallMs } });
      }),
  };
}
