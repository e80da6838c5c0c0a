import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding } from "../../core/finding.js";
import { claimRowsOf } from "../../diagnosis/quotes/claim-rows.js";
import { harmsIn } from "../../review/harms.js";
import { itemOf, lookAt } from "../../review/look-at.js";
import { checksOf, filesOf, type WorkRecord } from "../../review/record.js";
import type { Located } from "../../review/rows.js";
import { changeMark, checksByKind, filesByRole, notSeen } from "../../review/words.js";
import { withDescendants } from "../../sessions/relatives.js";
import type { MarkAt, SessionReview } from "./data.js";
import type { OpenLane } from "./lanes.js";
import type { Context } from "./line.js";
import type { Moment } from "./moments.js";

interface Family {
  root: DiagnosedSession;
  findings: readonly Finding[];
  record: WorkRecord;
  laneOf: ReadonlyMap<string, OpenLane>;
  indexOf(moment: Moment): number;
}

/** A deed is shown by its call, and a claim by its message. */
function momentOf({ timeline, deeds }: OpenLane, entry: number, callId?: string): Moment | undefined {
  const call = timeline.calls.get(callId ?? deeds.changedBy.get(entry) ?? "");
  const drawn = timeline.around.get(entry)?.filter((moment) => timeline.moments.has(moment));
  return call ?? drawn?.find(({ kind }) => kind === "answer") ?? drawn?.at(-1);
}

/** The review of a session and its descendants. Findings have cards of their own, so none is listed again. */
export function reviewOf({ root, findings, record, laneOf, indexOf }: Family, { env }: Context): SessionReview {
  const markAt = ({ ref, entry }: Located, callId?: string): MarkAt | null => {
    const lane = laneOf.get(ref);
    const moment = lane && momentOf(lane, entry, callId);
    return moment ? [lane.index, indexOf(moment)] : null;
  };
  const placeOf = ({ ref, entry }: Located): string =>
    ref === root.session.ref ? `entry ${entry}` : `entry ${entry} of ${laneOf.get(ref)?.name}`;
  const { items, omitted } = lookAt(record.candidates, harmsIn({ findings }), claimRowsOf(root, env));
  return {
    lookAt: items
      .filter(({ kind }) => kind !== "finding")
      .map((item) => {
        const { pointer, subject } = item.shownBy ?? {};
        const deeds = laneOf.get(item.ref)?.deeds;
        const diffs = deeds?.diffs.get(pointer?.callId ?? "")?.filter(({ file }) => file === subject);
        const { summary, times } = itemOf(item, false);
        return { summary, times, at: markAt(item, pointer?.callId), command: deeds?.commands.get(item.shownBy), diffs };
      }),
    lookAtOmitted: omitted,
    files: filesByRole(filesOf(record)).map(([role, files]) => [
      role,
      files
        .toSorted((a, b) => b.edits - a.edits)
        .map((file) => ({ name: file.path + changeMark(file), edits: file.edits, at: markAt(file) })),
    ]),
    checks: checksByKind(checksOf(record), placeOf),
    notSeen: notSeen(withDescendants(root), record),
  };
}
