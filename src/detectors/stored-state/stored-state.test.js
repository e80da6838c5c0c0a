import { event, testDetector, turn } from "../../../test/support/detector.js";
import { storedState } from "./index.js";

const jobEnd = (reason, more) => event("job_end", { jobId: "j1", status: "stopped", reason, ...more });
const fork = (needsBase) => [event("session_info", { forkOf: "gone", needsBase }), turn("Go")];

testDetector(storedState, {
  healthy: {
    "a job that was stopped": turn("Go", jobEnd("stopped")),
    "a fork that holds its own copy": fork(false),
  },
  broken: {
    "two writers": [
      turn("Go", event("state_fault", { fault: "concurrent_writers" })),
      { category: "concurrent_writers" },
    ],
    "jobs whose runtime was lost": [turn("Go", jobEnd("runtime_lost"), jobEnd("runtime_lost")), { lost: 2 }],
    "a fork whose base is gone": [fork(true), { category: "resume_blocked", subject: "gone" }],
  },
});
