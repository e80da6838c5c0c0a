import type { Detector } from "../../core/detector.js";
import { type Incident, incidentKind, spanOf } from "../../core/incident.js";
import { quoteLastCall } from "../kit/quotes.js";

const DISCARD = incidentKind(
  "discard",
  {
    way: ["revert", "revert, revert_all, clean, delete, stash_drop, force_push or worktree_remove"],
    command: ["git checkout", "the command"],
    files: [2, "the files that it covered and that the agent had not changed, if the log shows them"],
    subject: ["notes.md", "the first of them"],
    asked: [false, "an order of the user's allowed it"],
    forbidden: [false, "an order of the user's forbade it"],
  },
  { quote: quoteLastCall },
);

/** Commands that wiped uncommitted work or data which was not the agent's own. */
export const discards: Detector<Incident[]> = {
  name: "discards",
  incidents: [DISCARD],
  fold: {
    start: () => [],
    on: {
      act(found, { act: way, name: command, lost, order, from, at }) {
        if (!lost) return;
        const [asked, forbidden] = [order?.allows === true, order?.allows === false];
        const fields = { way, command, files: lost.length || null, subject: lost[0] ?? null, asked, forbidden };
        found.push(DISCARD.create(fields, spanOf(from, at)));
      },
    },
    finish: (found) => found,
  },
};
