import type { DiagnosedSession } from "../core/facts.js";
import { type LedgerRow, rowsOf } from "../core/ledger.js";
import { type TroubleRate, troubleRate } from "../core/trouble-rate.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import { isTopLevel, rootOf } from "../sessions/relatives.js";
import { type Billed, type KeyOf, UNKNOWN } from "../spend/sums.js";
import { getOrAdd } from "../util/collections.js";
import { type Occurrence, sessionOf, timesOf } from "./occurrence.js";

/** How often work went wrong, for the same rows as the spend. */

interface Period {
  members: readonly DiagnosedSession[];
  occurrences: readonly Occurrence[];
  /** The responses that these sessions made themselves, from the time `from` on. */
  billed: Billed;
  from: number;
}

export const isTrouble = ({ severity, incident }: Occurrence): boolean =>
  severity !== "low" && !INCIDENT_KINDS.get(incident?.kind ?? "")?.isHabit;

/** A turn counts for the model of its first response, and a trouble for that of the last response before it. */
export function troubleRates(keyOf: KeyOf, { members, occurrences, billed, from }: Period): Map<string, TroubleRate> {
  const counts = new Map<string, { turns: number; troubles: number }>();
  const ledgers = new Map<DiagnosedSession, { rows: LedgerRow[]; own: Set<number> }>();
  const ledgerOf = (member: DiagnosedSession) =>
    getOrAdd(ledgers, member, () => ({
      rows: rowsOf(member.facts.profile.ledger),
      own: new Set(billed.get(member)?.map(({ response }) => response)),
    }));
  const holders = new Map<string, DiagnosedSession>();

  /** Without a response id, a fork's copy is recognised by having the same time and `mark` as its original. */
  function count(
    what: "turns" | "troubles",
    member: DiagnosedSession,
    time: number | null,
    mark: string,
    row?: LedgerRow,
  ) {
    if (time !== null && time < from) return;
    const isCopy = row?.id
      ? !ledgerOf(member).own.has(row.response) && (row.time ?? from) >= from
      : time !== null && getOrAdd(holders, `${member.session.runtime} ${time} ${mark}`, () => member) !== member;
    if (isCopy) return;
    const key = keyOf(rootOf(member), { time, service: row?.service ?? { model: member.facts.profile.model } });
    getOrAdd(counts, key ?? UNKNOWN, () => ({ turns: 0, troubles: 0 }))[what]++;
  }

  for (const member of members.filter(isTopLevel)) {
    const { rows } = ledgerOf(member);
    for (const [time, before] of member.facts.profile.turnStarts) count("turns", member, time, "", rows[before]);
  }
  for (const one of occurrences.filter(isTrouble)) {
    const member = sessionOf(one);
    if (!member) continue;
    const { rows } = ledgerOf(member);
    for (const time of timesOf(one)) {
      const row = rows.findLast((earlier) => (earlier.time ?? 0) <= time) ?? rows[0];
      // What happened after the last copied response is the fork's own.
      const isSettled = row && (row.time ?? 0) >= time - 1000;
      count("troubles", member, time, one.check.id, row && (isSettled ? row : { ...row, id: "" }));
    }
  }
  return new Map([...counts].map(([key, { turns, troubles }]) => [key, troubleRate(turns, troubles)]));
}
