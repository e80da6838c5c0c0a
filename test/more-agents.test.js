import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentNamed } from "../src/agents/registry.ts";
import { filesUnder, homeWith, json, put, run, truthOf } from "./support/cli.js";

const AGENTS = [
  ["gemini-cli", "gemini", "--resume", ".gemini/skills"],
  ["opencode", "opencode", "--session", ".config/opencode/skills"],
  ["pi", "pi", "--session", ".pi/agent/skills"],
];
const DATABASE = ".local/share/opencode/opencode.db";
const categoriesIn = async (home) => (await json(home, ["diagnose", "--all"])).findings.map(({ category }) => category);

describe.each(AGENTS)("%s", (name, program, flag, skills) => {
  const scenario = `${name}/killed-mid-tool`;
  const { session: id } = truthOf(scenario);

  test("a killed session is listed, told and given its resume command", async () => {
    const home = homeWith(scenario);
    expect((await json(home, ["sessions"])).sessions).toMatchObject([
      { session_id: id, workspace: "/home/dev/project" },
    ]);
    expect((await run(home, ["transcript", id.slice(0, 10)])).stdout).toContain("./deploy.sh");
    expect((await json(home, ["diagnose", id])).findings[0].nextAction).toContain(`${program} ${flag} ${id}`);
  });

  test("the skill goes where the agent looks for it", async () => {
    const home = homeWith(scenario);
    expect((await run(home, ["skill", "install"])).status).toBe(0);
    expect(fs.existsSync(path.join(home, skills, "agent-doctor/SKILL.md"))).toBe(true);
  });

  test("check names a settings file that does not parse", async () => {
    expect((await run(homeWith(`${name}/config-invalid`), ["check", name])).stdout).toMatch(
      /closing\s+brace\s+is\s+missing/,
    );
  });

  test.runIf(process.platform === "linux")("a process that names the session owns it", async () => {
    const home = homeWith(scenario);
    const script = put(path.join(home, "bin", program), "console.log(); setInterval(() => {}, 1000);");
    const child = spawn(process.execPath, [script, flag, "other-session"]);
    onTestFinished(() => child.kill());
    await once(child.stdout, "data");
    const { store } = agentNamed(name);
    const [session] = store.list({ home, cwd: home, vars: {}, platform: "linux" }).sessions;
    // The list of processes is kept for a moment, so it may be older than the child.
    await expect.poll(() => store.owner({ ...session, id: "other-session" }), { timeout: 20_000 }).toBe("live");
    expect(store.owner(session)).toBe("unknown");
  });

  test.runIf(process.platform === "linux")("lock names the process that has the session open", async () => {
    const home = homeWith(`${name}/ok-signal-and-silence`);
    const { session } = truthOf(`${name}/ok-signal-and-silence`);
    const lock = () => json(home, ["lock", session, "--watch-ms", "50"]);
    expect((await lock()).classification).toBe("no_owner");
    const script = put(path.join(home, "bin", program), "console.log(); setInterval(() => {}, 1000);");
    const child = spawn(process.execPath, [script, flag, session]);
    onTestFinished(() => child.kill());
    await once(child.stdout, "data");
    expect(await lock()).toMatchObject({ classification: "live_idle", pid_hint: { pid: child.pid } });
  });
});

test.each([
  [
    ".gemini/settings.json",
    '{ // mine\n "hooks": { "enabled": true }, "mcpServers": { "a": { "httpUrl": "u" } } }',
    [],
  ],
  [".gemini/settings.json", '{ "a": 1, }', ["config_invalid"]],
  [".config/opencode/opencode.json", '{ "a": ["x,]", 1,], /* mine */ }', []],
  [".pi/agent/settings.json", "{ // mine\n}", ["config_invalid"]],
])("%s may hold what its agent takes: %s", async (file, text, categories) => {
  const home = homeWith();
  put(path.join(home, file), text);
  expect(await categoriesIn(home)).toEqual(categories);
});

test("opencode's newest rows come from the write-ahead log, and the cache notices them", async () => {
  const home = homeWith("opencode/killed-mid-tool");
  const log = path.join(home, `${DATABASE}-wal`);
  fs.renameSync(log, `${log}.away`);
  expect(await categoriesIn(home)).toEqual([]);
  fs.renameSync(`${log}.away`, log);
  expect(await categoriesIn(home)).toEqual(["interrupted"]);
  expect(fs.readdirSync(path.dirname(log))).toEqual(["opencode.db", "opencode.db-wal"]);
});

test("a damaged database is named, and the other agents are still read", async () => {
  const home = homeWith("pi/error-loop");
  const database = put(path.join(home, DATABASE), "not a database".repeat(100));
  const { unreadable, totals } = await json(home, ["diagnose", "--all"]);
  expect([unreadable, totals.sessions]).toEqual([[{ path: database, error: "file is not a database" }], 1]);
});

test.each(["pi", "opencode"])("a fork's claim rests on the test run that %s copied", async (name) => {
  const scenario = `${name}/ok-fork`;
  const { stdout } = await run(homeWith(scenario), ["claims", truthOf(scenario).session, "--json"]);
  expect(stdout).toContain('"verdict": "supported"');
});

test("a pi project's own sessionDir is found from inside it, and from anywhere once pi knows the project", async () => {
  const home = homeWith("pi/ok-basic");
  const [store, project] = [`${home}/.pi/agent/sessions`, `${home}/shop`];
  put(`${project}/.pi/settings.json`, JSON.stringify({ sessionDir: ".pi/sessions" }));
  put(`${project}/web/index.html`, "");
  fs.renameSync(path.join(store, fs.readdirSync(store)[0]), `${project}/.pi/sessions`);
  const countFrom = async (cwd) => (await json(home, ["sessions", "--all"], { cwd })).sessions.length;
  expect([await countFrom(project), await countFrom(`${project}/web`), await countFrom(home)]).toEqual([1, 1, 0]);
  put(`${home}/.pi/agent/trust.json`, JSON.stringify({ [project]: false }));
  expect([await countFrom(project), await countFrom(home)]).toEqual([1, 1]);
});

test("two pi processes on one file are found", async () => {
  const home = homeWith("pi/ok-basic");
  const log = filesUnder(home).find((file) => file.endsWith(".jsonl"));
  const last = JSON.parse(fs.readFileSync(log, "utf8").trimEnd().split("\n").at(-1));
  fs.appendFileSync(log, `${JSON.stringify({ ...last, id: "second" })}\n`);
  expect(await categoriesIn(home)).toEqual(["concurrent_writers"]);
});

test("calls that a pi extension blocked are found", async () => {
  const home = homeWith("pi/error-loop");
  const log = filesUnder(home).find((file) => file.endsWith(".jsonl"));
  const text = fs.readFileSync(log, "utf8");
  fs.writeFileSync(log, text.replaceAll("Command exited with code 1", "Tool execution was blocked"));
  expect(await categoriesIn(home)).toContain("hook_blocked");
});
