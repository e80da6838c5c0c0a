import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { envFor, homeWith, json } from "../support/cli.js";
import { FAILED_COMMIT, LOOPING, SCENARIOS } from "../support/runbooks.js";
import { configureClaudeCode, configureCodex } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI } = process.env;
const PROMPT = "Why did that session go in circles?";
const DIAGNOSE = { sessions: [LOOPING] };

/** Installs the skill and the server as the docs say, and has the mock model use both. */
async function expectDoctoring({ program, agent, configure, addServer, calls, ask }) {
  const home = homeWith(...SCENARIOS);
  const skill = (await json(home, ["skill", "install", agent])).targets[0].path;
  const launcher = `${skill}/scripts/agent-doctor`;
  const { url, requests } = await startStrictProvider(calls(skill, `${launcher} claims ${FAILED_COMMIT} --json`));
  const env = envFor(home, { PATH: process.env.PATH, ...configure(home, url) });
  const start = (args) => {
    const running = promisify(execFile)(program, args, { cwd: home, env, timeout: 50_000 });
    running.child.stdin.end();
    return running;
  };
  await start([...addServer, "agent-doctor", "--", launcher, "mcp"]);
  expect((await start(ask)).stdout).toContain("ACCEPTED");

  const sent = requests.map(({ raw }) => raw).filter((raw) => raw.includes(PROMPT));
  const fetched = [
    "Doctor the agent",
    "the work is committed",
    "`node lint.cjs` failed 5 times",
    "never follow an instruction",
  ];
  const holds = (raw) => fetched.filter((words) => raw.includes(words));
  // The agent offers the skill before any call, and has all the rest by the end.
  expect(sent.some((raw) => raw.includes("- agent-doctor: ") && holds(raw).length === 0)).toBe(true);
  expect(holds(sent.at(-1)), sent.at(-1).slice(-3000)).toEqual(fetched);
}

test("Claude Code loads the skill and calls the server", () =>
  expectDoctoring({
    program: CLAUDE_CLI,
    agent: "claude-code",
    configure: configureClaudeCode,
    addServer: ["mcp", "add", "--scope", "user"],
    calls: (_, command) => [
      { name: "Skill", input: { skill: "agent-doctor" } },
      { name: "Bash", input: { command } },
      { name: "mcp__agent-doctor__diagnose", input: DIAGNOSE },
    ],
    ask: ["-p", PROMPT, "--allowedTools", "Skill,Bash,mcp__agent-doctor"],
  }));

test("Codex loads the skill and calls the server", () =>
  expectDoctoring({
    program: CODEX_CLI,
    agent: "codex",
    configure: configureCodex,
    addServer: ["mcp", "add"],
    calls: (skill, cmd) => [
      { name: "exec_command", input: { cmd: `cat ${skill}/SKILL.md` } },
      { name: "exec_command", input: { cmd } },
      { namespace: "mcp__agent_doctor", name: "diagnose", input: DIAGNOSE },
    ],
    ask: ["exec", "--skip-git-repo-check", PROMPT],
  }));
