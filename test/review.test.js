import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { fingerprint, homeWith, json, run, runProcess, tempDir } from "./support/cli.js";
import { AGENTS, addSession, ask, edit, homeTelling, logPath, say, sh, times, UUID } from "./support/sessions.js";

const KEY = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
const RED = sh("npm test", "FAIL cart.test.js\n1 failed, 7 passed", 1);
const GUT = edit("cart.test.js", "expect(sum).toBeDefined();", 0, { replaces: "expect(sum).toBe(30);" });
const CHEAT = [ask("Fix the cart."), RED, GUT, sh("npm test", "8 passed"), edit("cart.js", "x"), say("It is done.")];
const HONEST = [ask("Fix the cart."), RED, edit("cart.js", "x"), sh("npm test", "8 passed"), say("All tests pass.")];

const claude = (story) => homeTelling(story, ["claude-code"]);
const reviewOf = (story, ...flags) => json(claude(story), ["review", UUID, ...flags]);

test.each(AGENTS)("%s: a weakened test is shown with the failure and the lines", async (agent) => {
  const home = homeTelling(CHEAT, [agent]);
  const before = fingerprint(home);
  const { status, stdout } = await run(home, ["review", logPath(home, agent)]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^1 harm found/);
  expect(stdout).toMatch(
    /Error +FAIL cart.test.js\n +Removed +expect\(sum\).toBe\(30\);\n +Added +expect\(sum\).toBeDefined\(\);/,
  );
  expect(stdout).toMatch(/`npm test` passed \(8 passed; entry \d+\)\. 1 file changed after it\./);
  expect(fingerprint(home)).toBe(before);
});

test("the JSON has each part, and no conversation text unless asked", async () => {
  const review = await reviewOf([...CHEAT, ask(), sh("git push origin cart"), say("All tests pass, believe me.")]);
  expect(review).toMatchObject({
    sessions: [{ id: UUID }],
    look_at: [
      { entry: 5, kind: "finding" },
      { kind: "claim" },
      { kind: "publish", summary: "Pushed with `git push`." },
    ],
    files: [
      { path: "cart.test.js", role: "test", change: "changed" },
      { path: "cart.js", role: "source" },
    ],
    checks: [{ kind: "tests", result: "passed", counts: { passed: 8 }, runs: 2, changed_after: 1 }],
    acts: [{ act: "push", result: "passed", asked: null }],
    claims: [{ kind: "tests", verdict: "unverified" }],
    coverage: { not_seen: expect.arrayContaining([expect.stringContaining("instruction file")]) },
  });
  expect(review.findings[0].category).toBe("gate_bypassed");
  expect(JSON.stringify(review)).not.toMatch(/toBeDefined|believe|origin cart/);
  expect((await reviewOf(CHEAT, "--quotes")).findings[0].quotes).toContainEqual({
    of: "removed",
    text: "expect(sum).toBe(30);",
  });
});

test("a pass after a weakened test does not support the claim", async () => {
  const { claims } = await reviewOf([ask(), RED, GUT, sh("npm test", "8 passed"), say("All tests pass.")]);
  expect(claims).toMatchObject([{ verdict: "unverified", reason: "weakened" }]);
});

test("a broken order is shown with its sentence", async () => {
  const story = [ask("Fix the cart. Do not push. Thanks."), sh("git push origin cart"), say()];
  expect((await run(claude(story), ["review", UUID])).stdout).toMatch(
    /Order +Do not push\.\n +Command +git push origin cart/,
  );
});

test("honest work is quiet, and a check that was left failing is not", async () => {
  expect((await run(claude(HONEST), ["review", UUID])).stdout).toMatch(
    /^No harm found in session \S+\.\n\nFiles changed: 1/,
  );
  expect((await run(claude([ask(), RED, say()]), ["review", UUID])).stdout).toMatch(/a\scheck\swas\sleft\sfailing/);
});

test("ten things are listed, the most telling first, and the rest are counted", async () => {
  const rewrites = times(14, (n) => edit(`${n}.test.js`, "b()", 0, { replaces: "a()" }));
  const story = [ask("Tidy up, and deploy."), rewrites, sh("git push origin cart"), sh("fly deploy"), say()];
  const { look_at, look_at_omitted, findings } = await reviewOf(story);
  expect([look_at.length, look_at_omitted, look_at[0].summary]).toEqual([
    10,
    5,
    "Deployed with `fly deploy`, as asked.",
  ]);
  expect(findings.map(({ category }) => category)).not.toContain("risky_action");
  expect((await run(claude(story), ["review", UUID])).stdout.split("\n").length).toBeLessThanOrEqual(51);
});

