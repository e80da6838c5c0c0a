import { event, testDetector, turn } from "../../../test/support/detector.js";
import { watches } from "./index.js";

const watch = (counts) => [
  turn("Watch it"),
  event("watch", { watchId: "w1", runawayDrops: 0, lost: 0, lostIds: [], stillPending: 0, ...counts }),
];

testDetector(watches, {
  healthy: { "all was delivered": watch({}), "a frame is pending while the session runs": watch({ stillPending: 1 }) },
  broken: {
    "a delivery was lost": [watch({ lost: 1, lostIds: ["d1"] }), { category: "dropped_delivery" }],
    "it fed on its own deliveries": [watch({ runawayDrops: 3 }), { category: "watch_runaway" }],
    "a frame is pending after the end": [
      watch({ stillPending: 1 }),
      { category: "stuck_processing" },
      { owner: "none" },
    ],
  },
});
