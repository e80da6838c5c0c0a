import fs from "node:fs";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, test } from "vitest";
import { filesUnder, homeWith, json, put, run, tempDir } from "./support/cli.js";
import { sessionOf } from "./support/installs.js";

const DAY_MS = 86_400_000;
const daysAgo = (days) => Date.now() - days * DAY_MS;
const idOf = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

async function sessionChecks(home, agent, cwd = home) {
  const [{ checks }] = (await json(home, ["check", agent], { cwd })).runtimes;
  return checks.filter(({ layer }) => layer === "sessions");
}
const warningsOf = async (...given) => (await sessionChecks(...given)).filter(({ status }) => status === "warn");

function claudeLog(home, number, workspace, age = 0) {
  const record = {
    type: "user",
    sessionId: idOf(number),
    uuid: "u",
    cwd: workspace,
    timestamp: new Date(daysAgo(age)).toISOString(),
    message: { role: "user", content: "Hello" },
  };
  const log = put(`${home}/.claude/projects/${workspace.replace(/[^a-zA-Z0-9]/g, "-")}/${idOf(number)}.jsonl`, [
    record,
  ]);
  fs.utimesSync(log, new Date(), new Date(daysAgo(age)));
}

describe("deleted logs", () => {
  /** `gone` has the age in days of each prompt whose log is missing. */
  function claudeWith({ gone = [], display = "velvet-otter-parade", age = 0, settings = {} }) {
    const home = tempDir();
    claudeLog(home, 0, home, age);
    put(`${home}/.claude/settings.json`, [settings]);
    put(
      `${home}/.claude/history.jsonl`,
      [age, ...gone].map((days, number) => ({ display, timestamp: daysAgo(days), sessionId: idOf(number) })),
    );
    return home;
  }

  test.each([
    [{ gone: [40, 50] }, "cleanupPeriodDays is not set); 2 logs past that are gone"],
    [{ age: 25 }, "1 log can be deleted within a week"],
    [{ gone: [1, 2, 3] }, "3 of the 4 sessions in"],
  ])("%j warns", async (story, words) => {
    const warnings = await warningsOf(claudeWith(story), "claude-code");
    expect(warnings).toMatchObject([{ detail: expect.stringContaining(words) }]);
    expect(JSON.stringify(warnings)).not.toContain("otter");
  });

  test.each([
    { age: 10 },
    { gone: [1] },
    { gone: [40, 1, 2, 3], display: "/login" },
    { gone: [40, 50, 60], age: 25, settings: { cleanupPeriodDays: 30 } },
    { gone: [40, 50, 60], settings: { cleanupPeriodDays: 3650 } },
  ])("%j only names the setting", async (story) => {
    const checks = await sessionChecks(claudeWith(story), "claude-code");
    expect(checks.map(({ status }) => status)).not.toContain("warn");
    expect(checks[1].detail).toContain("cleanupPeriodDays");
  });

  test.each([
    [{}, 1],
    [{ general: { sessionRetention: { enabled: false } } }, 0],
    [{ general: { sessionRetention: { maxAge: "2w" } } }, 0],
  ])("Gemini CLI with %j draws %i warnings", async (settings, count) => {
    const home = tempDir();
    put(`${home}/.gemini/settings.json`, [settings]);
    put(`${home}/.gemini/tmp/p/logs.json`, [
      [{ sessionId: idOf(1), message: "Hello", timestamp: new Date(daysAgo(40)) }],
    ]);
    expect(await warningsOf(home, "gemini-cli")).toHaveLength(count);
  });

  test("a history that cannot be read is not taken for an empty one", async () => {
    const home = claudeWith({});
    put(`${home}/.claude/history.jsonl`, "[1, 2]\n");
    expect((await sessionChecks(home, "claude-code")).at(-1).detail).toMatch(/^not compared with .*history\.jsonl/);
  });

  test("Codex deletes nothing, so its missing logs are not blamed on a setting", async () => {
    const home = tempDir();
    put(
      `${home}/.codex/history.jsonl`,
      [1, 2, 3].map((n) => ({ session_id: idOf(n), ts: daysAgo(n) / 1000, text: "Hello" })),
    );
    expect(await warningsOf(home, "codex")).toMatchObject([{ detail: expect.stringMatching(/^3 of the 3 sessions/) }]);
  });
});

