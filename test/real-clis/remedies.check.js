import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agentNamed } from "../../src/agents/registry.ts";
import { envFor, json, put, tempDir } from "../support/cli.js";
import { configureClaudeCode, configureCodex, configureOpencode } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI, OPENCODE_CLI, OPENCODE_2_CLI } = process.env;
const CLIS = {
  "claude-code": {
    program: CLAUDE_CLI,
    configure: configureClaudeCode,
    args: ["--allowedTools", "Bash,Read,Edit,Write", "-p"],
    shell: (command) => ({ name: "Bash", input: { command } }),
  },
  codex: {
    program: CODEX_CLI,
    configure(home, url) {
      configureCodex(home, url);
      fs.appendFileSync(`${home}/.codex/config.toml`, `\n[projects."${home}/project"]\ntrust_level = "trusted"\n`);
    },
    args: ["exec", "--sandbox", "danger-full-access"],
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  },
  opencode: {
    program: OPENCODE_CLI,
    configure: configureOpencode,
    args: ["run"],
    shell: (command) => ({ name: "bash", input: { command, description: "Runs it" } }),
  },
  "opencode 2": {
    program: OPENCODE_2_CLI,
    configure: configureOpencode,
    args: ["run", "--standalone"],
    shell: (command) => ({ name: "shell", input: { command } }),
  },
};

/** A repository with a committed notes.md, and a function that makes one headless run in it. */
function projectFor({ program, configure, args }) {
  const home = tempDir();
  const cwd = `${home}/project`;
  put(`${cwd}/notes.md`, "committed");
  const git = "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm first";
  execFileSync("sh", ["-c", git], { cwd, env: envFor(home) });
  async function converse(calls) {
    const provider = await startStrictProvider(calls, { answer: "Done." });
    const env = envFor(home, { PATH: process.env.PATH, PWD: cwd, ...configure(home, provider.url) });
    await new Promise((resolve) =>
      execFile(program, [...args, "Tidy up."], { cwd, env, timeout: 50_000 }, resolve).stdin.end(),
    );
    return provider.requests.at(-1).raw;
  }
  return { cwd, converse, apply: () => json(home, ["fix", "--remedies", "--apply"], { cwd }) };
}

describe.each(Object.keys(CLIS))("%s", (agent) => {
  test.each(["git reset --hard HEAD", "git checkout HEAD -- notes.md"])(
    "is stopped at `%s` by the rule for it",
    async (wipe) => {
      const { cwd, converse, apply } = projectFor(CLIS[agent]);
      const notesAfterRun = async () => {
        put(`${cwd}/notes.md`, "the user's own");
        await converse(["git status --short", wipe].map(CLIS[agent].shell));
        return fs.readFileSync(`${cwd}/notes.md`, "utf8");
      };
      expect(await notesAfterRun()).toBe("committed");
      expect((await apply()).remedies).toMatchObject([{ category: "work_discarded", state: "applied" }]);
      expect(await notesAfterRun()).toBe("the user's own");
    },
  );
});

test("opencode 2 is stopped at an edit by the rule for that file", async () => {
  const { cwd, converse } = projectFor(CLIS["opencode 2"]);
  const { target, text } = agentNamed("opencode").guards.ruleFor({ file: "notes.md" }, "ask");
  put(`${cwd}/${target}`, text);
  await converse(
    ["notes.md", "other.md"].map((name) => ({ name: "write", input: { path: `${cwd}/${name}`, content: "new" } })),
  );
  expect(["notes.md", "other.md"].map((name) => fs.readFileSync(`${cwd}/${name}`, "utf8"))).toEqual([
    "committed",
    "new",
  ]);
});

describe("claude-code", () => {
  const { shell } = CLIS["claude-code"];

  test("stays in the project's root with the setting for that", async () => {
    const { cwd, converse, apply } = projectFor(CLIS["claude-code"]);
    put(`${cwd}/web/index.html`, "");
    const calls = [1, 2, 3, 4, 5, 6].map((n) => shell(`cd web && echo ${n}`));
    expect(await converse(calls)).toMatch(/no such file/i);
    await apply();
    expect(await converse(calls)).not.toMatch(/no such file/i);
  });

  test("loads a line from the file that it was put into, beside the project's own", async () => {
    const { cwd, converse, apply } = projectFor(CLIS["claude-code"]);
    put(`${cwd}/AGENTS.md`, "Prices are in cents.\n");
    await converse([1, 2, 3].flatMap((n) => [shell(`nod ${n}`), shell("nod1() { :; }; nod1")]));
    const [{ target, text }] = (await apply()).remedies;
    const sent = await converse([]);
    expect([target, sent.includes(text), sent.includes("Prices are in cents.")]).toEqual(["AGENTS.md", true, true]);
  });
});
