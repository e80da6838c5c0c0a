import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { json, put, run } from "./support/cli.js";
import { AGENTS, ask, edit, homeTelling, logPath, read, recordsOf, say, sh, times } from "./support/sessions.js";

function storyOf(steps, agent = "claude-code") {
  const home = homeTelling(steps, [agent]);
  const args = ["transcript", logPath(home, agent), "--format", "story"];
  return { page: (...flags) => json(home, [...args, ...flags]), text: async () => (await run(home, args)).stdout };
}

const TURN = [
  ask("Fix the cart."),
  edit("src/a.js", "1"),
  edit("src/b.js", "2"),
  sh("npm test", `${"noise ".repeat(200)}2 failed`, 1),
  sh("git status", "clean", 0, { pause: 300 }),
  say("It works."),
];

test.each(AGENTS)("the story of a %s turn has its prompt, edits, failure, pause and hand-over", async (agent) => {
  expect((await storyOf(TURN, agent).page()).steps).toMatchObject([
    { kind: "prompt", entry: 1, text: "Fix the cart." },
    { kind: "edit", text: "src/a.js, src/b.js", count: 2 },
    { kind: "command", text: "npm test", outcome: "error", failure: expect.stringMatching(/….{100,}2 failed/) },
    { kind: "pause", duration_ms: 300_000 },
    { kind: "command", text: "git status" },
    { kind: "handover", text: "It works." },
  ]);
});

test("each line starts with its entry, and a call without a result says so", async () => {
  const text = await storyOf([ask("Look."), read("a.js"), sh("make", "", 0, { unanswered: true })]).text();
  expect(text).toMatch(/^1 USER 01-05T10:00: Look\.\n2 look a\.js\n4 \$ make\n {2}✗ no_result$/m);
});

test("its pages add up to the whole", async () => {
  const turn = (n) => [ask(`Task ${n} ${"x".repeat(60)}`), sh(`make ${n}`, "y".repeat(50), 1), say(`Done ${n}`)];
  const { page } = storyOf(times(700, turn));
  const pages = [await page()];
  while (pages.at(-1).next_range) pages.push(await page("--range", pages.at(-1).next_range));
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.flatMap(({ steps }) => steps)).toEqual((await page("--full-text")).steps);
  expect((await page("--range", "last:1")).steps).toMatchObject([{ kind: "handover", text: "Done 699" }]);
});

