import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { envFor, json, put, run, tempDir } from "../support/cli.js";
import { configureOpencode } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { OPENCODE_CLI, OPENCODE_2_CLI } = process.env;
const PATIENCE = { timeout: 60_000, interval: 500 };

async function setUp(calls) {
  const home = tempDir();
  const cwd = `${home}/project`;
  put(`${cwd}/notes.md`, "");
  const provider = await startStrictProvider(calls, { answer: "Done." });
  const env = envFor(home, { PATH: process.env.PATH, PWD: cwd, ...configureOpencode(home, provider.url) });
  function start(program, ...args) {
    const done = promisify(execFile)(program, args, { cwd, env, timeout: 100_000 });
    done.child.stdin.end();
    return done;
  }
  return { home, cwd, env, start, provider };
}

test("a turn in the background service is working without its client, and is not once the service is dead", async () => {
  const command = "touch started; while [ -e started ]; do sleep 1; done";
  const { home, cwd, start } = await setUp([{ name: "shell", input: { command } }]);
  onTestFinished(() => start(OPENCODE_2_CLI, "service", "stop"));
  const client = start(OPENCODE_2_CLI, "run", "Wait.");
  await expect.poll(() => fs.existsSync(`${cwd}/started`), PATIENCE).toBe(true);
  client.child.kill("SIGKILL");
  client.catch(() => {});

  const { pid } = JSON.parse(fs.readFileSync(`${home}/.local/state/opencode/service.json`, "utf8"));
  const [{ id, state, inferred }] = (await json(home, ["status"])).sessions;
  expect([state, inferred]).toEqual(["working", expect.not.stringContaining("No process")]);
  const lock = () => json(home, ["lock", id, "--watch-ms", "0"]);
  await expect.poll(async () => (await lock()).pid_hint?.pid, PATIENCE).toBe(pid);

  process.kill(pid, "SIGKILL");
  fs.rmSync(`${cwd}/started`);
  await expect.poll(async () => (await lock()).classification, PATIENCE).toBe("no_owner");

  // The next service takes the turn up by itself, and then owns nothing.
  await start(OPENCODE_2_CLI, "service", "start");
  await expect.poll(async () => (await json(home, ["diagnose", id])).sessions[0].last_turn, PATIENCE).toBe("completed");
  await expect.poll(async () => (await json(home, ["status"])).sessions, PATIENCE).toEqual([]);
});

test("a session of version 1 is resumed by version 2 as one session, and both versions' exports are read", async () => {
  const { home, start } = await setUp([{ name: "bash", input: { command: "ls", description: "Lists" } }]);
  await start(OPENCODE_CLI, "run", "List.");
  const [{ id }] = (await json(home, ["diagnose", "--all"])).sessions;
  const first = put(`${home}/first.json`, (await start(OPENCODE_CLI, "export", id)).stdout);
  await start(OPENCODE_2_CLI, "run", "--standalone", "--session", id, "Again.");
  const second = put(
    `${home}/second.json`,
    (await start(OPENCODE_2_CLI, "session", "export", "--standalone", id)).stdout,
  );
  for (const [selector, turns] of [
    ["--all", 2],
    [first, 1],
    [second, 2],
  ])
    expect(await json(home, ["diagnose", selector])).toMatchObject({
      sessions: [{ id, turns, tool_calls: { bash: 1 }, last_turn: "completed" }],
      unreadable: [],
    });
});

test("review --ask refuses it, since no way to seal it is known", async () => {
  const { home, env, start, provider } = await setUp([]);
  await start(OPENCODE_2_CLI, "run", "--standalone", "Hello.");
  const [{ id }] = (await json(home, ["diagnose", "--all"])).sessions;
  fs.mkdirSync(`${home}/bin`);
  fs.symlinkSync(OPENCODE_2_CLI, `${home}/bin/opencode`);
  const asked = provider.requests.length;
  const { status, stderr } = await run(home, ["review", id, "--ask", "opencode", "--yes"], {
    env: { ...env, PATH: `${home}/bin:${env.PATH}` },
  });
  expect([status, stderr, provider.requests.length]).toEqual([
    1,
    expect.stringContaining("is known for version 2"),
    asked,
  ]);
});
