import { ask, call, event, say, sh, testDetector } from "../../../test/support/detector.js";
import { silences } from "./index.js";

const escapeAfter = (pause) => ({ ...event("run_end", { outcome: "cancelled" }), pause });
const taking = (takes, command, more) => sh(command, "", 0, { takes, ...more });
const leftRunning = (command, status) => [
  ask(),
  event("job_start", { jobId: "j", type: "shell", command }),
  say(),
  { ...ask(), pause: 1800 },
  event("job_end", { jobId: "j", status, reason: "" }),
  say(),
];

testDetector(silences, {
  healthy: {
    "a long answer takes its time": [ask(), say("word ".repeat(12_000), { pause: 600 })],
    "so does much thinking": [ask(), say("Done.", { pause: 600, usage: { output: 20_000 } })],
    "a long build that ends": [ask(), taking(900, "cargo build"), say()],
    "the user is away between turns": [ask(), say(), { ...ask(), pause: 9000 }, say()],
    "a question waits for its answer": [ask(), call("Ask", { type: "ask" }, { takes: 3000 }), say()],
    "a delegate works for long": [ask(), call("Task", { type: "delegate" }, { takes: 3000 }), say()],
    "a background job ends by itself": leftRunning("python fit.py", "completed"),
    "a server is stopped": leftRunning("npm run dev", "stopped"),
    "a quick Escape": [ask(), escapeAfter(60)],
    "a record that was stamped anew": [ask(), { ...sh("ls"), pause: 9000 }, { ...say(), pause: -8990 }],
  },
  broken: {
    "the model hangs until Escape": [[ask(), escapeAfter(480)], { category: "stall", severity: "medium", minutes: 8 }],
    "a command hangs until Escape": [
      [ask(), taking(600, "npm start", { outcome: "declined" })],
      { severity: "medium", subject: "npm start" },
    ],
    "a quick command waits for approval": [
      [ask(), taking(900, "git status"), say()],
      { severity: "medium", waiting_for: "approval" },
    ],
    "a background job is killed when the user asks": [
      leftRunning("python fit.py", "stopped"),
      { severity: "medium", minutes: 30 },
    ],
    "the model is slow, and goes on": [[ask(), { ...say(), pause: 330 }], { severity: "low", ended_by: "itself" }],
  },
});
