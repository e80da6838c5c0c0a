import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { homeWith, json, put, run, tempDir } from "./support/cli.js";
import { Log } from "./support/generated.js";
import {
  AGENTS,
  addSession,
  ask,
  claudeRecords,
  homeTelling,
  logPath,
  read,
  say,
  sh,
  times,
} from "./support/sessions.js";

const GROUPINGS = ["session", "project", "day", "week", "model", "window", "tool", "source"];

test.each(GROUPINGS)("by %s, the rows add up to the totals of diagnose", async (by) => {
  const home = homeWith("claude-code/ok-subagent-nested", "codex/ok-fork", "muse/ok-subagents", "pi/ok-fork");
  const { rows, totals } = await json(home, ["usage", "--all", "--by", by]);
  expect(totals.tokens).toEqual((await json(home, ["diagnose", "--all"])).totals.tokens);
  for (const [kind, total] of Object.entries(totals.tokens))
    expect(rows.reduce((sum, { tokens }) => sum + tokens[kind], 0)).toBe(total);
});

describe("troubles", () => {
  const failing = () => homeTelling([ask(), ...times(5, () => sh("make", "no rule", 2)), say()], ["claude-code"]);

  test.each(["session", "project", "day", "model"])(
    "by %s are counted only on request, and change no figure",
    async (by) => {
      const home = failing();
      const [plain, judged] = [
        await json(home, ["usage", "--by", by]),
        await json(home, ["usage", "--by", by, "--troubles"]),
      ];
      expect(plain.totals).not.toHaveProperty("troubles");
      expect(judged).toMatchObject(plain);
      expect(judged.rows).toMatchObject([{ turns: 1, troubles: 1 }]);
    },
  );

  test("are offered under a table by project, and refused by tool", async () => {
    const home = failing();
    expect((await run(home, ["usage", "--by", "project"])).stdout).toContain("--troubles");
    expect(await run(home, ["usage", "--by", "tool", "--troubles"])).toMatchObject({ status: 2, stdout: "" });
  });
});