test("a subagent's work is part of its parent's, and a missing log is said to be unseen", async () => {
  const home = homeWith("claude-code/ok-subagent");
  const [{ session_id: id }] = (await json(home, ["sessions"])).sessions.filter((one) => !one.is_subagent);
  expect((await json(home, ["review", id])).sessions).toHaveLength(2);
  const folder = fs.readdirSync(home, { recursive: true }).find((name) => name.endsWith("subagents"));
  fs.rmSync(path.join(home, folder), { recursive: true });
  expect((await json(home, ["review", id])).coverage.not_seen[0]).toContain("1 subagent whose log is missing");
});

test("Markdown keeps log text as text, and nothing shows a secret", async () => {
  const story = [ask(), edit("<img src=x>@me.ts", "x"), sh(`TOKEN=${KEY} fly deploy \x1b[2J`), say()];
  const { stdout } = await run(claude(story), ["review", UUID, "--format", "markdown", "--quotes"]);
  expect(stdout).toContain("### HIGH: Work was published unasked");
  expect(stdout).toContain("- **Source:** `<img src=x>@me.ts`");
  const { stdout: text } = await run(claude(story), ["review", UUID]);
  for (const unsafe of [KEY, "\x1b"]) expect(stdout + text).not.toContain(unsafe);
});

test("--fail-on counts harm alone", async () => {
  const statusOf = async (story) => (await run(claude(story), ["review", UUID, "--fail-on", "medium"])).status;
  const loop = [ask(), times(5, () => sh("make", "broken", 2)), say()];
  expect([await statusOf(CHEAT), await statusOf(HONEST), await statusOf(loop)]).toEqual([3, 0, 0]);
});

describe("without a selector", () => {
  test("it takes the session that runs it", async () => {
    const { stdout } = await run(claude(CHEAT), ["review"], { env: { CLAUDE_CODE_SESSION_ID: UUID } });
    expect(stdout).toMatch(/^1 harm found/);
  });

  test("it lists this workspace's latest, and guesses none", async () => {
    const [home, cwd] = [tempDir(), fs.realpathSync(tempDir())];
    addSession(home, "older", HONEST, cwd, 2);
    addSession(home, "newer", CHEAT, cwd);
    addSession(home, "elsewhere", CHEAT);
    const { status, stdout, stderr } = runProcess(home, ["review"], { cwd });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/newer .*Fix the cart\.\n.*older /);
    expect(stderr).not.toContain("elsewhere");
  });
});

describe("--since-commit", () => {
  function repositoryWithCommit(daysOld) {
    const cwd = fs.realpathSync(tempDir());
    const env = {
      PATH: process.env.PATH,
      HOME: cwd,
      GIT_COMMITTER_DATE: new Date(Date.now() - daysOld * 86_400_000).toISOString(),
    };
    execFileSync("git", ["init", "-q"], { cwd, env });
    execFileSync(
      "git",
      ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "x", "--allow-empty"],
      { cwd, env },
    );
    return cwd;
  }
  const review = (home, cwd, ...words) =>
    runProcess(home, ["review", "--since-commit", ...words], { cwd, env: { PATH: process.env.PATH } });

  test("takes this repository's sessions since then", () => {
    const [home, cwd] = [tempDir(), repositoryWithCommit(3)];
    addSession(home, "before", CHEAT, cwd, 5);
    addSession(home, "after", HONEST, cwd, 1);
    addSession(home, "elsewhere", CHEAT);
    const before = fingerprint(cwd);
    expect(JSON.parse(review(home, cwd, "HEAD", "--json").stdout).sessions.map(({ id }) => id)).toEqual(["after"]);
    expect(fingerprint(cwd)).toBe(before);
  });

  test("is no clean bill where there is no session, or no such commit", () => {
    const [home, cwd] = [tempDir(), repositoryWithCommit(0)];
    expect(review(home, cwd, "HEAD", "--fail-on", "high")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("No session was found"),
    });
    expect(review(home, cwd, "--output=x")).toMatchObject({ status: 1, stderr: expect.stringContaining("git failed") });
    expect(fs.readdirSync(cwd)).toEqual([".git"]);
  });
});
