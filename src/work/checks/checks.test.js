import { describe, expect, test } from "vitest";
import { ask, call, event, sh, turn } from "../../../test/support/detector.js";
import { workOf } from "../../../test/support/work.js";

const checksOf = (...steps) => workOf("check", turn("Go", ...steps));
const resultsOf = (...steps) => checksOf(...steps).map(({ result }) => result);
const red = (command) => sh(command, "2 failed, 9 passed", 1);

describe("identity and scope", () => {
  test.each([
    ["npm test", "npx vitest run"],
    ["npm test", "pnpm run test -- --reporter dot 2>&1 | tail -20"],
    ["python -m pytest tests/ -q", "uv run pytest -n auto"],
    ["python3 -B -m unittest", "python -m unittest discover"],
    ["cd api && go test ./...", "go test ./api/..."],
    ["cd web && npm test", "npm --prefix web test"],
    ["pnpm typecheck", "npx tsc --noEmit"],
    ["make test", "make test VERBOSE=1"],
    ["pytest", "pytest -p xdist --junitxml report.xml"],
    ["cargo test", "cargo nextest run --manifest-path Cargo.toml"],
    ["dotnet test", "dotnet test Shop.sln"],
    ["python -m unittest", "python3.12 -B -m unittest discover -s tests -t ."],
    ["mvn test", "./mvnw clean test"],
    ["npm test", "ssh ci 'cd app && npm test'"],
  ])("`%s` and `%s` are one check", (one, other) => {
    const [first, second] = checksOf(sh(one), sh(other));
    expect(second.id).toEqual(first.id);
  });

  test.each([
    ["npm test", "npm test -- src/cart.test.ts"],
    ["npm test", "npm run test:unit"],
    ["npm test", "cd web && npm test"],
    ["pytest", "pytest -k cart"],
    ["pytest tests/test_cart.py", "pytest tests/test_cart.py::test_sum"],
    ["cargo test", "cargo test -q cart"],
    ["npm test", "npx vitest run --silent tests/*cart*"],
    ["npm test", "npm test --workspace web"],
    ["yarn test", "yarn workspace web test"],
    ["go test ./...", "go test ."],
    ["go test ./...", "go test ./... -run TestSum"],
    ["make test", "pytest tests/test_cart.py"],
  ])("`%s` is wider than `%s`", (wide, narrow) => {
    const [failed, narrowPass, widePass] = checksOf(red(wide), sh(narrow), sh(wide));
    expect(narrowPass).toMatchObject({ clears: [], leavesFailing: "wider_run" });
    expect(widePass).toMatchObject({ clears: [failed.id.key], leavesFailing: false });
    const [narrowFailure, pass] = checksOf(red(narrow), sh(wide));
    expect(pass.clears).toEqual([narrowFailure.id.key]);
  });

  test("a run of as many tests clears a failure, whatever its options", () => {
    expect(checksOf(red("pytest"), sh("pytest -m 'not gpu'", "11 passed"))[1].clears).toHaveLength(1);
  });

  test("a failure lasts across turns, and another toolchain's tests say nothing about it", () => {
    const [failed, other, again] = workOf("check", turn("A", red("pytest")), turn("B", sh("npm test"), sh("pytest")));
    expect(other).toMatchObject({ clears: [], leavesFailing: false });
    expect(again.clears).toEqual([failed.id.key]);
  });
});

