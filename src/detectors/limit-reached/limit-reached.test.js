import { ask, event, say, testDetector } from "../../../test/support/detector.js";
import { limitReached } from "./index.js";

const stopped = (limit, value) => [
  ask(),
  event("limit_reached", { limit, value }),
  event("run_end", { outcome: "cancelled" }),
];

testDetector(limitReached, {
  healthy: {
    "a run that finishes": [ask(), say()],
    "a later run finishes the work": [...stopped("turns", 3), ask(), say()],
  },
  broken: {
    "the turn limit": [stopped("turns", 3), { category: "limit_reached", severity: "high", value: 3 }],
    "the budget": [stopped("budget"), { subject: "budget", value: null }],
  },
});
