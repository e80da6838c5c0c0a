import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { notification } from "../src/commands/status/notify.ts";
import { binPath, envFor, fingerprint, homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";
import { startOwner } from "./support/owners.js";
import { AGENTS, ask, claudeRecords, logPath, recordsOf, say, sh, times, UUID } from "./support/sessions.js";

const RUNNING = [ask(), sh("npm test", "", 0, { unanswered: true })];
const AWAITING_MODEL = [ask(), sh("ls")];
const LOOP = times(3, () => sh("make", "broken rule", 2));
const statesIn = async (home, ...args) => (await json(home, ["status", ...args])).sessions.map(({ state }) => state);

/** The story, moved so that it ends some minutes ago. */
function endingAgo(minutes, [first, ...rest]) {
  const length = rest.flat().length * 2;
  return [{ ...first, pause: (Date.now() - Date.UTC(2026, 0, 5, 10)) / 1000 - minutes * 60 - length }, ...rest];
}

const tell = (home, agent, story, minutes = 0) =>
  put(logPath(home, agent), recordsOf(agent, endingAgo(minutes, story)));

function putProcessRecord(home, fields) {
  const record = { pid: process.pid, sessionId: UUID, status: "busy", ...fields };
  put(`${home}/.claude/sessions/${record.sessionId}.json`, JSON.stringify(record));
}

async function own(home, agent) {
  if (agent === "claude-code") return putProcessRecord(home, { status: undefined });
  const { lock_path } = await json(home, ["lock", logPath(home, agent), "--watch-ms", "0"]);
  return startOwner(put(lock_path, ""));
}

describe.each(AGENTS)("%s", (agent) => {
  test("a session with an owner is shown in each state, and nothing of the agent's changes", async () => {
    const home = tempDir();
    tell(home, agent, RUNNING);
    await own(home, agent);
    const rowAfter = async (story, minutes) => {
      tell(home, agent, story, minutes);
      const before = fingerprint(home);
      const [row] = (await json(home, ["status"])).sessions;
      expect(fingerprint(home)).toBe(before);
      return row;
    };
    expect(await rowAfter(RUNNING, 20)).toMatchObject({
      runtime: agent,
      workspace: "/work/shop",
      state: "working",
      detail: "npm test",
      inferred: null,
      spend: { tokens: 1110, usd: 0.00183 },
    });
    expect((await rowAfter(AWAITING_MODEL, 3)).state).toBe("working");
    expect(await rowAfter(AWAITING_MODEL, 5)).toMatchObject({ state: "stalled", findings: [{ category: "stall" }] });
    expect(await rowAfter([ask(), LOOP])).toMatchObject({ state: "looping", findings: [{ category: "error_loop" }] });
    expect(await rowAfter([ask(), LOOP, sh("ls"), sh("pwd")])).toMatchObject({ state: "working", findings: [{}] });
    expect(await rowAfter([ask(), LOOP, say(), ask(), say()], 90)).toMatchObject({
      state: "waiting_for_user",
      findings: [],
    });
  });

  test("without proof of an owner, it goes by the log's age and says so", async () => {
    const home = tempDir();
    tell(home, agent, RUNNING, 1);
    expect((await json(home, ["status"])).sessions).toMatchObject([{ state: "working", inferred: expect.any(String) }]);
    expect((await run(home, ["status"])).stdout).toMatch(/^working\? .*\n\n\? No process/);
    tell(home, agent, RUNNING, 45);
    expect([await statesIn(home), await statesIn(home, logPath(home, agent))]).toEqual([[], ["ended"]]);
  });
});

test.runIf(process.platform === "linux").each([
  ["gemini-cli", "gemini"],
  ["opencode", "opencode"],
  ["pi", "pi"],
])("%s runs while a process names its session", async (agent, program) => {
  const home = homeWith(`${agent}/ok-basic`);
  expect((await run(home, ["status"])).stdout).toBe("No session is seen to be running.\n");
  const { session: id } = truthOf(`${agent}/ok-basic`);
  const script = put(path.join(home, "bin", program), "console.log(); setInterval(() => {}, 1000);");
  const child = spawn(process.execPath, [script, "--session", id]);
  onTestFinished(() => child.kill());
  await once(child.stdout, "data");
  expect((await json(home, ["status"])).sessions).toMatchObject([
    { id, state: "waiting_for_user", inferred: expect.stringContaining("does not record its owner") },
  ]);
});

test("a session at a permission prompt comes first, and diagnose reports it", async () => {
  const home = tempDir();
  const other = UUID.replace("5555", "6666");
  put(logPath(home, "claude-code").replace(UUID, other), claudeRecords(endingAgo(40, RUNNING), other));
  putProcessRecord(home, { sessionId: other });
  tell(home, "claude-code", RUNNING, 12);
  putProcessRecord(home, { status: "waiting", waitingFor: "permission prompt", statusUpdatedAt: Date.now() - 661_000 });
  expect((await run(home, ["status"])).stdout).toMatch(
    /^needs permission +11 min +\/work\/shop .*\n +npm test\nworking +40 min/,
  );
  expect((await json(home, ["diagnose", UUID])).findings).toMatchObject([
    { category: "stall", severity: "medium", description: expect.stringContaining("`npm test` for 11 minutes") },
  ]);
});

test("a record from another PID namespace proves neither life nor death", async () => {
  const home = tempDir();
  putProcessRecord(home, { pidDomain: "linux:0:pid:[1]" });
  tell(home, "claude-code", RUNNING, 1);
  expect((await json(home, ["status"])).sessions).toMatchObject([{ state: "working", inferred: expect.any(String) }]);
  tell(home, "claude-code", RUNNING, 180);
  expect(await statesIn(home, UUID)).toEqual(["ended"]);
});

test("Codex's prompt is inferred from the call, and its reasoning is a sign of life", async () => {
  const home = tempDir();
  const log = tell(home, "codex", AWAITING_MODEL, 10);
  const owner = await own(home, "codex");
  const add = (payload) =>
    fs.appendFileSync(log, `${JSON.stringify({ timestamp: new Date(), type: "response_item", payload })}\n`);
  add({ type: "reasoning" });
  expect(await statesIn(home)).toEqual(["working"]);
  const args = JSON.stringify({ cmd: "git push", sandbox_permissions: "require_escalated" });
  add({ type: "function_call", name: "exec_command", call_id: "last", arguments: args });
  expect((await json(home, ["status"])).sessions).toMatchObject([
    { state: "waiting_for_permission", detail: "git push", inferred: expect.stringContaining("logged no prompt") },
  ]);
  await owner.stop();
  expect([await statesIn(home), await statesIn(home, UUID)]).toEqual([[], ["ended"]]);
});

test("--line prints one short row, or nothing when all is well", async () => {
  const home = tempDir();
  const input = JSON.stringify({ session_id: UUID, transcript_path: logPath(home, "claude-code") });
  const line = (env) => run(home, ["status", "--line"], { input, env });
  expect(await line()).toEqual({ status: 0, stdout: "", stderr: "" });
  putProcessRecord(home, {});
  tell(home, "claude-code", RUNNING);
  expect((await line()).stdout).toBe("");
  tell(home, "claude-code", [ask(), LOOP]);
  expect((await line()).stdout).toBe("agent-doctor: A call keeps failing the same way\n");
  expect((await line({ COLUMNS: "21" })).stdout).toBe("agent-doctor: A call…\n");
  tell(home, "claude-code", AWAITING_MODEL, 6);
  expect((await line()).stdout).toBe("agent-doctor: Nothing from the model for 6 min\n");
  expect(await run(home, ["status", "--line"], { input: "{" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("transcript_path"),
  });
});

describe("--follow", () => {
  function start(home, program, args) {
    tell(home, "claude-code", RUNNING);
    putProcessRecord(home, {});
    const child = spawn(program, args, { cwd: home, env: envFor(home) });
    const closed = once(child, "close");
    onTestFinished(() => child.kill() && closed);
    return child.stdout;
  }
  const prompt = (home) => putProcessRecord(home, { status: "waiting", waitingFor: "permission prompt" });

  test("with --json prints a line for each change", async () => {
    const home = tempDir();
    const output = start(home, process.execPath, [binPath(), "status", "--follow", "--json"]);
    const lines = createInterface(output)[Symbol.asyncIterator]();
    const nextState = async () => JSON.parse((await lines.next()).value).state;
    expect(await nextState()).toBe("working");
    prompt(home);
    expect(await nextState()).toBe("waiting_for_permission");
    putProcessRecord(home, { pid: spawnSync(process.execPath, ["-e", "0"]).pid });
    expect(await nextState()).toBe("ended");
  });

  test.runIf(process.platform === "linux")("in a terminal rings when a session starts to need the user", async () => {
    const home = tempDir();
    const command = `exec "${process.execPath}" "${binPath()}" status --follow`;
    let screen = "";
    start(home, "script", ["-qec", command, "/dev/null"]).on("data", (data) => {
      screen += data;
    });
    await expect.poll(() => screen, { timeout: 20_000 }).toContain("working");
    expect(screen).not.toContain("\x07");
    prompt(home);
    const rung = "\x07\x1b]9;agent-doctor: /work/shop: needs permission\x07";
    await expect.poll(() => screen, { timeout: 20_000 }).toContain(rung);
  });

  test("a workspace's name cannot end the notification", () => {
    expect(notification("a\x07;\n\x1b[2J", { vars: { TERM: "foot" } })).toBe(
      "\x07\x1b]777;notify;agent-doctor;a\\u0007, \\u001b[2J\x07",
    );
  });
});

test("one log that cannot be read does not hide the other sessions", async () => {
  const home = tempDir();
  tell(home, "claude-code", RUNNING);
  const damaged = put(`${home}/.claude/projects/p/damaged.jsonl.gz`, Buffer.from([0x1f, 0x8b, 1, 2, 3]));
  expect(await json(home, ["status"])).toMatchObject({ sessions: [{ id: UUID }], unreadable: [{ path: damaged }] });
  expect(await run(home, ["status", "damaged"])).toMatchObject({ status: 1, stderr: expect.stringContaining("gzip") });
});
