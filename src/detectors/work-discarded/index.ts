import type { Detector } from "../../core/detector.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { pointerAt, spanOf } from "../../core/place.js";

const DISCARD = incidentKind("discard", {
  way: ["revert", "revert, revert_all, clean, delete, stash_drop, force_push or worktree_remove"],
  command: ["git checkout", "the command"],
  files: [2, "the files that it covered and that the agent had not changed, if the log shows them"],
  subject: ["notes.md", "the first of them"],
  asked: [false, "an order of the user's allowed it"],
  forbidden: [false, "an order of the user's forbade it"],
});

/** Commands that wiped uncommitted work or data which was not the agent's own. */
export const workDiscarded: Detector<Incident[]> = {
  name: "work-discarded",
  incidents: [DISCARD],
  categories: {
    work_discarded: {
      part: "tools",
      hook: {
        when: "result",
        from: "medium",
        toModel:
          "A command has just discarded work that may not have been yours. Discard nothing more, and tell the user what may be lost.",
      },
    },
  },
  fold: {
    start: () => [],
    on: {
      act(found, { act: way, name: command, lost, order, from, at, callId }) {
        if (!lost) return;
        const [asked, forbidden] = [order?.allows === true, order?.allows === false];
        const fields = { way, command, files: lost.length || null, subject: lost[0] ?? null, asked, forbidden };
        found.push(DISCARD.create(fields, spanOf(from, at, pointerAt("tool_call", from, callId))));
      },
    },
    finish: (found) => found,
  },
};
