import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { renderTranscript } from "../src/commands/transcript/text.ts";
import { createStyle } from "../src/terminal/style.ts";
import { stepsOf } from "../src/work/shell/steps.ts";
import { binPath, envFor, json, put, run, tempDir } from "./support/cli.js";
import { ask, homeTelling, logPath, say, sh, times, UUID } from "./support/sessions.js";

const LOOP = [ask(), ...times(4, () => sh("make", "broken rule", 2)), say()];
const homeWithLoop = () => homeTelling(LOOP, ["claude-code"]);

describe("--fail-on", () => {
  const gate = (home, ...more) => run(home, ["diagnose", "--all", "--fail-on", "medium", ...more]);

  test("exits 1 on a runbook or a log that it could not read", async () => {
    const home = homeWithLoop();
    expect((await gate(home)).status).toBe(3);
    const runbook = put(path.join(home, ".agent-doctor/runbooks/own.md"), "## CLASSIFY\n```yaml\naudit: [\n```\n");
    expect(await gate(home)).toMatchObject({ status: 1, stderr: expect.stringContaining(runbook) });
    fs.rmSync(runbook);
    const log = logPath(home, "claude-code");
    fs.rmSync(log);
    fs.symlinkSync(log, log);
    expect(await gate(home)).toMatchObject({ status: 1, stderr: expect.stringContaining(log) });
  });

  test("fails if it found no session, unless that is allowed", async () => {
    const stderr = expect.stringContaining("found no session");
    expect(await gate(tempDir())).toMatchObject({ status: 1, stderr });
    expect(await gate(tempDir(), "--allow-no-sessions")).toMatchObject({ status: 0, stderr });
    expect((await gate(tempDir(), "--require-sessions")).status).toBe(1);
    expect((await run(tempDir(), ["--require-sessions"])).status).toBe(1);
  });
});

describe("files as people keep them", () => {
  test.each(["-", "/dev/stdout"])("--out %s is standard output", async (out) => {
    const home = homeWithLoop();
    const printed = async (...args) => (await run(home, [...args, "--out", out])).stdout;
    for (const format of ["session", "atif", "otlp"]) {
      await run(home, ["export", UUID, "--format", format, "--out", "file"]);
      expect(await printed("export", UUID, "--format", format)).toBe(fs.readFileSync(path.join(home, "file"), "utf8"));
    }
    expect(await printed("report", UUID)).toMatch(/^<!doctype html>/i);
    expect(await printed("bundle", UUID)).toMatch(/^PK/);
    expect(await printed("scan", ".claude")).toContain(UUID);
    expect(fs.readdirSync(home).sort()).toEqual([".claude", "file"]);
  });

  test.each(["plain/e.json", "plain/deeper/e.json"])("--out %s says that a file is in the way", async (out) => {
    const home = homeWithLoop();
    put(path.join(home, "plain"), "");
    expect((await run(home, ["export", UUID, "--out", out])).stderr).toContain("a part of the path is not a folder");
  });

  test("--out refuses a new path in a store, also through a link", async () => {
    const home = homeWithLoop();
    fs.symlinkSync(path.join(home, ".claude/projects"), path.join(home, "link"));
    for (const out of [".claude/projects/new/a.json", "link/a.json", ".codex/sessions/a.json"])
      expect((await run(home, ["export", UUID, "--out", out])).stderr).toContain("it is in an agent's store");
  });

  test("a baseline may come from a pipe, and keeps its mode when it is written again", async () => {
    const home = homeWithLoop();
    const file = path.join(home, "known.json");
    await json(home, ["diagnose", "--all", "--write-baseline", file]);
    fs.chmodSync(file, 0o664);
    await json(home, ["diagnose", "--all", "--write-baseline", file]);
    expect(fs.statSync(file).mode & 0o777).toBe(0o664);
    expect(
      (await json(home, ["diagnose", "--all", "--baseline", "-"], { input: fs.readFileSync(file) })).findings,
    ).toEqual([]);
    const script = '"$@" diagnose --all --json --baseline <(cat known.json)';
    const piped = execFileSync("bash", ["-c", script, "-", process.execPath, binPath()], {
      cwd: home,
      env: envFor(home),
    });
    expect(JSON.parse(piped).findings).toEqual([]);
  });

  test("a list of ids may be split by line ends, with stray spaces", async () => {
    const home = homeTelling(LOOP, ["claude-code", "codex"]);
    const list = ` claude-code:${UUID} \r\n\r\ncodex:${UUID}\r\n`;
    expect((await json(home, ["audit", "--runbook", "error-loop", "--sessions", list])).sessions_checked).toBe(2);
    const log = logPath(home, "codex");
    for (const input of [`  ${log} \r\n\r\n`, `${log}\0`])
      expect((await run(home, ["scan", "--groups"], { input })).stdout).toBe(`["${log}"]\n`);
  });
});

test("no text from a log becomes a tag, link or image in the transcript's Markdown", () => {
  const pieces = [
    "`",
    "``",
    "\\",
    "<img src=x>",
    "<script>",
    "[a](b)",
    "![a](b)",
    "[a]: b",
    "[a]",
    "\n",
    "\n```\n",
    " ",
    "a",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 8 });
  const style = createStyle({ color: false, width: 80, home: "/" });
  const coverage = { not_recorded: [], corrupt_lines: [], corrupt_count: 0, unreadable: [], unknown_kinds: {} };
  const property = fc.property(text, text, text, text, (words, name, content, description) => {
    const turn = {
      index: 1,
      kind: "A",
      text: words,
      tool_calls: [{ name, arg_preview: content }],
      tool_results: [{ name, outcome: "ok", content_preview: content }],
      events: [{ description }],
    };
    const html = marked.parse(renderTranscript({ turns: [turn], coverage }, "markdown", style).join("\n"));
    expect(html).not.toMatch(/<(?:img|script|a)\b/);
  });
  fc.assert(property, { seed: 17, numRuns: 2000 });
});

test("the MCP server answers each malformed request with an error, and goes on", async () => {
  const lines = [
    "not json",
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":"x"}',
    "[]",
    "x".repeat(11 * 2 ** 20),
    '{"jsonrpc":"2.0","id":5,"method":"ping"}',
  ];
  const replies = (await run(tempDir(), ["mcp"], { input: lines.join("\r\n") })).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error }) => [id, error?.code])).toEqual([
    [null, -32700],
    [2, -32600],
    [null, -32600],
    [null, -32600],
    [5, undefined],
  ]);
});

test("a command with hundreds of nested substitutions is not parsed", () => {
  const nested = (depth) => `echo ${"$(".repeat(depth)}date${")".repeat(depth)}`;
  expect(stepsOf(nested(1)).map(({ program }) => program)).toEqual(["date", "echo"]);
  expect(stepsOf(nested(201))).toMatchObject([{ program: "shell" }]);
});
