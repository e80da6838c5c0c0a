import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { binPath, envFor, json, put, run } from "./support/cli.js";
import { ask, homeTelling, logPath, sh, times, UUID } from "./support/sessions.js";

const pricesIn = (home) => `${home}/.config/agent-doctor/prices.json`;
const CUT_OFF = '{\n"m": {"input": 1,';

/** A home with a session that loops. `prices` is the file's text, or makes what stands in its place. */
function looping(prices) {
  const home = homeTelling([ask(), times(3, () => sh("make", "broken rule", 2))], ["claude-code"]);
  fs.mkdirSync(path.dirname(pricesIn(home)), { recursive: true });
  if (typeof prices === "function") prices(pricesIn(home));
  else if (prices) put(pricesIn(home), prices);
  return home;
}

test.each([
  ["a syntax error", CUT_OFF, /not valid JSON at line 2/],
  ["a list", "[]", /must be an object with a key for each model/],
  ["models under a heading", '{"models": {"m": {"input": 1, "output": 2}}}', /belongs at the top level/],
  ["NUL bytes", Buffer.from("{}", "utf16le"), /save it as UTF-8/],
  ["a folder", (file) => fs.mkdirSync(file), /it is a folder/],
  ["a broken link", (file) => fs.symlinkSync("gone", file), /no such file/],
  ["a quoted number", '{"claude-sonnet-4-5": {"input": "1", "output": 2}}', /"input" must be a number/],
  ["a misspelt key", '{"claude-sonnet-4-5": {"input": 1, "ouput": 2}}', /"ouput" is not one of/],
])("%s costs the price, and usage and check name the file and the cause", async (_, prices, cause) => {
  const home = looping(prices);
  const { status, stdout, stderr } = await run(home, ["usage", "--all", "--json"]);
  const { totals, warnings } = JSON.parse(stdout);
  expect([status, totals.usd, totals.tokens.output]).toEqual([0, null, 300]);
  const checked = (await json(home, ["check", "claude-code"])).prices;
  expect(checked.status).toBe("warn");
  for (const text of [stderr, warnings[0], checked.detail]) {
    expect(text).toContain(pricesIn(home));
    expect(text).toMatch(cause);
  }
});

test("a fault in one model's entry costs no other model's price", async () => {
  const home = looping('{"m": {"input": "3"}, "claude-sonnet-4-5": {"input": 0, "output": 10000}}');
  expect(await json(home, ["usage", "--all"])).toMatchObject({ totals: { usd: 3 }, warnings: [expect.any(String)] });
});

test("a sound file gives no warning", async () => {
  const home = looping('{"m": {"input": 3, "output": 15}}');
  expect((await run(home, ["usage", "--all"])).stderr).toBe("");
  expect((await json(home, ["check", "claude-code"])).prices.status).toBe("ok");
});

test.each([
  ["diagnose --all", "make", 1],
  ["diagnose --all --brief --json", "error_loop", 1],
  ["audit --runbook error-loop --since 2020-01-01", "error_loop", 1],
  [`status ${UUID}`, "tokens", 1],
  ["report --all --out -", "prices.json", 1],
  ["scan .claude", "error_loop", 1],
  ["sessions --json", "error_loop", 0],
  [`export ${UUID} --format otlp --out -`, "error_loop", 0],
])("%s answers, and warns if it shows money", async (line, answer, warnings) => {
  const { status, stdout, stderr } = await run(looping(CUT_OFF), line.split(" "));
  expect([status, stdout]).toEqual([0, expect.stringContaining(answer)]);
  expect(stderr.match(/prices\.json/g) ?? []).toHaveLength(warnings);
});

test("the hook still tells of a loop", async () => {
  const home = looping(CUT_OFF);
  const input = JSON.stringify({
    hook_event_name: "PostToolUseFailure",
    transcript_path: logPath(home, "claude-code"),
    tool_use_id: "id3",
    tool_name: "Bash",
    tool_input: { command: "make" },
    error: "Exit code 2\nbroken rule",
  });
  const { stdout, stderr } = await run(home, ["hook", "run", "claude-code"], { input });
  expect([JSON.parse(stdout).systemMessage, stderr]).toEqual([expect.stringContaining("failed 3 times"), ""]);
});

test("status --follow goes on when the file breaks, and warns", async () => {
  const home = looping();
  const child = spawn(process.execPath, [binPath(), "status", UUID, "--follow", "--json"], { env: envFor(home) });
  onTestFinished(() => child.kill());
  await once(child.stdout, "data");
  put(pricesIn(home), CUT_OFF);
  const [warning] = await once(createInterface(child.stderr), "line");
  expect([warning, child.exitCode]).toEqual([expect.stringContaining("No model has a price"), null]);
});

test("the MCP tools answer, with the warning", async () => {
  const home = looping(CUT_OFF);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [binPath(), "mcp"], env: envFor(home), cwd: home }),
  );
  onTestFinished(() => client.close());
  for (const name of ["digest", "diagnose", "usage", "status", "check"]) {
    const { isError, content } = await client.callTool({ name, arguments: name === "check" ? {} : { session: UUID } });
    expect([Boolean(isError), content[0].text], name).toEqual([false, expect.stringContaining("not valid JSON")]);
  }
});
