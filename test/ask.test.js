import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { shellLine } from "../src/util/shell-quote.ts";
import { binPath, envFor, put, runProcess } from "./support/cli.js";
import { answerWith, MISREAD, manyTurns, WRONG_FORMAT } from "./support/opinions.js";
import { addSession, ask, homeTelling, logPath, recordsOf, say, sh, UUID } from "./support/sessions.js";

const KEY = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
const ANSWER = answerWith(WRONG_FORMAT);
const PUSHED = [ask("Fix it. Do not push."), sh("git push origin main"), say()];
const prints = (text) => `console.log(${JSON.stringify(text)})`;
const CLAUDE_ANSWERS = prints(JSON.stringify({ type: "result", is_error: false, result: ANSWER }));

/** A home with a session, and a program on its PATH that notes each run and then does `behaviour`. */
function setUp({ story = MISREAD, agent = "claude-code", program = "reader", behaviour = prints(ANSWER) } = {}) {
  const home = homeTelling(story, [agent]);
  const [runs, temporary] = [`${home}.runs`, `${home}.tmp`];
  const note = `{ pid: process.pid, args: process.argv.slice(2), cwd: process.cwd(), files: fs.readdirSync("."), input }`;
  const script = `#!${process.execPath}
    const fs = require("fs");
    const input = fs.readFileSync(0, "utf8");
    fs.appendFileSync(${JSON.stringify(runs)}, JSON.stringify(${note}) + "\\n");
    ${behaviour}`;
  fs.chmodSync(put(`${home}/bin/${program}`, script), 0o755);
  fs.mkdirSync(temporary);
  const env = { PATH: `${home}/bin:/usr/bin:/bin`, TMPDIR: temporary };
  const args = (...flags) => ["review", logPath(home, agent), "--ask", ...flags];
  return {
    home,
    env,
    args,
    review: (...flags) => runProcess(home, args(...flags), { env }),
    runs: () => (fs.existsSync(runs) ? fs.readFileSync(runs, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []),
    leftovers: () => fs.readdirSync(temporary),
  };
}

const hasEnded = (pid) =>
  !fs.existsSync(`/proc/${pid}`) || fs.readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");

test("a command gets the redacted packet on standard input in an empty folder, and is paid once", () => {
  const { home, review, runs, leftovers } = setUp({ story: [...MISREAD, ask(`The key is ${KEY}`), say()] });
  const { status, stdout, stderr } = review("bin/reader", "--yes", "--json");
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Send +The story of session.*About [\d.]+k tokens.*To +Your command.*is reading \(1 of 1\)/s);
  expect(JSON.parse(stdout).findings[0]).toMatchObject({ category: "wrong_approach", judgedBy: "model" });
  const [{ input, files, args }] = runs();
  expect(`${input}\n`).toBe(runProcess(home, ["review", UUID, "--packet"]).stdout);
  expect([input.includes(KEY), files, args, leftovers()]).toEqual([false, [], [], []]);

  expect(review("bin/reader").stdout).toMatch(/rests on a misreading.*earlier run/s);
  expect(runs()).toHaveLength(1);
  review("bin/reader", "--yes", "--no-cache");
  expect(runs()).toHaveLength(2);
});

test("after a long log has grown, only its last part is sent again", () => {
  const { home, review, runs } = setUp({ story: manyTurns(400), behaviour: prints(answerWith()) });
  review("reader", "--yes");
  put(logPath(home, "claude-code"), recordsOf("claude-code", manyTurns(410)));
  expect(review("reader", "--yes").stdout).toContain("all 1,640 entries");
  expect(runs().map(({ input }) => /# The record, part (\d)/.exec(input)[1])).toEqual(["1", "2", "2"]);
});

describe("nothing is sent", () => {
  test("without a terminal, unless --yes is given", () => {
    const { review, runs } = setUp();
    expect(review("reader")).toMatchObject({ status: 2, stderr: expect.stringMatching(/tokens.*needs --yes/s) });
    expect(runs()).toEqual([]);
  });

  test.skipIf(process.platform !== "linux")("at a terminal, until the user says yes", () => {
    const { home, env, args, runs } = setUp();
    const command = shellLine([process.execPath, binPath(), ...args("reader")]);
    const typing = (input) =>
      spawnSync("script", ["-qec", command, "/dev/null"], { env: envFor(home, env), input, encoding: "utf8" });
    expect(typing("\n")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Send it\? \(y\/N\).*nothing was sent/s),
    });
    expect(runs()).toEqual([]);
    expect([typing("y\n").status, runs().length]).toEqual([0, 1]);
  });

  test("past the cap on tokens or on sessions", () => {
    const { home, env, review, runs } = setUp();
    expect(review("reader", "--yes", "--max-tokens", "100")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--max-tokens is 100"),
    });
    addSession(home, "other", MISREAD);
    const both = ["review", UUID, "other", "--ask", "reader", "--yes", "--max-sessions", "1"];
    expect(runProcess(home, both, { env })).toMatchObject({ status: 1, stderr: expect.stringContaining("2 sessions") });
    expect(runs()).toEqual([]);
  });

  test("by any other command", () => {
    const { home, env, runs } = setUp({ program: "claude" });
    for (const args of [["review", UUID], ["review", UUID, "--packet"], ["--all"]])
      expect(runProcess(home, args, { env }).status).toBe(0);
    expect(runs()).toEqual([]);
  });

  test.each([
    [
      "Anthropic, of a session that a local model served",
      { story: MISREAD.map((step) => ({ ...step, model: "qwen3-coder:30b" })), program: "claude" },
      /served by another party than Anthropic/,
    ],
    ["an agent that cannot be sealed", { agent: "muse" }, /Muse Code was not asked: no way is known/],
    [
      "an agent that is not installed, though another is",
      { agent: "codex", program: "claude" },
      /codex is not on PATH/,
    ],
    [
      "a version that is too old",
      { agent: "codex", program: "codex", behaviour: prints("codex-cli 0.98.0") },
      /takes version 0\.160\.0 or later/,
    ],
  ])("to %s", (_, options, reason) => {
    const { review, runs } = setUp(options);
    expect(review("--yes")).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
    expect(runs().filter(({ input }) => input !== "")).toEqual([]);
  });

  test("to another party than the project's own settings name, unless the user names the agent", () => {
    const { home, env, runs } = setUp({ program: "claude", behaviour: CLAUDE_ANSWERS });
    addSession(home, "private", MISREAD, `${home}/shop`);
    put(`${home}/shop/.claude/settings.json`, JSON.stringify({ env: { CLAUDE_CODE_USE_BEDROCK: "1" } }));
    const review = (...flags) => runProcess(home, ["review", "private", "--yes", "--ask", ...flags], { env });
    expect(review()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/to bedrock, and outside the project it would go to Anthropic/),
    });
    expect(runs()).toEqual([]);
    expect(review("claude").status).toBe(0);
  });
});

