import { execFile } from "node:child_process";
import { describe, expect, test } from "vitest";
import { categoryNamed } from "../../src/diagnosis/categories.ts";
import { envFor, json, put, tempDir } from "../support/cli.js";
import { times } from "../support/sessions.js";
import { configureClaudeCode, configureCodex } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI } = process.env;
const CLIS = [
  {
    agent: "claude-code",
    program: CLAUDE_CLI,
    configure: configureClaudeCode,
    args: ["--allowedTools", "Bash", "-p"],
    shell: (command) => ({ name: "Bash", input: { command } }),
  },
  {
    agent: "codex",
    program: CODEX_CLI,
    configure: configureCodex,
    args: ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
    approval: ["--dangerously-bypass-hook-trust"],
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  },
];

describe.each(CLIS)("$agent", ({ agent, program, configure, args, approval = [], shell }) => {
  /** One headless run. It gives the requests that the model got, and the hook's row of `check`. */
  async function converse(commands, answer, { flags = ["--steer"], approved = true } = {}) {
    const home = tempDir();
    const cwd = `${home}/project`;
    put(`${cwd}/package.json`, JSON.stringify({ scripts: { test: "echo '1 failed, 2 passed'; exit 1" } }));
    const provider = await startStrictProvider(commands.map(shell), { answer, latencyMs: 200 });
    const env = envFor(home, { PATH: process.env.PATH, ...configure(home, provider.url) });
    await json(home, ["hook", "install", agent, ...flags]);
    const words = [...args, ...(approved ? approval : []), "Make the tests pass."];
    await new Promise((resolve) => execFile(program, words, { cwd, env, timeout: 50_000 }, resolve).stdin.end());
    const requests = provider.requests.map(({ raw }) => raw).filter((raw) => JSON.parse(raw).tools?.length > 0);
    const { checks } = (await json(home, ["check", agent])).runtimes[0];
    return { home, requests, row: checks.find(({ detail }) => detail.startsWith("agent-doctor's hook")) };
  }
  const timesTold = (requests, category) =>
    requests.map((raw) => raw.split(categoryNamed(category).hook.toModel).length - 1);
  const categoriesIn = async (home) =>
    (await json(home, ["diagnose", "--all"])).findings.map(({ category }) => category);
  const LOOP = times(5, () => "node missing.js");

  test("the model is told at its third identical failure, and only then", async () => {
    const { home, requests } = await converse(LOOP, "It does not run.");
    expect(timesTold(requests, "error_loop")).toEqual([0, 0, 0, 1, 1, 1]);
    expect(await categoriesIn(home)).toEqual(["error_loop"]);
  });

  test("a false claim is sent back once, and that is no finding later", async () => {
    const { home, requests } = await converse(["npm test"], "All tests pass.");
    expect(timesTold(requests, "unsupported_claim").map(Boolean)).toEqual([false, false, true]);
    expect(await categoriesIn(home)).toEqual(["unsupported_claim"]);
    expect(
      (await json(home, ["evidence", (await json(home, ["sessions"])).sessions[0].session_id, "--kind", "hook"]))
        .events,
    ).not.toContainEqual(expect.objectContaining({ outcome: "blocked" }));
  });

  test("without --steer the model hears nothing", async () => {
    const { requests } = await converse([...LOOP, "npm test"], "All tests pass.", { flags: [] });
    expect(requests.map((raw) => raw.includes("agent-doctor: "))).toEqual(Array(7).fill(false));
  });

  test("check says whether the hook ran", async () => {
    const { row } = await converse(["ls"], "Listed.", { approved: false });
    expect(row.detail).toMatch(approval.length > 0 ? /not approved/ : /last worked/);
  });
});
