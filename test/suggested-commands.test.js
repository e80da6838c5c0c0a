import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { binPath, envFor, FIXTURES, homeWith, json, put, run, tempDir } from "./support/cli.js";
import { ask, claudeRecords, sh, UUID } from "./support/sessions.js";

const outputIn = (name) => {
  const home = path.join(FIXTURES, "headless", name, "home");
  return path.join(home, fs.readdirSync(home)[0]);
};

test("the commands in a finding's advice keep --state-dir", async () => {
  const stateDir = path.join(homeWith("claude-code/resume-rejected"), ".claude");
  const { findings } = await json(tempDir(), ["diagnose", "--all", "--state-dir", stateDir]);
  const commands = findings.flatMap(({ nextAction }) => nextAction.match(/`agent-doctor [^`]*`/g) ?? []);
  expect(commands).toHaveLength(2);
  for (const command of commands) expect(command).toContain(`--state-dir ${stateDir}`);
});

test("a subagent is resumed through its parent", async () => {
  const home = tempDir();
  const log = path.join(home, ".claude/projects/-shop", UUID, "subagents/agent-a9b2c3d.jsonl");
  const refusal = {
    type: "assistant",
    sessionId: UUID,
    uuid: "last",
    isApiErrorMessage: true,
    error: "authentication_failed",
  };
  const message = {
    role: "assistant",
    model: "<synthetic>",
    content: [{ type: "text", text: "Invalid API key · Please run /login" }],
  };
  const records = [...claudeRecords([ask(), sh("ls")]), { ...refusal, message }];
  put(
    log,
    records.map((record) => ({ ...record, isSidechain: true, agentId: "a9b2c3d" })),
  );
  const { findings } = await json(home, ["diagnose", log]);
  expect(findings.flatMap(({ nextAction }) => nextAction.match(/claude --resume [\w-]+/g) ?? [])).toEqual([
    `claude --resume ${UUID}`,
  ]);
});

test("a run that its agent has not stored is not said to resume here", async () => {
  const args = ["diagnose", outputIn("codex-killed")];
  expect((await json(tempDir(), args)).findings[0].nextAction).toContain("only where Codex has stored the session");
  expect((await run(tempDir(), args)).stdout).not.toContain("Resume:");
});

test("a command never names standard input, which is gone by the time that it runs", async () => {
  const file = outputIn("claude-code-false-claim-array");
  const piped = await json(tempDir(), ["diagnose", "-"], { input: fs.readFileSync(file, "utf8") });
  expect(piped.findings[0].evidence.doctorCommand).toBe("agent-doctor claims SAVED_LOG");
});

test.runIf(process.platform === "linux")("a command names the file that standard input was redirected from", () => {
  const file = fs.realpathSync(outputIn("claude-code-false-claim-array"));
  const input = fs.openSync(file);
  const options = { stdio: [input, "pipe", "pipe"], env: envFor(tempDir()), encoding: "utf8" };
  const { stdout } = spawnSync(process.execPath, [binPath(), "diagnose", "-", "--json"], options);
  fs.closeSync(input);
  expect(JSON.parse(stdout).findings[0].evidence.doctorCommand).toBe(`agent-doctor claims ${file}`);
});