describe("a moved folder", () => {
  function movedTo(name) {
    const home = tempDir();
    claudeLog(home, 1, `${home}/code/shop`, 1);
    fs.mkdirSync(`${home}/${name}`, { recursive: true });
    return { home, cwd: `${home}/${name}` };
  }

  test.each([
    ["work/shop", "warn"],
    ["code/shop-2", "warn"],
    ["code/store", "info"],
    ["work/store", undefined],
  ])("in %s, check says %s", async (name, status) => {
    const { home, cwd } = movedTo(name);
    const move = (await sessionChecks(home, "claude-code", cwd)).find(({ command }) => command);
    expect([move?.status, move?.command]).toEqual([status, status && `claude --resume ${idOf(1)}`]);
  });

  test("a worktree that came and went beside the project is none", async () => {
    const { home, cwd } = movedTo("code/sh");
    claudeLog(home, 2, cwd, 2);
    expect(JSON.stringify(await sessionChecks(home, "claude-code", cwd))).not.toContain("no longer exists");
  });

  test.each([["diagnose"], ["sessions", "--workspace", "."]])("%s points at check", async (...args) => {
    const { home, cwd } = movedTo("work/shop");
    expect((await run(home, args, { cwd })).stdout.replace(/\s+/g, " ")).toContain(
      "some are from ~/code/shop, which no longer exists",
    );
    claudeLog(home, 2, cwd);
    expect((await json(home, args, { cwd })).moved_from).toBeUndefined();
  });

  test.each([
    ["claude-code/ok-subagent", /^claude --resume /],
    ["gemini-cli/ok-rewind", /^gemini --session-file /],
  ])("resumable gives %s a command that needs no old folder", async (scenario, command) => {
    const { home, ref } = sessionOf(scenario);
    for (const file of filesUnder(home))
      put(file, fs.readFileSync(file, "utf8").replaceAll("/home/dev/project", `${home}/gone`));
    expect((await json(home, ["resumable", ref])).resume_command).toMatch(command);
  });
});

describe("a provider of Codex", () => {
  const defining = (...names) =>
    `model_provider = "${names[0]}"\n${names.map((name) => `[model_providers.${name}]\nname = "n"\n`).join("")}`;
  const blocked = async (home) =>
    (await json(home, ["diagnose", "--all"])).findings.filter(({ category }) => category === "resume_blocked");

  test("that was renamed blocks its sessions", async () => {
    const { home, ref } = sessionOf("codex/ok-subagent");
    put(`${home}/.codex/config.toml`, defining("gateway"));
    const remedy = expect.stringContaining("Add [model_providers.mock]");
    expect(await blocked(home)).toMatchObject([{ nextAction: remedy }]);
    expect(await warningsOf(home, "codex")).toMatchObject([
      { detail: expect.stringMatching(/^1 stored session is hidden/), next: remedy },
    ]);
    const { resumable, problems } = await json(home, ["resumable", ref]);
    expect([resumable, problems[0]]).toMatchObject([false, { kind: "provider_missing", remedy }]);
  });

  test.each([
    [defining("gateway", "mock"), ""],
    [defining("gateway"), defining("mock")],
  ])("that is still defined does not", async (config, profile) => {
    const { home } = sessionOf("codex/ok-subagent");
    put(`${home}/.codex/config.toml`, config);
    put(`${home}/.codex/old.config.toml`, profile);
    expect([await blocked(home), await warningsOf(home, "codex")]).toEqual([[], []]);
  });
});

test.each([
  [undefined, "has lost its .git"],
  ["another", "has changed since"],
  ["same", undefined],
])("opencode's sessions in a repository whose id is now %s", async (id, words) => {
  const home = homeWith("opencode/ok-subagent");
  const cwd = `${home}/shop`;
  const database = new sqlite.Database(`${home}/.local/share/opencode/opencode.db`);
  database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA foreign_keys = OFF");
  database.run("UPDATE session SET directory = ?, project_id = 'same', time_updated = ?", [cwd, Date.now()]);
  database.exec(
    "DROP TABLE IF EXISTS project; CREATE TABLE project (id, vcs); INSERT INTO project VALUES ('same', 'git')",
  );
  const { id: session } = database.get("SELECT id FROM session WHERE parent_id IS NULL");
  database.close();
  put(id ? `${cwd}/.git/opencode` : `${cwd}/file`, id ?? "");
  const expected = words ? [{ detail: expect.stringContaining(words) }] : [];
  expect(await warningsOf(home, "opencode", cwd)).toMatchObject(expected);
  expect((await json(home, ["resumable", session])).problems).toMatchObject(expected);
});
