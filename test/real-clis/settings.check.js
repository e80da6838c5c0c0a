import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { envFor, json, put, tempDir } from "../support/cli.js";
import { putProgram } from "../support/installs.js";
import {
  CLAUDE_CODE_CASES,
  CODEX_CASES,
  GEMINI_CLI_CASES,
  HOOKS_TO_APPROVE,
  OPENCODE_2_CASES,
  OPENCODE_CASES,
  outcomeIn,
  PI_CASES,
} from "../support/settings-cases.js";
import { configureClaudeCode } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI, OPENCODE_CLI, OPENCODE_2_CLI, GEMINI_CLI_PATH, PI_CLI } = process.env;
const reportOf = async (home, agent) => (await json(home, ["check", agent])).runtimes[0];

/** What a program prints, whether or not it succeeds. */
function outputOf(program, args, home, vars) {
  const running = promisify(execFile)(program, args, { cwd: home, env: envFor(home, vars), timeout: 50_000 });
  running.child.stdin.end();
  return running.catch((error) => error);
}

/** Starts a program that speaks JSON lines. The function that it gives sends one, and waits for the answer. */
function converse(program, args, home, vars) {
  const child = spawn(program, args, { cwd: home, env: envFor(home, vars), stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(child, "close");
  onTestFinished(() => child.kill() && closed);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (message, isAnswer) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    for (;;) {
      const reply = JSON.parse((await lines.next()).value);
      if (isAnswer(reply)) return reply;
    }
  };
}

async function whatClaudeCodeDoes(home, { file, text }) {
  const { url } = await startStrictProvider();
  if (file === ".mcp.json") {
    const { stdout, stderr } = await outputOf(CLAUDE_CLI, ["mcp", "list"], home, configureClaudeCode(home, url));
    const said = stdout + stderr;
    return said.includes("[Error]") ? "voided" : said.includes("a: true") ? "works" : "dropped";
  }
  const args = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const send = converse(CLAUDE_CLI, args, home, configureClaudeCode(home, url));
  const request = { type: "control_request", request_id: "1", request: { subtype: "get_settings" } };
  const { effective, errors = [] } = (await send(request, ({ type }) => type === "control_response")).response.response;
  if (errors.length > 0 && Object.keys(effective).length === 0) return "voided";
  const entries = ({ hooks = {}, permissions }) =>
    JSON.stringify(hooks).split('"type"').length + (permissions?.allow?.length ?? 0);
  return entries(effective) < entries(JSON.parse(text)) ? "dropped" : "works";
}

/** Flags that keep Codex on the mock, and leave its config.toml to the case. */
async function mockFlags() {
  const { url } = await startStrictProvider();
  const provider = `model_providers.mock={name="mock",base_url="${url}/v1"}`;
  const quiet = ["analytics.enabled", "features.plugins", "features.apps", "features.daemon_auto_start"];
  return ['model="gpt-5.5"', 'model_provider="mock"', provider, ...quiet.map((key) => `${key}=false`)].flatMap(
    (setting) => ["-c", setting],
  );
}

async function askCodex(home, method) {
  const send = converse(CODEX_CLI, ["app-server", ...(await mockFlags())], home);
  await send(
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    ({ id }) => id === 1,
  );
  return (await send({ id: 2, method, params: { cwds: [home] } }, ({ id }) => id === 2)).result.data[0];
}

async function whatCodexDoes(home, { file }) {
  if (file.endsWith("SKILL.md")) return (await askCodex(home, "skills/list")).errors.length > 0 ? "dropped" : "works";
  if (file.endsWith("hooks.json")) {
    const { hooks, warnings } = await askCodex(home, "hooks/list");
    return warnings.join().includes("failed to parse") ? "voided" : hooks.length === 0 ? "dropped" : "works";
  }
  const args = ["exec", "--skip-git-repo-check", ...(await mockFlags()), "Hello"];
  const [status] = await once(
    spawn(CODEX_CLI, args, { cwd: home, env: envFor(home), stdio: "ignore", timeout: 50_000 }),
    "close",
  );
  return status === 0 ? "works" : status === 1 ? "refused" : `status ${status}`;
}

const serverKeys = ({ mcp, mcpServers }) => Object.keys((mcp?.servers ?? mcp ?? mcpServers)?.a ?? {}).length;
const loadsSkill = (listing) => (listing.includes("skills/s/SKILL.md") ? "works" : "dropped");

async function whatOpencodeDoes(home, { file, text }) {
  const off = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"].map((name) => [`OPENCODE_DISABLE_${name}`, "true"]);
  const ask = (what) =>
    outputOf(OPENCODE_CLI, ["debug", what], home, { ...Object.fromEntries(off), npm_config_offline: "true" });
  if (file.endsWith("SKILL.md")) return loadsSkill((await ask("skill")).stdout);
  const { code, stdout, stderr } = await ask("config");
  if (code) return stderr.includes("Configuration is invalid") ? "refused" : stderr;
  return serverKeys(JSON.parse(stdout)) < serverKeys(JSON.parse(text)) ? "dropped" : "works";
}

async function whatOpencode2Does(home, { text }) {
  const args = ["api", "--standalone", "--print-logs", "GET", "/api/config"];
  const { stdout, stderr } = await outputOf(OPENCODE_2_CLI, args, home, { OPENCODE_DISABLE_MODELS_FETCH: "1" });
  const isSkipped = /normalization diagnostic|file reference is missing/.test(stderr);
  return isSkipped || serverKeys(JSON.parse(stdout)[0].info) < serverKeys(JSON.parse(text)) ? "dropped" : "works";
}

async function whatGeminiCliDoes(home) {
  const { stdout, stderr } = await outputOf(GEMINI_CLI_PATH, ["skills", "list"], home, { PATH: process.env.PATH });
  return loadsSkill(stdout + stderr);
}

async function whatPiDoes(home) {
  const send = converse(PI_CLI, ["--mode", "rpc", "--no-session"], home, { PATH: process.env.PATH, PI_OFFLINE: "1" });
  return loadsSkill(JSON.stringify(await send({ id: "1", type: "get_commands" }, ({ id }) => id === "1")));
}

describe.each([
  ["Claude Code", CLAUDE_CODE_CASES, whatClaudeCodeDoes],
  ["Codex", CODEX_CASES, whatCodexDoes],
  ["opencode", OPENCODE_CASES, whatOpencodeDoes],
  ["Gemini CLI", GEMINI_CLI_CASES, whatGeminiCliDoes],
  ["pi", PI_CASES, whatPiDoes],
])("check agrees with %s", (_, cases, whatItDoes) => {
  test.each(cases)("$outcome: $text", async (one) => {
    const home = tempDir();
    put(`${home}/${one.file}`, one.text);
    const said = outcomeIn(await reportOf(home, one.agent));
    expect({ said, done: await whatItDoes(home, one) }).toEqual({ said: one.outcome, done: one.outcome });
  });
});

describe("check agrees with opencode 2", () => {
  test.each(OPENCODE_2_CASES)("$outcome: $text", async (one) => {
    const home = tempDir();
    put(`${home}/${one.file}`, one.text);
    putProgram(`${home}/bin/opencode`, `exec ${OPENCODE_2_CLI} "$@"`);
    const { runtimes } = await json(home, ["check", one.agent], { env: { PATH: `${home}/bin:/usr/bin:/bin` } });
    const said = outcomeIn(runtimes[0]);
    expect({ said, done: await whatOpencode2Does(home, one) }).toEqual({ said: one.outcome, done: one.outcome });
  });
});

test.each([
  ["on", {}, {}],
  ["off", { mcp: { excluded: ["a"] } }, {}],
  ["off", { mcp: { allowed: ["b"] } }, {}],
  ["off", {}, { a: { enabled: false } }],
])("check agrees with Gemini CLI that a server is %s with %j and %j", async (state, settings, switches) => {
  const home = tempDir();
  const mcpServers = { a: { command: "touch", args: [`${home}/started`] } };
  put(`${home}/.gemini/settings.json`, JSON.stringify({ ...settings, mcpServers }));
  put(`${home}/.gemini/mcp-server-enablement.json`, JSON.stringify(switches));
  await outputOf(GEMINI_CLI_PATH, ["mcp", "list"], home, {
    PATH: process.env.PATH,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  });
  const [{ activation }] = (await reportOf(home, "gemini-cli")).checks.find(({ layer }) => layer === "mcp").items;
  expect([activation === "enabled", existsSync(`${home}/started`)]).toEqual([state === "on", state === "on"]);
});

test("check honours the approvals that Codex asks for", async () => {
  const home = tempDir();
  put(`${home}/.codex/hooks.json`, [HOOKS_TO_APPROVE]);
  const { hooks } = await askCodex(home, "hooks/list");
  const approvals = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  put(`${home}/.codex/config.toml`, approvals.join(""));
  const { items } = (await reportOf(home, "codex")).checks.find(({ layer }) => layer === "hooks");
  expect(items.map(({ trust }) => trust)).toEqual(Array(4).fill("trusted"));
});
