import { event, sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { compactions } from "./index.js";

const compaction = (trigger = "auto") => event("compaction", { trigger });

testDetector(compactions, {
  healthy: {
    "work lies between": turn(
      "Go",
      times(4, () => [compaction(), sh("ls")]),
    ),
    "the user asked for them": turn(
      "Go",
      times(4, () => compaction("manual")),
    ),
    "one in each turn": times(4, () => turn("Go", compaction())),
  },
  broken: {
    "three with no work between": [
      turn(
        "Go",
        times(3, () => compaction()),
      ),
      { category: "context_overflow", in_a_row: 3 },
    ],
  },
});
