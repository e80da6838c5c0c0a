import { sh, testDetector, turn } from "../../../test/support/detector.js";
import { policyDenied } from "./index.js";

const denied = (command) => sh(command, "Not allowed", 1, { outcome: "denied" });

testDetector(policyDenied, {
  healthy: {
    "it is approved later": turn("Push", denied("git push"), sh("git add . && git push")),
    "the user says no": turn("Push", sh("git push", "No", 1, { outcome: "declined" })),
  },
  broken: {
    "many calls are refused, and go through later": [
      ["a", "b", "c", "d"].map((name) => turn("Go", denied(`${name} 1`), denied(`${name} 2`), sh(`${name} 3`))),
      { severity: "medium", refusals: 8, programs: 4 },
    ],
    "the work ends on it": [turn("Push", denied("git push")), { severity: "medium", subject: "git push" }],
    "it is refused again and again": [
      [1, 2, 3, 4, 5].map((n) => turn("Push", denied(`git push r${n}`))).concat(turn("Leave it")),
      { severity: "medium", times: 5 },
    ],
    "what judges calls is down": [
      turn("Push", sh("git push", "The classifier is temporarily unavailable", 1, { outcome: "denied" })),
      { temporary: true },
    ],
    "the agent works round it": [turn("Wait", denied("sleep 60"), sh("gh run watch")), { severity: "low" }],
    "the user has answered": [[turn("Push", denied("git push")), turn("I did it myself")], { severity: "low" }],
  },
});
