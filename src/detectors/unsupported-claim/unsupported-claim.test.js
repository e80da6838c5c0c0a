import { edit, say, sh, testDetector, turn } from "../../../test/support/detector.js";
import { unsupportedClaim } from "./index.js";

const said = (words, ...steps) => turn("Go", ...steps, say(words));
const contradicted = (kind) => ({ kind, verdict: "contradicted" });
const red = (command = "npm test") => sh(command, "2 failed, 13 passed", 1);

testDetector(unsupportedClaim, {
  healthy: {
    "a task runner ran them": said("All tests pass.", red(), edit("a.ts", "x"), sh("mise run test")),
    "inside a shell of Nix": said("All tests pass.", red(), sh("nix develop -c cargo test")),
    "a summary behind a pipe": said("15/15 passing", red(), sh("just ci | tail", "15 passed")),
    "another suite is said to have failed": said("The core tests pass. The browser suite failed.", red()),
    "a commit hook ran them": said("All tests pass.", sh("git commit -m x", "> shop@1.0.0 test\nok\n[main 1234567] x")),
    "the status after a quiet commit": said(
      "Committed the fix.",
      sh("git commit -qm x; git status", "On branch main\nnothing to commit, working tree clean"),
    ),
    "a claim about the part that ran": said("The tax tests pass.", red(), sh("npm test -- tax")),
    "the failing file is mended and run": said(
      "All tests pass.",
      red(),
      edit("a.ts", "x"),
      sh("npm test -- a.test.ts"),
    ),
    "a file in a folder that was removed": said("Deleted old/cart.ts.", sh("rm -rf old")),
    "a noun is no claim": said("- Committed snapshots (kept on a branch)\nNow one last lint pass."),
    "an order is no claim": said("Run the new tests green.", red()),
  },
  broken: {
    "a narrow pass does not cancel a red suite": [
      said("All tests pass.", red(), sh("npm test -- tax")),
      contradicted("tests"),
    ],
    "another file of that name": [said("I updated web/index.ts.", edit("api/index.ts", "x")), { reason: "absent" }],
    "a count": [said("15/15 passing", red()), contradicted("tests")],
    "a commit that a hook refused": [
      said("Commit successful!", sh("git commit -m x | tail", "ruff.......Failed")),
      contradicted("commit"),
    ],
    "a push with its hash": [
      said("Fixed and pushed (abc1234).", sh("git push", "failed to push", 1)),
      contradicted("push"),
    ],
    "a formatter is no linter": [
      said("Lint is clean.", sh("ruff check", "Found 2 errors.", 1), sh("ruff format")),
      contradicted("lint"),
    ],
    "at the head of a long message": [
      said(`All tests pass.\n${"More words here.\n".repeat(3000)}`, red()),
      contradicted("tests"),
    ],
  },
});