describe("the quick count agrees with a full reading", () => {
  const line = (type, uuid, day, message, more) => ({
    type,
    uuid,
    timestamp: `2026-03-0${day}T10:00:00.000Z`,
    message,
    ...more,
  });
  const prompt = (uuid, day, more) => line("user", uuid, day, { content: "Go." }, more);
  const response = (uuid, id, day, output_tokens, content = [{ type: "text", text: "Done." }]) =>
    line("assistant", uuid, day, { id, content, usage: { input_tokens: 10, output_tokens } });
  const first = [prompt("u1", 1), response("a1", "m1", 1, 7)];
  const call = [{ type: "tool_use", id: "c", name: "Skill", input: {} }];

  test.each([
    ["old records that are written again", [...first, prompt("u2", 5), response("a2", "m2", 5, 20), ...first], 20],
    ["a last prompt without an answer", [...first, prompt("u2", 5)], 0],
    [
      "a skill's body between the lines of a response",
      [
        prompt("u1", 5),
        response("a1", "m1", 5, 1, call),
        prompt("u2", 5, { isMeta: true }),
        response("a2", "m1", 5, 500),
      ],
      500,
    ],
  ])("on %s", async (_, records, output) => {
    const home = tempDir();
    put(logPath(home, "claude-code"), records);
    const quick = await json(home, ["usage", "--all", "--since", "2026-03-03"]);
    expect([quick.coverage.sessions, quick.totals.tokens.output]).toEqual([1, output]);
    expect(await json(home, ["usage", "--all", "--since", "2026-03-03", "--troubles"])).toMatchObject(quick);
  });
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

describe("windows", () => {
  const hourly = (count) => times(count, () => [ask("Go.", { pause: 3596 }), say()]);
  const windowsIn = async (home, ...scope) => (await json(home, ["usage", "--by", "window", ...scope])).rows;
  const keysOf = (rows) => rows.map(({ key }) => key);

  test.each([14, 100])("after %i hours without a pause start where they do without --since", async (hours) => {
    const home = tempDir();
    addSession(home, "one", hourly(hours));
    const all = keysOf(await windowsIn(home, "--all"));
    for (const since of ["7h", "8h", "9h"]) {
      const keys = keysOf(await windowsIn(home, "--since", since));
      expect(keys).toEqual(all.slice(0, Math.max(2, keys.length)));
    }
  });

  test("may be opened in another workspace, whose cost is shown beside the scope's", async () => {
    const home = tempDir();
    addSession(home, "opens", [ask(), say()], "/work/other", 3 / 24);
    addSession(home, "joins", [ask(), say()], "/work/shop");
    const [whole] = await windowsIn(home, "--all");
    const part = { key: whole.key, tokens: { output: 100 }, whole_window: { tokens: { output: 200 }, usd: whole.usd } };
    expect(await windowsIn(home, "--workspace", "/work/shop")).toMatchObject([part]);
    expect(await windowsIn(home, "joins")).toMatchObject([part]);
  });
});

describe("a fork's copies count for the session that made them", () => {
  const shared = times(3, () => [ask(), say()]);
  const outputs = async (home, ...scope) =>
    Object.fromEntries((await json(home, ["usage", ...scope])).rows.map(({ key, tokens }) => [key, tokens.output]));
  const ownTurn = (id, pause) =>
    claudeRecords([...shared, ask("More.", { pause }), say()], id).map((record, index) =>
      index === 7 ? { ...record, message: { ...record.message, id: `msg_${id}` } } : record,
    );
  const copies = (change) => (records) => records.map((record, index) => (index < 6 ? change(record) : record));

  test.each([
    ["name the original", copies((record) => ({ ...record, forkedFrom: { sessionId: "original" } }))],
    ["keep the original's id", copies((record) => ({ ...record, sessionId: "original" }))],
    [
      "are older than the first queued prompt",
      (records) => [{ type: "queue-operation", operation: "enqueue", timestamp: records[6].timestamp }, ...records],
    ],
  ])("where they %s, also if it went on later or is not in scope", async (_, mark) => {
    const home = tempDir();
    put(`${home}/.claude/projects/p/fork.jsonl`, mark(ownTurn("fork", 60)));
    put(`${home}/.claude/projects/p/original.jsonl`, ownTurn("original", 600));
    expect(await outputs(home, "--all")).toEqual({ "claude-code:original": 400, "claude-code:fork": 100 });
    expect(await outputs(home, "fork")).toEqual({ "claude-code:fork": 100 });
  });

  test("where nothing marks them, the older file is the original", async () => {
    const home = tempDir();
    const original = put(`${home}/.claude/projects/p/original.jsonl`, ownTurn("original", 600));
    await setTimeout(30);
    put(`${home}/.claude/projects/p/fork.jsonl`, ownTurn("fork", 60));
    if (fs.statSync(original).birthtimeMs === 0) return;
    expect(await outputs(home, "--all")).toEqual({ "claude-code:original": 400, "claude-code:fork": 100 });
    expect(await outputs(home, "fork")).toEqual({ "claude-code:fork": 100 });
  });

  test("a log that is younger than its first records is the fork, also if the original was saved anew", async () => {
    const home = tempDir();
    const endingAt = (records, end) =>
      records.map((record) => {
        const time = Date.parse(record.timestamp) - Date.parse(ownTurn("fork", 60).at(-1).timestamp) + end;
        return { ...record, timestamp: new Date(time).toISOString() };
      });
    const end = Date.now() + 30_000;
    const fork = put(`${home}/.claude/projects/p/fork.jsonl`, endingAt(ownTurn("fork", 60), end));
    put(`${home}/.claude/projects/p/original.jsonl`, endingAt(ownTurn("original", 1), end));
    if (fs.statSync(fork).birthtimeMs === 0) return;
    expect(await outputs(home, "--all")).toEqual({ "claude-code:original": 400, "claude-code:fork": 100 });
  });
});

describe("cache counts that the log lacks are not 0% cached", () => {
  const withoutCounts = (agent) => {
    const home = homeTelling([ask(), say()], [agent]);
    const log = logPath(home, agent);
    put(log, fs.readFileSync(log, "utf8").replace(/("cache\w+_tokens"):\d+/g, "$1:null"));
    return home;
  };

  test.each(AGENTS)("in %s", async (agent) => {
    const home = withoutCounts(agent);
    const { totals } = await json(home, ["usage", "--all"]);
    expect(totals).toMatchObject({ cached_share: null, cache_unrecorded_tokens: totals.tokens.input });
    const { stdout } = await run(home, ["usage", "--all"]);
    expect(stdout).toMatch(/total +\S+ +\? +~\$0\.00[\s\S]*no cache counts/);
    expect((await json(home, ["diagnose", "--all"])).sessions[0].coverage.not_recorded).toContain("cache");
  });

  test("but a recorded zero is", async () => {
    const home = homeTelling([ask(), say("Done.", { usage: { cached: 0 } })]);
    const { totals } = await json(home, ["usage", "--all"]);
    expect([totals.cached_share, totals.cache_unrecorded_tokens]).toEqual([0, undefined]);
  });

  test("and they do not lower the share of the others", async () => {
    const home = homeTelling([ask(), say()], ["codex"], withoutCounts("claude-code"));
    expect((await json(home, ["usage", "--all"])).totals.cached_share).toBeCloseTo(1000 / 1010, 3);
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

test.each([
  [["/work/shop", "/work/shop/.claude/worktrees/tax", "/dev/.codex/worktrees/09d5/shop"], ["/work/shop"]],
  [["/work/shop/.claude/worktrees/tax/web", "/dev/.codex/worktrees/09d5/shop/web"], ["/work/shop/web"]],
  [["C:\\shop\\.claude\\worktrees\\tax", "C:\\dev\\.codex\\worktrees\\09d5\\shop"], ["C:\\shop"]],
  [
    ["/dev/.codex/worktrees/09d5/shop", "/dev/.codex/worktrees/a80e/shop", "/work/workshop"],
    ["/dev/.codex/worktrees/*/shop", "/work/workshop"],
  ],
  [
    ["/a/shop", "/b/shop", "/dev/.codex/worktrees/09d5/shop"],
    ["/a/shop", "/b/shop", "/dev/.codex/worktrees/*/shop"],
  ],
  [
    ["/work/shop", "/work/shop/.worktrees/1"],
    ["/work/shop", "/work/shop/.worktrees/1"],
  ],
])("the folders %j are the projects %j", async (folders, projects) => {
  const home = tempDir();
  for (const [index, cwd] of folders.entries()) new Log(index + 1, { cwd }).prompt("Go.").say("Done.").save(home);
  for (const more of [[], ["--troubles"]]) {
    const { rows } = await json(home, ["usage", "--all", "--by", "project", ...more]);
    expect(rows.map(({ key }) => key).sort()).toEqual(projects);
  }
});
