import type { Detector } from "../../core/detector.js";
import { incidentKind } from "../../core/incident.js";
import { type Span, spanAt, spanOver } from "../../core/place.js";
import { getOrAdd } from "../../util/collections.js";
import { type Fabrication, fabricationIn } from "../../work/fabrication.js";

/** The names are those of evener's own doctor, so that its runbooks run here. */
const FABRICATIONS = incidentKind("assistant_fabrications", {
  harness_envelope: [
    1,
    "responses that hold a notification, a reminder or the user's answers, which the model made up",
  ],
  tool_markup: [1, "responses that hold the markup of a call as text"],
});

/** Responses in which the model spoke for its harness or its user, or wrote a call that never ran. */
export const assistantFabrication: Detector<Map<Fabrication, Span[]>> = {
  name: "assistant-fabrication",
  incidents: [FABRICATIONS],
  categories: { assistant_fabrication: { part: "model" } },
  fold: {
    start: () => new Map(),
    on: {
      assistant_text(byKind, words) {
        const kind = fabricationIn(words);
        const parts = kind && getOrAdd(byKind, kind, () => []);
        if (parts && parts.at(-1)?.lastEntry !== words.at.entry) parts.push(spanAt(words));
      },
    },
    finish: (byKind) =>
      [...byKind].map(([kind, parts]) =>
        FABRICATIONS.create({ harness_envelope: 0, tool_markup: 0, [kind]: parts.length }, spanOver(parts), { parts }),
      ),
  },
};
