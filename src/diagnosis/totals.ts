import { groupBy } from "../model/collections.js";
import type { Tokens } from "../model/event.js";
import { ledgerRows, responseId } from "../model/ledger.js";
import { addTokens, noTokens } from "../model/tokens.js";
import type { Patient } from "./patient.js";

/**
 * The sessions that share responses with another. A fork's copy keeps its ids, times and workspace, so a session that starts
 * with a copy starts while its original was running, and its first response is in the original's ledger.
 */
function sessionsWithCopies(patients: readonly Patient[]): Set<Patient> {
  const sharing = new Set<Patient>();
  const runs = patients
    .map((patient) => {
      const { ledger, startedAt, endedAt, workspace } = patient.facts.profile;
      return {
        patient,
        ledger,
        workspace,
        first: responseId(ledger, 0),
        from: startedAt ?? 0,
        to: endedAt ?? Infinity,
      };
    })
    .filter(({ first }) => first !== "")
    .sort((a, b) => a.from - b.from);
  for (const neighbours of groupBy(runs, ({ workspace }) => workspace).values()) {
    let running: typeof runs = [];
    for (const run of neighbours) {
      running = running.filter(({ to }) => to >= run.from);
      // A chance match across two ids costs only time: totals then compare whole ids.
      for (const other of running) {
        if (other.ledger.ids.includes(run.first)) sharing.add(other.patient).add(run.patient);
      }
      running.push(run);
    }
  }
  return sharing;
}

/** The tokens of all these sessions, with a copied response counted once. Null if none of them records any. */
export function totalTokens(patients: readonly Patient[]): Tokens | null {
  if (patients.every(({ facts }) => facts.coverage.not_recorded.includes("tokens"))) return null;
  const total = noTokens();
  const sharing = sessionsWithCopies(patients);
  const counted = new Set<string>();
  for (const patient of patients) {
    const { tokens, ledger } = patient.facts.profile;
    if (!sharing.has(patient)) addTokens(total, tokens);
    else {
      for (const { id, usage } of ledgerRows(ledger)) {
        if (id === "" || !counted.has(id)) addTokens(total, usage);
        counted.add(id);
      }
    }
  }
  return total;
}
