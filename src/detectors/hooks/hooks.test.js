import { ask, edit, event, say, testDetector, times } from "../../../test/support/detector.js";
import { hooks } from "./index.js";

const runs = (count, fields) =>
  times(count, () => [
    ask(),
    event("hook", { event: "PreToolUse", name: "guard", outcome: "failed", ...fields }),
    say(),
  ]);

testDetector(hooks, {
  healthy: {
    "quick hooks": runs(9, { outcome: "ok", durationMs: 300 }),
    "one slow run": runs(1, { outcome: "ok", durationMs: 20_000 }),
  },
  broken: {
    "a hook that only warns": [
      [
        ask(),
        times(3, (n) => [
          event("hook", { event: "PreToolUse", name: "warn", outcome: "blocked" }),
          { ...edit(`${n}.ts`, "x"), outcome: "hook_blocked" },
          edit(`${n}.ts`, "x"),
        ]),
        say(),
      ],
      { severity: "low", count: 3 },
    ],
    "several hooks refuse a few calls each": [
      ["a", "b", "c"].map((name) => runs(2, { name, outcome: "blocked" })),
      times(3, () => ({ severity: "medium", refused_calls: 6 })),
    ],
    "a Stop hook that fails on and off": [
      times(2, () => [runs(1, { event: "Stop" }), runs(1, { event: "Stop", outcome: "ok" })]),
      { count: 2, mended: false },
    ],
    "a Stop hook that was mended": [
      [runs(3, { event: "Stop" }), runs(1, { event: "Stop", outcome: "ok" })],
      { severity: "low" },
    ],
    "a guard that let calls through before it was mended": [[runs(3), runs(1, { outcome: "ok" })], { mended: true }],
    "one refusal": [runs(1, { outcome: "blocked" }), { category: "hook_blocked", severity: "low" }],
    "refusals in turn after turn": [runs(6, { outcome: "blocked" }), { severity: "medium" }],
    "a script that a shell runs": [
      runs(3, { name: 'bash "$DIR/hooks/lint.sh"' }),
      { severity: "medium", subject: "lint.sh" },
    ],
    "a program inside sh -c": [runs(3, { name: "sh -c 'test -d x || exit 0; exec tracker'" }), { subject: "tracker" }],
    "a status text is no name": [runs(3, { name: "Saving notes..." }), { subject: null }],
    "a slow hook": [runs(12, { outcome: "ok", durationMs: 30_000 }), { outcome: "slow", seconds: 360 }],
  },
});
