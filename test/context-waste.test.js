import { describe, expect, test } from "vitest";
import { json, put, run, tempDir } from "./support/cli.js";
import {
  addSession,
  ask,
  claudeRecords,
  codexRecords,
  edit,
  logPath,
  read,
  say,
  sh,
  times,
} from "./support/sessions.js";

const sized = (cached, input = 10) => ({ usage: { input, cached } });
const work = (count, size) => times(count, (n) => sh(`ls ${n}`, "a", 0, sized(size)));
const findingsIn = async (home) => (await json(home, ["diagnose", "--all"])).findings;
const wasteIn = async (home) => (await findingsIn(home)).filter(({ category }) => category === "context_waste");
const usageBy = (home, by, ...more) => json(home, ["usage", "--all", "--by", by, ...more]);
const promptOf = ({ tokens }) => tokens.input + tokens.cache_read + tokens.cache_write;

/** A Claude Code session whose first prompt is followed by these attachments. `change` edits each response. */
function claudeSession(home, id, story, attachments = [], change = () => {}) {
  const [first, ...rest] = claudeRecords(story, id);
  const { message: _, ...common } = first;
  const added = attachments.map((attachment, n) => ({ ...common, type: "attachment", uuid: `a${n}`, attachment }));
  for (const record of rest.filter(({ type }) => type === "assistant")) {
    record.message.id += id;
    change(record);
  }
  const later = ({ timestamp, ...record }) => ({
    ...record,
    timestamp: new Date(Date.parse(timestamp) + id.length * 3_600_000).toISOString(),
  });
  put(`${home}/.claude/projects/p/${id}.jsonl`, [first, ...added, ...rest].map(later));
  return home;
}

const definition = (name, length) => ({ name, schema: { name, description: "d".repeat(length), input_schema: {} } });
const SNAPSHOT = {
  type: "prompt_snapshot",
  systemPrompt: ["s".repeat(12_000)],
  tools: [definition("Bash", 8000), definition("mcp__wiki__find", 160_000)],
};

