import { ask, event, say, testDetector } from "../../../test/support/detector.js";
import { providerError } from "./index.js";

const attempt = (final) =>
  event("model_attempt", { id: "a", groupId: "g", index: 1, final, error: { class: "quota" } });
const failed = [ask(), attempt(true), event("run_end", { outcome: "failed" })];

testDetector(providerError, {
  healthy: { "one retry": [ask(), attempt(false), say()] },
  broken: {
    "the work ends on it": [failed, { severity: "high" }],
    "the work stands for hours": [[failed, { ...ask(), pause: 7200 }, say()], { severity: "medium" }],
    "the work goes on at once": [[failed, ask(), say()], { severity: "low" }],
  },
});
