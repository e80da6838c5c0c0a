/** Which instruction files the real programs load and which hooks they fire. `npm test` holds `check` to the same cases. */
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { envFor, put, tempDir } from "../support/cli.js";
import { INSTRUCTION_CASES, markOf, WORKSPACE } from "../support/instruction-cases.js";
import { groupsFor, HOOK_FILES, MATCHER_CASES } from "../support/matcher-cases.js";
import { configureClaudeCode, configureCodex, configureOpencode } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI, OPENCODE_CLI, OPENCODE_2_CLI, GEMINI_CLI_PATH, PI_CLI, PATH } = process.env;
const command = "git status";

/** For each agent: the call that runs a command, and how to set it up for one prompt. */
const AGENTS = {
  "claude-code": {
    call: { name: "Bash", input: { command } },
    prepare(home, url, { settings = {} }) {
      put(`${home}/.claude/settings.json`, [settings]);
      return [CLAUDE_CLI, ["-p"], configureClaudeCode(home, url)];
    },
  },
  codex: {
    call: { name: "exec_command", input: { cmd: command } },
    prepare(home, url, { settings = "" }) {
      const [config, vars] = [`${home}/.codex/config.toml`, configureCodex(home, url)];
      if (settings.hooks) put(`${home}/${HOOK_FILES.codex}`, [settings]);
      else put(config, `${settings.replace("HOME", home)}\n${fs.readFileSync(config, "utf8")}`);
      return [CODEX_CLI, ["exec", "--dangerously-bypass-hook-trust"], vars];
    },
  },
  "gemini-cli": {
    call: { name: "run_shell_command", input: { command } },
    prepare(home, url, { settings }) {
      const own = { security: { auth: { selectedType: "gemini-api-key" } }, model: { name: "gemini-2.5-flash" } };
      put(`${home}/.gemini/settings.json`, [{ ...own, privacy: { usageStatisticsEnabled: false }, ...settings }]);
      return [
        GEMINI_CLI_PATH,
        ["--yolo", "-p"],
        { GEMINI_API_KEY: "k", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
      ];
    },
  },
  opencode: {
    prepare: (home, url, { settings, version }) => [
      version ? OPENCODE_2_CLI : OPENCODE_CLI,
      version ? ["run", "--standalone"] : ["run"],
      configureOpencode(home, url, settings),
    ],
  },
  pi: {
    prepare(home, url) {
      const mock = { baseUrl: url, api: "anthropic-messages", apiKey: "k", models: [{ id: "m1" }] };
      put(`${home}/.pi/agent/models.json`, [{ providers: { mock } }]);
      return [PI_CLI, ["--model", "mock/m1", "-p"], { PI_OFFLINE: "1" }];
    },
  },
};

/** Runs one prompt in the workspace, and gives all that the model was sent. */
async function sentBy(home, one, calls = []) {
  const { url, requests } = await startStrictProvider(calls);
  const [program, args, vars] = AGENTS[one.agent].prepare(home, url, one);
  const cwd = `${home}/${WORKSPACE}`;
  fs.mkdirSync(cwd, { recursive: true });
  execFileSync("git", ["init", "-q", `${cwd}/..`]);
  const running = promisify(execFile)(program, [...args, "Hello"], {
    cwd,
    env: envFor(home, { ...vars, PATH }),
    timeout: 50_000,
  });
  running.child.stdin.end();
  await running;
  return requests.map(({ raw }) => raw).join();
}

test.each(INSTRUCTION_CASES)("$agent loads the instruction files of case $number", async (one) => {
  const home = tempDir();
  for (const [name, text] of Object.entries(one.texts)) put(`${home}/${name}`, text);
  const sent = await sentBy(home, one);
  expect(
    Object.keys(one.texts)
      .filter((name) => sent.includes(markOf(name)))
      .sort(),
  ).toEqual(one.loaded);
});

test.each(MATCHER_CASES)(
  "$agent fires the expected $event hooks",
  async ({ agent, event, fires, never, elsewhere }) => {
    const home = tempDir();
    const matchers = [...fires, ...never, ...elsewhere];
    const hooks = { [event]: groupsFor(matchers, (index) => `touch ${home}/fired-${index}`) };
    await sentBy(home, { agent, settings: { hooks } }, [AGENTS[agent].call]);
    expect(matchers.filter((_, index) => fs.existsSync(`${home}/fired-${index}`))).toEqual(fires);
  },
);
