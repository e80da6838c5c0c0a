import { ask, event, say, testDetector, times } from "../../../test/support/detector.js";
import { delegateFailed } from "./index.js";

const child = (id, status, reason = status) => [
  ask(),
  event("job_start", { jobId: id, type: "delegate", callId: id }),
  event("child_link", { childId: id, callId: id }),
  event("job_end", { jobId: id, childId: id, status, reason }),
  say(),
];

testDetector(delegateFailed, {
  healthy: {
    "a child completes": child("a", "completed"),
    "the parent stops a child": child("a", "stopped"),
    "a call that started no child": child("a", "cancelled"),
  },
  broken: {
    "a child fails": [
      child("a", "failed"),
      { category: "delegate_failed", severity: "medium", subject: "a", cause: null },
    ],
    "a child runs out of turns": [child("a", "exhausted", "max_turns"), { cause: "max_turns" }],
    "a later child completes": [
      [child("a", "failed"), child("b", "completed")],
      { severity: "low", later_completed: true },
    ],
    "three fail": [times(3, (n) => child(`c${n}`, "failed")), Array(3).fill({ failures: 3 })],
    "only the child's own log shows it": [
      [ask(), say()],
      { subject: "child-0" },
      { children: [[ask(), event("run_end", { outcome: "failed" })]] },
    ],
  },
});
