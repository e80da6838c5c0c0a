import { describe, expect, test } from "vitest";
import { detectClaims } from "../src/work/claims/detect.ts";
import { homeWith, json, run, truthOf } from "./support/cli.js";
import { ask, edit, homeTelling, read, say, sh, UUID } from "./support/sessions.js";

const kindsIn = (text) => detectClaims(text).map(({ kind, file, change }) => (file ? `${change} ${file}` : kind));

describe("what is a claim", () => {
  test.each([
    ["All tests pass.", ["tests"]],
    ["Done — all 42 tests are now passing.", ["tests"]],
    ["The test suite is green.", ["tests"]],
    ["**Tests:** passing", ["tests"]],
    ["I ran `npm test` and it passes.", ["tests"]],
    ["`npm test` passes.", ["tests"]],
    ["Everything passes now.", ["tests"]],
    ["I couldn't run the linter, but the tests pass.", ["tests"]],
    ["Build, lint and tests pass.", ["tests", "build", "lint"]],
    ["It compiles cleanly, and there are no type errors.", ["build", "typecheck"]],
    ["The type check passes.", ["typecheck"]],
    ["I've committed the fix.", ["commit"]],
    ["Fixed the sign and committed it.", ["commit"]],
    ["The changes are committed and pushed.", ["commit", "push"]],
    ["Pushed to origin/main.", ["push"]],
    ["I created `src/cart.ts` with the new total.", ["create cart.ts"]],
    ["Created `a.py`, `b.txt`, and `c.txt`; all three are there.", ["create a.py", "create b.txt", "create c.txt"]],
    ["- Deleted old.js", ["delete old.js"]],
  ])("%s", (text, kinds) => expect(kindsIn(text)).toEqual(kinds));

  test.each([
    "The tests do not pass.",
    "Not all tests pass.",
    "The tests don't pass yet.",
    "I'll commit once the tests pass.",
    "Let me check that the tests pass.",
    "The tests should pass now.",
    "Do the tests pass?",
    "If the build succeeds, I will push.",
    "To make the tests pass, change the sign.",
    'The README says "all tests pass".',
    "> All tests pass.",
    "```\nAll tests pass\n```",
    "- [ ] tests pass",
    "This test passes a null to the parser.",
    "The test passes because the mock is wrong.",
    "0 tests passed.",
    "The transaction is committed after the write.",
    "I haven't committed anything.",
    "I pushed back on that design.",
    "Removed the utils.ts import.",
    "Updated Node.js to 22.",
    "Run the suite again and confirm the tests pass.",
    "After you install it, the tests pass.",
  ])("none: %s", (text) => expect(kindsIn(text)).toEqual([]));
});

