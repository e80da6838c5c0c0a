import { describe, expect, test } from "vitest";
import { homeWith, json, put, run, tempDir } from "./support/cli.js";
import { addSession, ask, claudeRecords, homeTelling, read, say, sh, times } from "./support/sessions.js";

const GROUPINGS = ["session", "project", "day", "model", "window", "tool"];
const MILLION = 1_000_000;
const pricesIn = (home) => `${home}/.config/agent-doctor/prices.json`;

/** A home with one response, as Claude Code records its usage. */
function homeBilled(model, usage) {
  const home = tempDir();
  const [prompt, answer] = claudeRecords([ask(), say("Done.", { model })], "one");
  answer.message.usage = { input_tokens: 0, output_tokens: 0, ...usage };
  put(`${home}/.claude/projects/p/one.jsonl`, [prompt, answer]);
  return home;
}
const costIn = async (home) => (await json(home, ["usage", "--all"])).totals.usd;

test.each(GROUPINGS)("by %s, the rows add up to the totals of diagnose", async (by) => {
  const home = homeWith("claude-code/ok-subagent-nested", "codex/ok-fork", "muse/ok-subagents", "pi/ok-fork");
  const { rows, totals } = await json(home, ["usage", "--all", "--by", by]);
  expect(totals.tokens).toEqual((await json(home, ["diagnose", "--all"])).totals.tokens);
  for (const [kind, total] of Object.entries(totals.tokens))
    expect(rows.reduce((sum, { tokens }) => sum + tokens[kind], 0)).toBe(total);
});

test("a window lasts five hours from its first request", async () => {
  const home = tempDir();
  addSession(
    home,
    "one",
    [0, 3, 3].flatMap((hours) => [ask("Go.", { pause: hours * 3600 }), say()]),
  );
  const { rows } = await json(home, ["usage", "--by", "window"]);
  expect(rows.map(({ tokens }) => tokens.output)).toEqual([100, 200]);
});

test("a result is charged for every later request that carried it", async () => {
  const home = tempDir();
  const later = { usage: { cached: 11_000 } };
  const story = [
    ask(),
    read("big.log", "x".repeat(40_000)),
    ...times(20, (n) => sh(`ls ${n}`, "a", 0, later)),
    say("Done.", later),
  ];
  addSession(home, "one", story);
  const cached = Object.fromEntries(
    (await json(home, ["usage", "--by", "tool"])).rows.map((row) => [row.key, row.tokens.cache_read]),
  );
  expect(cached.Read).toBeGreaterThan(21 * 9000);
});

describe("prices", () => {
  const written = (lifetime) => ({
    cache_creation_input_tokens: 100_000,
    cache_creation: { [`ephemeral_${lifetime}_input_tokens`]: 100_000 },
  });

  test.each([
    ["a cache write for five minutes", "claude-sonnet-4-5", written("5m"), 0.375],
    ["a cache write for an hour", "claude-sonnet-4-5", written("1h"), 0.6],
    ["a short context", "claude-sonnet-4-5", { input_tokens: 100_000 }, 0.3],
    ["a long context", "claude-sonnet-4-5", { input_tokens: 300_000 }, 1.8],
  ])("of %s", async (_, model, usage, usd) => {
    expect(await costIn(homeBilled(model, usage))).toBeCloseTo(usd, 6);
  });

  test("of an unknown model are null, until the user gives them", async () => {
    const home = homeBilled("house-model", { input_tokens: MILLION, output_tokens: MILLION, speed: "fast" });
    expect((await json(home, ["usage", "--all"])).totals.usd).toBe(null);
    expect((await run(home, ["usage", "--all"])).stdout).toMatch(/house-model[\s\S]*prices\.json/);
    put(pricesIn(home), '\ufeff{\r\n  // ours\r\n  "house-model": { "input": 1, "output": 4, "fast": 2 },\r\n}');
    expect(await costIn(home)).toBe(10);
  });

  test.each([
    ['{"m": {"input": "1", "output": 2}}', /"input" must be a number/],
    ['{"m": {"input": 1, "ouput": 2}}', /"ouput" is not one of/],
    ['{\n"m": {input: 1}}', /not valid JSON at line 2/],
  ])("in a file of %s are refused by name", async (text, cause) => {
    const home = homeBilled("m", { input_tokens: 1 });
    put(pricesIn(home), text);
    const { status, stderr } = await run(home, ["usage", "--all"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(pricesIn(home))]);
    expect(stderr).toMatch(cause);
  });
});

test("a spent quota says what used it up", async () => {
  const [finding] = (await json(homeWith("muse/quota"), ["diagnose", "--all"])).findings;
  expect(finding.description).toMatch(/In the five hours before, .* used [\d.]+k? tokens/);
});

test("the table fits 80 columns, and a row still names its session", async () => {
  const home = homeTelling([ask(), say()], ["claude-code"]);
  const lines = (await run(home, ["usage", "--all"])).stdout.split("\n");
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect((await json(home, ["usage", lines[1].split(" ")[0]])).coverage.sessions).toBe(1);
});