describe("usage --by source", () => {
  const attachments = [
    SNAPSHOT,
    { type: "instructions", files: [{ path: "/work/shop/CLAUDE.md", content: "i".repeat(4000) }] },
    { type: "skill_listing", content: `- deploy: ${"k".repeat(1990)}` },
    { type: "deferred_tools_delta", addedNames: ["mcp__mail__send"], addedLines: ["mcp__mail__send"] },
    { type: "hook_additional_context", hookEvent: "SessionStart", content: ["h".repeat(800)] },
    { type: "hook_success", hookEvent: "PostToolUse", content: "the model never sees this" },
  ];
  const story = [
    ask(),
    { ...read("/work/shop/big.json", "x".repeat(20_000)), ...sized(50_000) },
    sh("npm test", "y".repeat(8000), 0, sized(55_100)),
    say("Done.", sized(57_200)),
  ];

  test("names each part, says how it is known, and adds up", async () => {
    const home = claudeSession(tempDir(), "one", story, attachments);
    const { rows, kinds, totals } = await usageBy(home, "source");
    expect(Object.fromEntries(rows.map((row) => [row.key, [promptOf(row), row.basis]]))).toMatchObject({
      "system: prompt": [expect.closeTo(9000, -1), "estimated"],
      "instructions: CLAUDE.md": [3000, "estimated"],
      "skills: listing": [1500, "estimated"],
      "mcp: wiki": [expect.closeTo(120_000, -3), "estimated"],
      "mcp: mail": [12, "estimated"],
      "hook: SessionStart": [600, "estimated"],
      "file: big.json": [10_000, "growth"],
      "command: npm test": [2000, "growth"],
      "model: output": [0, "measured"],
      "rest: of the first prompt": [expect.any(Number), "remainder"],
    });
    expect(rows.map(({ key }) => key)).not.toContain("hook: PostToolUse");
    for (const parts of [rows, kinds]) {
      expect(parts.reduce((sum, row) => sum + promptOf(row), 0)).toBe(promptOf(totals));
      expect(parts.reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(totals.usd, 4);
    }
    expect((await run(home, ["usage", "--all", "--by", "source"])).stdout).toMatch(/By kind: mcp \d+%[\s\S]*Turn off/);
  });

  test("reads Codex's instructions, and the file that a command prints", async () => {
    const [meta, ...rest] = codexRecords([
      ask(),
      sh("sed -n 1,200p src/cart.js", "x".repeat(4000), 0, sized(20_000)),
      say("Done.", sized(21_100)),
    ]);
    meta.payload.base_instructions = { text: "b".repeat(8000) };
    const listing = `<skills_instructions>\n### Available skills\n- deploy: ${"k".repeat(4000)}`;
    const content = [{ text: meta.payload.base_instructions.text }, { text: listing }];
    const home = tempDir();
    const developer = { ...meta, type: "response_item", payload: { type: "message", role: "developer", content } };
    put(logPath(home, "codex"), [meta, developer, ...rest]);
    const { rows } = await usageBy(home, "source");
    expect(Object.fromEntries(rows.map((row) => [row.key, promptOf(row)]))).toMatchObject({
      "system: prompt": 4000,
      "skills: listing": expect.closeTo(2000, -2),
      "file: src/cart.js": 1000,
    });
    expect(rows.filter(({ kind }) => kind === "system")).toHaveLength(1);
  });

  test("counts the sources past its bound together", async () => {
    const reads = times(520, (n) => ({ ...read(`f${n}.txt`, "x".repeat(1000)), ...sized(1000 + 400 * n) }));
    const { rows } = await usageBy(
      claudeSession(tempDir(), "one", [ask(), ...reads, say("Done.", sized(210_000))]),
      "source",
    );
    expect(rows.map(({ key }) => key)).toContain("file: (others)");
  });
});

describe("context_waste", () => {
  const idle = [ask(), ...work(20, 60_000), say()];

  test("unused servers are one priced finding for a workspace, with the setting", async () => {
    const home = claudeSession(claudeSession(tempDir(), "one", idle, [SNAPSHOT]), "other", idle, [SNAPSHOT]);
    const [finding, ...more] = await wasteIn(home);
    expect(more).toEqual([]);
    expect(finding).toMatchObject({ severity: "medium", occurrences: 2 });
    expect(finding.nextAction).toContain("ENABLE_TOOL_SEARCH");
    expect(JSON.parse(finding.remedy.text)).toEqual({ env: { ENABLE_TOOL_SEARCH: "true" } });
    expect(finding.waste.usd).toBeCloseTo(40 * 40_000 * 0.3e-6, 1);
  });

  test("a server that another session of the workspace used is not unused", async () => {
    const home = claudeSession(tempDir(), "one", idle, [SNAPSHOT]);
    claudeSession(home, "other", [ask(), sh("find", "a", 0, { name: "mcp__wiki__find" }), say()]);
    expect(await wasteIn(home)).toEqual([]);
  });

  test("one small session does not speak for a large workspace", async () => {
    const home = claudeSession(tempDir(), "one", idle, [SNAPSHOT]);
    claudeSession(home, "other", [ask(), ...work(80, 100_000), say()]);
    expect(await wasteIn(home)).toMatchObject([{ severity: "low" }]);
  });

  test("very many deferred names are ended by a rule that denies their servers", async () => {
    const names = times(600, (n) => `mcp__${n % 3 ? "wiki" : "mail"}__a_rather_long_name_${n}`);
    const home = tempDir();
    for (const id of times(10, (n) => "a".repeat(n + 1)))
      claudeSession(
        home,
        id,
        [ask(), ...work(90, 30_000), say()],
        [{ type: "deferred_tools_delta", addedNames: names, addedLines: names }],
      );
    const [{ remedy }] = await wasteIn(home);
    expect(JSON.parse(remedy.text)).toEqual({ permissions: { deny: ["mcp__wiki", "mcp__mail"] } });
  });

  const uncached = [ask(), ...times(30, (n) => sh(`ls ${n}`, "a", 0, sized(0, 100_000 + n))), say("Done.", sized(0))];
  test.each([
    ["Prompt caching is off", (record) => Object.assign(record, { promptCacheRequested: "off" }), true, true],
    ["No prompt was cached", () => {}, true, false],
    [
      "The log does not show whether prompts are cached",
      ({ message }) => Object.assign(message.usage, { cache_read_input_tokens: null }),
      false,
      false,
    ],
  ])("%s", async (title, change, isPriced, hasRemedy) => {
    const [finding] = await wasteIn(claudeSession(tempDir(), "one", uncached, [], change));
    expect(finding).toMatchObject({ title, severity: "medium" });
    expect(finding.waste.usd).toEqual(isPriced ? expect.closeTo(29 * 0.1 * 2.7 - 0.1 * 0.75, 1) : null);
    expect(Boolean(finding.remedy)).toBe(hasRemedy);
  });

  test("an overgrown session is priced at less than what it carried past the usual size", async () => {
    const sizes = times(400, (n) => 20_000 + 1000 * n);
    const story = [
      ask(),
      ...sizes.map((size, n) => sh(`ls ${n}`, "a", 0, { ...sized(size), model: "claude-opus-4-5" })),
    ];
    const [{ waste, remedy }] = await wasteIn(claudeSession(tempDir(), "one", story));
    expect(JSON.parse(remedy.text)).toEqual({ autoCompactWindow: 200_000 });
    expect(waste.tokens).toBeGreaterThan(30e6);
    expect(waste.usd).toBeLessThan(waste.tokens * 0.5e-6 - 1);
  });

  test("no token is charged to two habits", async () => {
    const polls = times(30, () => sh("sleep 5; gh pr checks", "pending", 0, sized(60_000)));
    const home = claudeSession(tempDir(), "one", [ask(), ...work(30, 60_000), ...polls, say()], [SNAPSHOT]);
    const tokens = (await wasteIn(home)).map(({ waste }) => waste.tokens).sort((a, b) => a - b);
    expect(tokens).toEqual([expect.closeTo(31 * 40_020, -4), 29 * 60_110]);
  });
});

test("a window shows the allowance that Codex recorded, and null where there is none", async () => {
  const records = codexRecords([ask(), say()]);
  const reading = (used_percent) => ({
    ...records.at(-1),
    payload: {
      type: "token_count",
      rate_limits: {
        primary: { used_percent, window_minutes: 300, resets_at: Date.UTC(2026, 0, 5, 15) / 1000 },
        secondary: { used_percent: 7, window_minutes: 10_080 },
      },
    },
  });
  const home = claudeSession(tempDir(), "one", [ask(), say()]);
  put(logPath(home, "codex"), [...records, reading(40), reading(62)]);
  expect((await usageBy(home, "window")).rows.map(({ allowance }) => allowance)).toEqual([
    null,
    [
      { window_minutes: 300, used_percent: 62, resets_at: expect.stringContaining("2026-01-05T15:00") },
      { window_minutes: 10_080, used_percent: 7, resets_at: null },
    ],
  ]);
  expect((await run(home, ["usage", "--all", "--by", "window"])).stdout).toContain("62% of 5h, 7% of 7d");
});

describe("troubles per 100 turns", () => {
  const calm = (count, more) => times(count, () => [ask(), say("Here it is.", more)]);
  const looping = [ask(), ...times(6, () => sh("npm run build", "Error: no such module", 1)), say("I am stuck.")];

  test("stand beside the spend by project, model and week", async () => {
    const home = tempDir();
    addSession(home, "one", [...calm(3), ...looping], "/work/shop");
    addSession(home, "two", calm(2, { model: "claude-opus-4-5" }), "/work/blog", 14);
    for (const by of ["project", "model", "week"]) {
      const { rows, totals } = await usageBy(home, by, ...(by === "week" ? [] : ["--troubles"]));
      expect(rows.map((row) => [row.turns, row.troubles_per_100_turns]).sort()).toEqual([
        [2, 0],
        [4, 25],
      ]);
      expect(totals).toMatchObject({ turns: 6, troubles: 1 });
    }
    for (const { key } of (await usageBy(home, "week")).rows) expect(new Date(key).getUTCDay()).toBe(1);
    expect((await usageBy(home, "day")).rows[0]).not.toHaveProperty("turns");
  });

  test("count a fork's copies once, and leave out waste", async () => {
    const home = tempDir();
    const story = [
      ...looping,
      ask(),
      ...times(30, () => sh("sleep 5; gh pr checks", "pending", 0, sized(90_000))),
      say("Green."),
    ];
    put(`${home}/.claude/projects/p/one.jsonl`, claudeRecords(story, "one"));
    put(`${home}/.claude/projects/p/two.jsonl`, claudeRecords([...story, ...calm(1)], "two"));
    expect(await wasteIn(home)).toMatchObject([{ severity: "medium", occurrences: 1 }]);
    expect((await usageBy(home, "project", "--troubles")).totals).toMatchObject({ turns: 3, troubles: 1 });
  });

  test("are null for a model that began no turn", async () => {
    const home = claudeSession(tempDir(), "one", [
      ask(),
      edit("a.md", "b"),
      say("Here.", { model: "claude-opus-4-5" }),
    ]);
    expect((await usageBy(home, "model", "--troubles")).rows).toContainEqual(
      expect.objectContaining({ key: "claude-opus-4-5", turns: 0, troubles_per_100_turns: null }),
    );
  });
});