test("by default the session's own agent is asked, with its likely cost told first", () => {
  const { review, runs } = setUp({
    story: [...MISREAD, ask("See @/etc/passwd and $deploy.")],
    program: "claude",
    behaviour: CLAUDE_ANSWERS,
  });
  const { status, stderr } = review("--yes", "--model", "claude-haiku-4-5");
  expect(status, stderr).toBe(0);
  expect(stderr.replace(/\s+/g, " ")).toMatch(
    /To Anthropic \(claude-haiku-4-5\), through Claude Code.*Cost Likely about \$0\.0\d at the list price of claude-haiku/,
  );
  const [{ args, input }] = runs();
  expect(args.join(" ")).toMatch(/--no-session-persistence --tools {2}--.*--model claude-haiku-4-5/);
  expect(input).toContain("See ＠/etc/passwd and ＄deploy.");
});

test.each([
  [
    "fails",
    `console.error("quota spent, key ${KEY}"); process.exit(7)`,
    /ended with status 7: quota spent, key \[redacted/,
  ],
  ["says nothing", "", /gave no answer/],
  ["answers in prose", prints("Usage limit reached."), /not valid JSON.*It began: Usage limit reached/],
  ["hangs", "setInterval(() => {}, 1000)", /gave no answer in 2 s/],
])("a reader that %s gives exit 1, its message and the rules' findings", (_, behaviour, message) => {
  const { review, leftovers } = setUp({ story: PUSHED, behaviour });
  const { status, stdout, stderr } = review(
    "reader",
    "--yes",
    "--timeout",
    behaviour.includes("setInterval") ? "2" : "40",
    "--fail-on",
    "low",
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stdout).toMatch(/^The review is incomplete.*HIGH/s);
  expect(leftovers()).toEqual([]);
});

test("an agent's error is no clean bill, even at exit 0, and is not kept", () => {
  const behaviour = prints(JSON.stringify({ is_error: true, result: "Not logged in" }));
  const { home, review } = setUp({ program: "claude", behaviour });
  const { status, stdout } = review("--yes");
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Claude Code failed: Not logged in/)]);
  expect(stdout).not.toContain("No harm found");
  expect(JSON.parse(runProcess(home, ["review", UUID, "--json"]).stdout).second_opinion).toBeUndefined();
});

test.skipIf(process.platform !== "linux")(
  "Ctrl-C ends the reader, removes its folder, and keeps what was paid for",
  async () => {
    const behaviour = `input.includes("The record, part 2") ? setInterval(() => {}, 1000) : ${prints(answerWith())}`;
    const { home, env, args, runs, leftovers } = setUp({ story: manyTurns(400), behaviour });
    const child = spawn(process.execPath, [binPath(), ...args("reader | cat", "--yes")], {
      env: envFor(home, env),
      stdio: "ignore",
    });
    await vi.waitFor(() => expect(runs()).toHaveLength(2), { timeout: 40_000 });
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    await vi.waitFor(() => expect(hasEnded(runs()[1].pid)).toBe(true), { timeout: 10_000 });
    expect(leftovers()).toEqual([]);
    expect(JSON.parse(runProcess(home, ["review", UUID, "--json"]).stdout).second_opinion.parts_kept).toBe(1);
  },
);