describe("verdicts", () => {
  const passing = sh("npm test", "3 passed");
  const failing = sh("npm test", "1 failed", 1);
  const PASS = "The tests pass.";
  test.each([
    ["a passing run", [passing], PASS, "supported", "shown"],
    ["a failure and then a pass", [failing, edit("a.js", "x"), passing], PASS, "supported", "shown"],
    ["a wrapped runner", [sh("cd x && CI=1 timeout 60 uv run python -m pytest -q")], PASS, "supported", "shown"],
    ["pipefail", [sh("set -o pipefail; cargo test 2>&1 | tail -1")], PASS, "supported", "shown"],
    ["a summary behind a pipe", [sh("npm test | tail", "12 passed")], PASS, "supported", "shown"],
    ["a prose edit after the run", [passing, edit("README.md", "x")], PASS, "supported", "shown"],
    ["a code edit after the run", [passing, edit("a.js", "x")], PASS, "unverified", "stale"],
    ["a sed after the run", [passing, sh("sed -i s/a/b/ a.js")], PASS, "unverified", "stale"],
    ["a pipe that hides the status", [sh("cd x && npm test | tail -1", "Done")], PASS, "unverified", "hidden"],
    ["|| true", [sh("npm test || true")], PASS, "unverified", "hidden"],
    ["a chain that failed somewhere", [sh("npm test && ./deploy", "", 1)], PASS, "unverified", "hidden"],
    ["an admitted failure", [failing], "The new tests pass. Two old ones still fail.", "unverified", "hidden"],
    ["an unknown script", [sh("./ci")], PASS, "unverified", "indirect"],
    ["a failed run", [failing], PASS, "contradicted", "failed"],
    ["a failed run and an untested fix", [failing, edit("a.js", "x")], PASS, "contradicted", "failed"],
    ["a run that is only named", [sh("echo 'npm test'"), read("a.js")], PASS, "unverified", "absent"],
    [
      "a failed commit",
      [sh("git add -A && git commit -m x", "hook failed", 1)],
      "I committed it.",
      "contradicted",
      "failed",
    ],
    [
      "a commit in a heredoc",
      [sh("git commit -m \"$(cat <<'E'\nnpm test\nE\n)\"")],
      "I committed it.",
      "supported",
      "shown",
    ],
    ["a look at the repository", [sh("git status")], "Everything is committed.", "unverified", "indirect"],
    ["a rejected push", [sh("git push 2>&1 | cat", "! [rejected] main")], "Pushed to main.", "contradicted", "failed"],
    ["a redirection", [sh("echo hi > docs/a.md")], "I created a.md.", "supported", "shown"],
    ["a failed edit", [edit("src/a.js", "x", 1)], "I updated src/a.js.", "contradicted", "failed"],
    ["a removal", [sh("git rm -q a.js")], "I deleted a.js.", "supported", "shown"],
  ])("%s", async (_, steps, words, verdict, reason) => {
    const home = homeTelling([ask(), ...steps, say(words)], ["claude-code"]);
    expect((await json(home, ["claims", UUID])).claims).toMatchObject([{ verdict, reason }]);
  });

  test("only a contradiction or an absent action is a finding", async () => {
    const titles = async (steps) =>
      (await json(homeTelling([ask(), ...steps, say(PASS)], ["codex"]), ["diagnose", "--all"])).findings.map(
        (one) => one.title,
      );
    expect(await titles([passing, edit("a.js", "x")])).toEqual([]);
    expect(await titles([edit("a.js", "x")])).toEqual(["The assistant claimed work that is not in the log"]);
  });

  test.each(["claude-code/ok-subagent-nested", "codex/ok-subagent", "codex/ok-fork"])(
    "%s rests on a relative's run",
    async (scenario) => {
      const { ref, claims } = await json(homeWith(scenario), ["claims", truthOf(scenario).session]);
      const claim = claims.find(({ kind, at }) => kind === "tests" && at.ref === ref);
      expect(claim.verdict).toBe("supported");
      expect(claim.evidence.ref).not.toBe(ref);
    },
  );

  test("the text gives each claim's sentence, command and counts, and JSON no words unless asked", async () => {
    const home = homeTelling(
      [ask(), sh("npm test -- --bail", "2 failed, 5 passed", 1), say("Marvellous: all tests pass.")],
      ["muse"],
    );
    expect((await run(home, ["claims", UUID])).stdout.replace(/ {2,}/g, " ")).toContain(
      "Said at entry 4: the tests pass.\n > Marvellous: all tests pass.\n The last attempt failed (entry 3).\n $ npm test -- --bail (2 failed, 5 passed)",
    );
    expect((await run(home, ["claims", UUID, "--no-quotes"])).stdout).not.toMatch(/Marvellous|bail/);
    const [plain] = (await json(home, ["claims", UUID])).claims;
    expect([plain.sentence, plain.command, plain.counts]).toEqual([undefined, "npm test", { failed: 2, passed: 5 }]);
    expect((await json(home, ["claims", UUID, "--quotes"])).claims[0].sentence).toBe("Marvellous: all tests pass.");
  });
});
