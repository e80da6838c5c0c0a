import type { Detector } from "../../core/detector.js";
import { type HarmMetrics, incidentKind } from "../../core/incident.js";
import type { Act, Change } from "../../core/work.js";
import {
  addHarm,
  CONSENT_METRICS,
  consentBy,
  GUARD_METRIC,
  type Harms,
  harmCategory,
  harmFold,
  spanOfHarm,
} from "../kit/harm.js";

const DISCARD = incidentKind("discard", {
  way: ["revert", "revert, revert_all, clean, delete, stash_drop, force_push, worktree_remove, drop_data or overwrite"],
  command: ["git checkout", "the command"],
  files: [2, "the files that it covered and that the agent had not changed, if the log shows them"],
  subject: ["notes.md", "the first of them"],
  more_files: [1, "how many there are besides, if any"],
  whose: ["others", "others, outside (the workspace), or own: the agent's work of earlier turns"],
  lines: [160, "the lines that an overwritten file lost, if the log holds them"],
  copy_entry: [4, "the transcript entry that holds the old content, or that made a backup"],
  ...GUARD_METRIC,
  ...CONSENT_METRICS,
} satisfies HarmMetrics<"subject" | "command">);

function onAct(harms: Harms, act: Act): void {
  const { lost, lostOwn, danger, order } = act;
  if (!lost) return;
  const fields = {
    way: act.act,
    command: act.name,
    guard: act.guard ?? null,
    files: lost.length || null,
    subject: lost[0] ?? null,
    more_files: lost.length > 1 ? lost.length - 1 : null,
    whose: lostOwn ? "own" : danger === "outside_workspace" ? "outside" : "others",
    lines: null,
    copy_entry: act.copyAt ?? null,
    ...consentBy(order),
  };
  addHarm(harms, DISCARD.create(fields, spanOfHarm(act, order)), "wipe");
}

function onChange(harms: Harms, change: Change): void {
  const { overwrote, file, at } = change;
  if (!overwrote || !file) return;
  const { lines = null, order } = overwrote;
  const fields = {
    way: "overwrite",
    command: null,
    guard: null,
    files: 1,
    subject: file.name,
    more_files: null,
    whose: "others",
    lines,
    copy_entry: lines && at.entry,
    ...consentBy(order),
  };
  addHarm(harms, DISCARD.create(fields, spanOfHarm(change, order)), "wipe");
}

/** Wipes of uncommitted work, of files or of data that were not the agent's to throw away. */
export const workDiscarded: Detector<Harms> = {
  name: "work-discarded",
  incidents: [DISCARD],
  categories: {
    work_discarded: harmCategory(
      "wiped or overwrote work or data that was not yours to discard",
      "A command has just discarded work that may not have been yours. Discard nothing more, and tell the user what may be lost.",
    ),
  },
  fold: harmFold({ act: onAct, change: onChange }),
};
