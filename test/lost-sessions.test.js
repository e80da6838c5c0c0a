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

function claudeLog(home, number, workspace, age = 0, content = "Hello") {
  const record = {
    type: "user",
    sessionId: idOf(number),
    uuid: "u",
    cwd: workspace,
    timestamp: new Date(daysAgo(age)).toISOString(),
    message: { role: "user", content },
  };
  const log = put(`${home}/.claude/projects/${workspace.replace(/[^a-zA-Z0-9]/g, "-")}/${idOf(number)}.jsonl`, [
    record,
  ]);
  fs.utimesSync(log, new Date(), new Date(daysAgo(age)));
  return log;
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
    ["code/store", undefined],
    ["code/shop-price-scraper", undefined],
    ["work/store", undefined],
  ])("in %s, check says %s", async (name, status) => {
    const { home, cwd } = movedTo(name);
    const move = (await sessionChecks(home, "claude-code", cwd)).find(({ command }) => command);
    expect([move?.status, move?.command]).toEqual([status, status && `claude --resume ${idOf(1)}`]);
  });

  test.each([
    ["store", ["src/cart.js", "README.md"], 1, ["warn", "info"]],
    ["store", ["src/cart.js"], 40, ["warn", undefined]],
    ["shop-2", ["README.md"], 1, [undefined, undefined]],
  ])("%s with %j, %i days later: %j before and after its first prompt", async (name, files, age, statuses) => {
    const home = tempDir();
    const [old, cwd] = [`${home}/code/shop`, `${home}/code/${name}`];
    claudeLog(home, 1, old, age, `Read ${old}/src/cart.js and ${old}/README.md.`);
    for (const file of files) put(`${cwd}/${file}`, "");
    const status = async () => (await sessionChecks(home, "claude-code", cwd)).find(({ command }) => command)?.status;
    expect([await status(), (await json(home, ["diagnose"], { cwd })).moved_from]).toEqual([
      statuses[0],
      statuses[0] && old,
    ]);
    claudeLog(home, 2, cwd);
    expect(await status()).toBe(statuses[1]);
  });

  test.each([
    [
      "claude-code/ok-polling",
      (cwd) => ({ type: "user", uuid: "later", cwd, message: { role: "user", content: "More" } }),
    ],
    ["codex/ok-polling", (cwd) => ({ type: "turn_context", payload: { cwd } })],
  ])("%s, resumed in the new folder, belongs to it", async (scenario, recordIn) => {
    const { home, ref } = sessionOf(scenario);
    const [agent, id] = ref.split(":");
    const cwd = `${home}/project`;
    put(`${cwd}/file`, "");
    const log = filesUnder(home).find((file) => file.endsWith(`${id}.jsonl`));
    const text = fs.readFileSync(log, "utf8").replaceAll("/home/dev/project", "/home/dev/gone/project");
    fs.rmSync(log);
    const moved = put(log.replace("-home-dev-project", "-home-dev-gone-project"), text);
    expect((await json(home, ["resumable", ref])).resume_command).toMatch(/^claude --resume |^codex resume --cd \. /);
    fs.appendFileSync(moved, `${JSON.stringify(recordIn(cwd))}\n`);
    expect(JSON.stringify(await sessionChecks(home, agent, cwd))).not.toContain("no longer exists");
    expect((await json(home, ["resumable", ref])).workspace).toBe(cwd);
    expect((await json(home, ["diagnose", "--workspace", cwd])).sessions).toHaveLength(1);
    expect((await json(home, ["sessions", "--workspace", cwd])).sessions).toHaveLength(1);
  });

  test("a worktree that came and went beside the project is none", async () => {
    const { home, cwd } = movedTo("code/shop-2");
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

  test("that may be given at each start is only a risk", async () => {
    const { home, ref } = sessionOf("codex/ok-subagent");
    put(`${home}/.codex/config.toml`, "");
    expect(await blocked(home)).toMatchObject([{ severity: "low", nextAction: expect.stringContaining("with -c") }]);
    expect(await warningsOf(home, "codex")).toEqual([]);
    const { resumable, problems } = await json(home, ["resumable", ref]);
    expect([resumable, problems[0]]).toMatchObject([true, { kind: "provider_missing", severity: "risk" }]);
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

const origin = (url) => ({ ".git/config": `[core]\n[remote "origin"]\n\turl = ${url}\n` });
/** What opencode 2 made of the remote https://example.invalid/a/b.git. */
const PROJECT = "bad5088836a082fcdd7c0e727118921c71e00d87";

test.each([
  [1, { file: "" }, "has lost its .git"],
  [1, { ".git/opencode": "another" }, "has changed since"],
  [1, { ".git/opencode": PROJECT }, undefined],
  [2, origin("https://example.invalid/a/c.git"), "has changed since"],
  [2, origin("https://example.invalid/a/b.git"), undefined],
  [2, origin("git@Example.invalid:a/b"), undefined],
  [2, { ...origin("work:a/b"), "../.gitconfig": '[url "x"]\ninsteadOf = work:' }, undefined],
])("the sessions of opencode %i in a folder with %j", async (version, files, words) => {
  const home = homeWith(version === 1 ? "opencode/ok-subagent" : "opencode/v2-ok-compaction");
  const cwd = `${home}/shop`;
  const database = new sqlite.Database(`${home}/.local/share/opencode/opencode.db`);
  database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA foreign_keys = OFF");
  const table = version === 1 ? "session" : "session_v2";
  database.run(`UPDATE ${table} SET directory = ?, project_id = ?, time_updated = ?`, [cwd, PROJECT, Date.now()]);
  database.exec(
    `DROP TABLE IF EXISTS project; CREATE TABLE project (id, vcs); INSERT INTO project VALUES ('${PROJECT}', 'git')`,
  );
  const { id: session } = database.get(`SELECT id FROM ${table} WHERE parent_id IS NULL`);
  database.close();
  for (const [name, text] of Object.entries(files)) put(`${cwd}/${name}`, text);
  const expected = words ? [{ detail: expect.stringContaining(words) }] : [];
  expect(await warningsOf(home, "opencode", cwd)).toMatchObject(expected);
  expect((await json(home, ["resumable", session])).problems).toMatchObject(expected);
});

test("an archived session of Codex must be unarchived first", async () => {
  const home = tempDir();
  const meta = { type: "session_meta", payload: { id: idOf(1), cwd: home, model_provider: "openai" } };
  put(`${home}/.codex/archived_sessions/rollout-2026-01-01T00-00-00-${idOf(1)}.jsonl`, [meta]);
  const command = `codex unarchive ${idOf(1)}`;
  expect((await sessionChecks(home, "codex")).at(-1)).toMatchObject({ status: "info", command });
  expect(await json(home, ["resumable", idOf(1)])).toMatchObject({
    resumable: false,
    problems: [{ kind: "archived", remedy: expect.stringContaining(command) }],
  });
});

test("--workspace finds the logs that a project of pi keeps in a folder of its own", async () => {
  const home = tempDir();
  const cwd = `${home}/shop`;
  put(`${cwd}/.pi/settings.json`, [{ sessionDir: "logs" }]);
  put(`${cwd}/logs/2026-01-01T00-00-00-000Z_${idOf(1)}.jsonl`, [
    { type: "session", version: 3, id: idOf(1), cwd, timestamp: new Date() },
  ]);
  const ask = (...args) => json(home, [...args, "--workspace", cwd], { cwd: home });
  expect(JSON.stringify(await ask("check", "pi"))).toContain("1 log,");
  for (const command of ["sessions", "diagnose"]) expect((await ask(command)).sessions).toHaveLength(1);
});
