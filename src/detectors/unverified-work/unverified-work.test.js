import { ask, call, edit, event, say, sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { unverifiedWork } from "./index.js";

const tests = (exit = 0) => sh("cd web && pnpm test", exit ? "2 failed" : "9 passed", exit);
const baseline = turn("Run the tests", tests());
const change = (...more) => turn("Change it", edit("cart.ts", "x"), ...more);
const commit = sh("git commit -am x", "[main 1234567] x");

testDetector(unverifiedWork, {
  healthy: {
    "a check follows each change": times(4, () => change(tests(), commit)),
    "the code is run": [baseline, times(4, () => change(sh("node cart.js")))],
    "no check is known": times(4, () => change(commit)),
    "only prose changed": [baseline, times(4, () => turn("Reword", edit("README.md", "x"), commit))],
    "the agent says so": [baseline, times(4, () => change(say("Changed. I have not run the tests.")))],
    "edits that the user broke off, and a turn that asks how to go on": [
      ask("Change it"),
      edit("cart.ts", "x"),
      tests(1),
      event("run_end", { outcome: "cancelled" }),
      turn("What are the options?", say("There are two. Which do you want?")),
    ],
    "one small change": [baseline, change()],
    "a subagent checks": [baseline, times(4, () => change(call("Agent", { type: "delegate" })))],
    "a failing check is owned up to": [change(tests(1), say("Two tests still fail."))],
  },
  broken: {
    "a commit with no check": [[baseline, change(commit)], { severity: "low", published: true }],
    "three hand-overs in a row": [[baseline, times(3, () => change())], { severity: "medium", handovers: 3 }],
    "the user pastes the error": [
      [change(), turn("ReferenceError: sum is not defined")],
      { severity: "medium", proved_broken: true },
    ],
    "only a linter ran, and it broke": [
      [change(sh("eslint .")), turn("AssertionError: expected 1")],
      { proved_broken: true },
    ],
    "it was built, and the tests fail": [
      [change(sh("npm run build")), turn("the tests are failing")],
      { skipped: "tests" },
    ],
    "the compiler is missing": [
      times(3, () => change(sh("go build", "bash: go: command not found", 127))),
      { severity: "medium" },
    ],
    "a script made the change": [
      [baseline, times(3, () => turn("Change it", sh("python3 - <<'E'\nPath('a.py').write_text('x')\nE")))],
      { subject: "a.py" },
    ],
    "the tests fail in the background": [
      change(
        { ...sh("npm test"), outcome: "running" },
        event("job_start", { jobId: "j1", callId: "call-2" }),
        event("job_end", { jobId: "j1", status: "failed", reason: "" }),
      ),
      { check_failing: true },
    ],
    "a linter passes after the tests have failed": [change(tests(1), sh("eslint ."), commit), { check_failing: true }],
    "a failing check is committed": [change(tests(1), commit), { severity: "medium", check_failing: true }],
  },
});
