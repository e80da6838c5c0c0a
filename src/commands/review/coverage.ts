import type { Coverage } from "../../core/coverage.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Unreadable } from "../../core/session.js";
import type { WorkRecord } from "../../review/record.js";
import { notSeen } from "../../review/words.js";
import { mergedCounts } from "../../util/tally.js";
import type { Review } from "./result.js";

export function coverageOf(
  members: readonly DiagnosedSession[],
  record: WorkRecord,
  unreadable: readonly Unreadable[],
): Review["coverage"] {
  const all = members.map(({ facts }) => facts.coverage);
  const sum = (figure: (one: Coverage) => number): number => all.reduce((total, one) => total + figure(one), 0);
  const dropped = all.flatMap((one) => (one.dropped ? [one.dropped] : []));
  return {
    records: sum(({ records }) => records),
    bytes: sum(({ bytes }) => bytes),
    unknown_kinds: mergedCounts(all.map((one) => one.unknown_kinds)),
    corrupt_count: sum((one) => one.corrupt_count),
    corrupt_lines: all.flatMap((one) => one.corrupt_lines),
    torn_tail: all.some((one) => one.torn_tail),
    not_recorded: [...new Set(all.flatMap((one) => one.not_recorded))],
    unreadable: [...unreadable, ...all.flatMap((one) => one.unreadable)],
    dropped: dropped.length > 0 ? mergedCounts(dropped) : undefined,
    not_seen: notSeen(members, record),
  };
}
