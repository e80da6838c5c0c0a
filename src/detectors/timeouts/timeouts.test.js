import { sh, testDetector, turn } from "../../../test/support/detector.js";
import { timeouts } from "./index.js";

const slow = sh("npm test", "", 124, { outcome: "timeout", takes: 120 });

testDetector(timeouts, {
  healthy: { "a second try ends": turn("Test", slow, sh("npm test", "9 passed")) },
  broken: {
    "it is dropped": [turn("Test", slow), { severity: "low", dropped: true }],
    "three times": [turn("Test", slow, slow, slow), { severity: "medium", count: 3 }],
  },
});