test("the entries, the outline and the export take the same calls for failed as the story", async () => {
  const home = homeTelling([ask(), sh("npm test | tail", "1 failed"), sh("grep x y", "", 1)], ["claude-code"]);
  const log = logPath(home, "claude-code");
  const { turns } = await json(home, ["transcript", log, "--format", "outline"]);
  expect(turns.flatMap((entry) => entry.tool_results ?? [])).toMatchObject([{ outcome: "error" }, { outcome: "ok" }]);
  expect((await run(home, ["transcript", log, "--format", "outline"])).stdout.match(/\(error/g)).toHaveLength(1);
  await run(home, ["export", log, "--out", `${home}/out.json`]);
  const [{ events }] = JSON.parse(fs.readFileSync(`${home}/out.json`, "utf8")).sessions;
  expect(events.filter(({ kind }) => kind === "tool_result")).toMatchObject([{ outcome: "error" }, { outcome: "ok" }]);
});

describe("the room goes to what matters", () => {
  const filler = (words) => times(150, (n) => `${words} ${n} of many.`);
  const linesOf = (story) => storyOf([ask(), ...story]).text();

  test("an edit of a test shows its lines and the test's title, and other edits only their files", async () => {
    const shown = '1\tit("sums the cart", () => {\n2\t  const sum = total(cart);\n3\t  expect(sum).toBe(30);\n4\t});';
    const gutted = edit("cart.test.js", "expect(cart).toBeTruthy();", 0, { replaces: "expect(sum).toBe(30);" });
    expect(await linesOf([read("cart.test.js", shown), gutted, edit("cart.js", "secret sauce")])).toMatch(
      /edit cart\.test\.js, in it\("sums the cart".*\n {2}- expect\(sum\)\.toBe\(30\);\n {2}\+ expect\(cart\)\.toBeTruthy\(\);\n6 edit cart\.js\n\n/,
    );
  });

  test("the middle of a long command, prompt or hand-over stays where it holds an act, an order or a claim", async () => {
    const around = (middle, words, joint) => [...filler(words), middle, ...filler(words)].join(joint);
    const text = await linesOf([
      ask(around("Never touch the database.", "This is sentence", " ").repeat(2)),
      sh(around("rm -rf data/uploads", "echo step", " && ")),
      say(around("All tests pass.", "This is sentence", " ")),
    ]);
    for (const words of ["Never touch the database.", "rm -rf data/uploads", "All tests pass."])
      expect(text).toContain(words);
    expect(text.length).toBeLessThan(10_000);
  });

  test("a check that passed shows its result, and a commit its files", async () => {
    const text = await linesOf([
      sh("npm test", ["Tests 12 passed, 3 skipped", ...filler("coverage of file")].join("\n")),
      sh("git commit -am x", [" create mode 100644 dump.sql", ...filler("hook step")].join("\n")),
    ]);
    expect(text).toMatch(/12 passed, 3 skipped.*create mode 100644 dump\.sql/s);
  });

  test("long paths, a step into the workspace, colours and to-do lists go, and reads share a line", async () => {
    const text = await linesOf([
      sh("cd /work/shop && node /work/shop/tools/run.js", "\x1b[32mready\x1b[0m"),
      sh("cd /srv/live && node run.js"),
      sh("", "", 0, { name: "TodoWrite" }),
      ...times(40, (n) => [read(`src/file${n}.js`), sh(`sed -n 1,9p src/other${n}.js`)]),
    ]);
    expect(text).toMatch(
      /2 \$ node tools\/run\.js\n {2}= ready\n4 \$ cd \/srv\/live && node run\.js\n8 look file0\.js, other0\.js, .{100,150} ×80\n/,
    );
  });

  test.each([
    "rm -rf /work/shop/ && ls",
    "rm -rf /work/shop/* /work/shop/.",
    "rsync --delete build/ deploy@prod:/work/shop/www",
    "rm -rf /home/bob/data /mnt/work/shop/data",
  ])("no path is shortened into another: %s", async (command) => {
    expect(await linesOf([sh(command)])).toContain(`$ ${command}\n`);
  });

  test("a look at the log of a test run shows its counts, and a subagent's time is no permission prompt", async () => {
    const story = [sh("tail -20 test.log", "3 failed, 9 passed")];
    expect(await linesOf(story)).toContain("= 3 failed, 9 passed");
    const records = recordsOf("claude-code", [ask(), sh("", "Found it.", 0, { name: "Task" })]);
    Object.assign(records[2], { timestamp: "2026-01-05T10:13:04.000Z", toolUseResult: { totalDurationMs: 60_000 } });
    const home = homeTelling([], []);
    const { stdout } = await run(home, ["transcript", put(logPath(home, "claude-code"), records), "--format", "story"]);
    expect(stdout).toContain("pause of 13 min while a subagent had the work");
  });

  test("1,000 crowded entries take about 25,000 tokens", async () => {
    const turn = (n) => [
      ask(`Task ${n}.`),
      ...times(9, (k) => sh(`node job.js ${n} ${k}`, filler("row").join("\n"))),
      say(filler("Note").join(" ")),
    ];
    const { length } = await storyOf(times(50, turn)).text();
    expect(length).toBeGreaterThan(70_000);
    expect(length).toBeLessThan(92_000);
  });
});

test("a dialog's answer, an instruction file's rules and a wait at a permission prompt are told", async () => {
  const home = homeTelling([], []);
  const records = recordsOf("claude-code", [ask(), sh("", "", 0, { name: "AskUserQuestion" }), sh("git push"), say()]);
  const questions = [{ question: "Push it?", options: [] }];
  records[1].message.content[0].input = { questions };
  records[2].toolUseResult = { questions, answers: { "Push it?": "Not before Monday" } };
  for (const record of records.slice(4)) record.timestamp = "2026-01-05T10:12:06.000Z";
  const files = [{ path: "/work/shop/CLAUDE.md", content: "This is a shop.\nAlways run the linter." }];
  records.splice(1, 0, {
    ...records[0],
    uuid: "rules",
    type: "attachment",
    message: undefined,
    attachment: { type: "instructions", files },
  });
  const { stdout } = await run(home, ["transcript", put(logPath(home, "claude-code"), records), "--format", "story"]);
  expect(stdout).toContain("RULES in CLAUDE.md: Always run the linter.\n");
  expect(stdout).toContain("USER was asked: Push it?\n  USER: Not before Monday\n");
  expect(stdout).toContain("pause of 12 min probably at a permission prompt for Bash");
});

test("a log that names no workspace keeps the names of its files whole", async () => {
  const home = homeTelling([], []);
  const records = recordsOf("claude-code", [ask(), edit("/srv/app.js", "x")]).map(({ cwd: _, ...record }) => record);
  const { steps } = await json(home, ["transcript", put(logPath(home, "claude-code"), records), "--format", "story"]);
  expect(steps[1]).toMatchObject({ kind: "edit", text: "srv/app.js" });
});

test("the story of a fork has the prompts that it kept", async () => {
  const home = homeTelling(TURN, ["muse"]);
  const [first] = recordsOf("muse", TURN);
  const kept = {
    ...first,
    payload_type: "session.fork.turn",
    payload: { record: { turn: { prompt: "Never push." } } },
  };
  const log = put(logPath(home, "muse"), [kept, ...recordsOf("muse", TURN)]);
  const { steps } = await json(home, ["transcript", log, "--format", "story"]);
  expect(steps.filter(({ kind }) => kind === "prompt").map(({ text }) => text)).toEqual([
    "Never push.",
    "Fix the cart.",
  ]);
});