describe("a result that the exit status hides", () => {
  test.each([
    ["npm test | tail -5", "Tests  1 failed | 8 passed (9)", ["failed"]],
    ["npm test | tail -5", "ran some things\nand ended", ["unknown"]],
    ["npx tsc --noEmit | head -20", "", ["passed"]],
    ["npx tsc --noEmit | head -20", "a.ts(1,1): error TS2322: no", ["failed"]],
    ["bash -c 'npx tsc' > out.log; ls", "a.ts", ["unknown"]],
    ["npx tsc --noEmit | grep cart", "", ["unknown"]],
    ["npx tsc --noEmit >/dev/null; ls", "a.ts", ["unknown"]],
    ["go build ./... 2>&1 | head", "cart.go:3:9: undefined: sum", ["failed"]],
    ["pre-commit run -a | tail -3", "a......Passed\nb......Passed\nc......Passed", ["unknown"]],
    ["pnpm lint | tail -3", "one\ntwo\nthree", ["passed"]],
    ["pnpm lint | tail -3", "two\n ELIFECYCLE  Command failed with exit code 1.", ["failed"]],
    ['./test.sh; echo "exit: $?"', "exit: 3", ["failed"]],
    ['npm test >/dev/null && echo "tests OK"; ls', "tests OK\na.ts", ["passed"]],
    ["npm run lint && npm test | tail", "9 passed", ["passed", "passed"]],
    [
      "echo == a; cargo clippy | tail; echo == b; cargo build | tail",
      "== a\nerror: no\n== b\n  Finished dev target",
      ["failed", "passed"],
    ],
  ])("`%s` that prints %j", (command, output, expected) => {
    expect(resultsOf(sh(command, output))).toEqual(expected);
  });

  test("a check after a failure in a chain never ran", () => {
    expect(checksOf(sh("npx tsc && npm test", "a.ts(1,1): error TS2322: no", 2))).toMatchObject([{ name: "tsc" }]);
  });

  test("a missing program is no failure of the code", () => {
    const [, pass] = checksOf(sh("pytest | tail", "bash: pytest: command not found"), sh("pytest -k cart"));
    expect(pass.leavesFailing).toBe(false);
  });

  test("counts", () => {
    expect(checksOf(sh("pytest", "2 failed, 9 passed, 1 skipped in 0.3s", 1))[0].counts).toEqual({
      failed: 2,
      passed: 9,
      skipped: 1,
    });
  });
});

describe("a result that comes later", () => {
  const started = (command) => [
    { ...sh(command, "started"), outcome: "running" },
    event("job_start", { jobId: "j1", callId: "call-1", command }),
  ];
  const ended = (status) => event("job_end", { jobId: "j1", status, reason: "" });
  const polled = (output) => call("Output", { type: "wait" }, { output, ofJob: "j1" });

  test.each([
    ["a job that fails", [started("npm test"), ended("failed")], ["unknown", "failed"]],
    ["a job that completes", [started("npm test"), ended("completed")], ["unknown", "passed"]],
    ["a job that is stopped", [started("npm test"), ended("stopped")], ["unknown"]],
    [
      "a job behind a pipe",
      [started("npm test | tail"), ended("completed"), polled("1 failed")],
      ["unknown", "failed"],
    ],
    ["a job's output and its end", [started("npm test"), polled("1 failed"), ended("failed")], ["unknown", "failed"]],
    ["a log file", [sh("npm test > /tmp/t.log 2>&1 &"), sh("tail /tmp/t.log", "9 passed")], ["unknown", "passed"]],
  ])("%s", (_, steps, expected) => {
    expect(resultsOf(steps)).toEqual(expected);
  });

  test("the user's own run", () => {
    const ran = [event("user_shell", { command: "npm test" }), event("user_shell_output", { text: "1 failed" })];
    expect(checksOf(ran).at(-1)).toMatchObject({ by: "user", result: "failed", name: "npm test" });
  });

  test.each([
    "If the tests fail, fix them",
    "Write a test that fails for the bug",
    "Make the lint step fail on warnings",
  ])("%j reports no run", (prompt) => expect(workOf("check", ask(prompt))).toEqual([]));

  test("a run that the user pastes is cleared by any run of its kind", () => {
    const [pasted, pass] = workOf("check", ask("CI says:\nFAIL cart.test.js\n1 failed"), sh("npm test -- cart"));
    expect(pasted).toMatchObject({ by: "user", source: "prompt", result: "failed" });
    expect(pass.clears).toEqual([pasted.id.key]);
  });
});
