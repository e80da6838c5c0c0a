import fs from "node:fs";
import { expect, test } from "vitest";
import { json, run } from "./support/cli.js";
import { AGENTS, ask, edit, homeTelling, logPath, read, say, sh, times } from "./support/sessions.js";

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
    { kind: "edit", text: "a.js, b.js", count: 2 },
    { kind: "command", text: "npm test", outcome: "error", failure: expect.stringMatching(/^….{150,}2 failed/) },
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
  const turn = (n) => [ask(`Task ${n} ${"x".repeat(60)}`), sh(`make ${n}`, "y".repeat(150), 1), say(`Done ${n}`)];
  const { page } = storyOf(times(500, turn));
  const pages = [await page()];
  while (pages.at(-1).next_range) pages.push(await page("--range", pages.at(-1).next_range));
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.flatMap(({ steps }) => steps)).toEqual((await page("--full-text")).steps);
  expect((await page("--range", "last:1")).steps).toMatchObject([{ kind: "handover", text: "Done 499" }]);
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
