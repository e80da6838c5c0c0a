import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";

const outputOf = (name) => {
  const home = path.join(FIXTURES, "headless", name, "home");
  return fs.readFileSync(path.join(home, fs.readdirSync(home)[0]), "utf8");
};
const diagnosePiped = (input) => json(tempDir(), ["diagnose", "-"], { input });
const categoriesOf = ({ findings }) => [...new Set(findings.map(({ category }) => category))];

/** Their truth is what the model served, and these outputs do not show it all. */
const LACKS_CALLS = /permission-denied|^codex-ok/;
const LACKS_TOKENS = /killed|429/;

test.each(fs.readdirSync(path.join(FIXTURES, "headless")))("%s, from standard input", async (name) => {
  const truth = truthOf(`headless/${name}`);
  const diagnosis = await diagnosePiped(outputOf(name));
  const [session] = diagnosis.sessions;
  expect(categoriesOf(diagnosis)).toEqual(truth.categories ?? ["limit_reached"]);
  expect(session).toMatchObject({ id: truth.session, runtime: truth.runtime });
  expect(session.children).toHaveLength(truth.children);
  if (!LACKS_CALLS.test(name))
    expect([session.tool_calls, session.tool_errors]).toEqual([truth.tool_calls, truth.tool_errors]);
  if (truth.tokens) expect(session.tokens).toEqual(LACKS_TOKENS.test(name) ? null : truth.tokens);
  if (truth.tokens_all_sessions) expect(diagnosis.totals.tokens).toEqual(truth.tokens_all_sessions);
});

test("a result alone says that it lists no calls, and convicts no claim", async () => {
  const diagnosis = await diagnosePiped(outputOf("claude-code-ok-fix-and-test").trimEnd().split("\n").at(-1));
  expect(diagnosis.findings).toEqual([]);
  expect(diagnosis.sessions[0].coverage.not_recorded).toContain("tool_calls");
});

test("a spent budget is a finding", async () => {
  const output = outputOf("claude-code-max-turns").replace("error_max_turns", "error_max_budget_usd");
  expect((await diagnosePiped(output)).findings.map(({ title }) => title)).toEqual([
    "The run stopped at its budget limit",
  ]);
});

test.each([
  ["on one line", (text) => JSON.stringify(JSON.parse(text))],
  ["after a warning, with CRLF and a BOM", (text) => `\ufeffWarning: no stdin\n${text}`.replaceAll("\n", "\r\n")],
  ["as UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("an array reads the same %s", async (_, save) => {
  const text = outputOf("claude-code-false-claim-array");
  const [saved, clean] = await Promise.all([save(text), text].map(diagnosePiped));
  expect(categoriesOf(saved)).toEqual(["unsupported_claim"]);
  expect(saved.totals.tokens).toEqual(clean.totals.tokens);
});

test("an array that is cut short is an interrupted run", async () => {
  const text = outputOf("claude-code-false-claim-array");
  expect(categoriesOf(await diagnosePiped(text.slice(0, text.indexOf('"name": "Bash"'))))).toEqual(["interrupted"]);
});

test("the other commands read it too, and name a subagent through the file", async () => {
  const home = homeWith("headless/claude-code-ok-subagent");
  const [child] = (await json(home, ["diagnose", "run.jsonl"])).sessions[0].children;
  expect((await run(home, ["transcript", child])).stdout).toContain("npm test");
  for (const command of ["claims", "transcript", "tree", "evidence", "trace", "apilog", "jobs", "usage", "status"])
    expect(await run(home, [command, "-"], { input: outputOf("codex-false-claim") }), command).toMatchObject({
      status: 0,
    });
});

test("standard input leaves no copy behind, and an empty one is named", async () => {
  const home = tempDir();
  const temporary = path.dirname(put(path.join(home, "tmp/kept"), ""));
  const { status, stderr } = await run(home, ["diagnose", "-"], { input: "", env: { TMPDIR: temporary } });
  expect([status, stderr]).toEqual([1, "agent-doctor: /dev/stdin is not a session log: it is empty\n"]);
  expect(fs.readdirSync(temporary)).toEqual(["kept"]);
});

test("a transcript says that the prompt is not in it", async () => {
  const { stdout } = await run(tempDir(), ["transcript", "-"], { input: outputOf("codex-false-claim") });
  expect(stdout).toContain("holds no prompt");
});

test.each(["resumable", "lock"])(
  "%s judges the stored session of a run, or says that there is none",
  async (command) => {
    const { session: id } = truthOf("codex/killed-mid-tool");
    const input = outputOf("codex-killed").replace(truthOf("headless/codex-killed").session, id);
    expect((await json(homeWith("codex/killed-mid-tool"), [command, "-"], { input })).ref).toBe(`codex:${id}`);
    const { status, stderr } = await run(tempDir(), [command, "-"], { input });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`has not stored its session ${id} here`)]);
  },
);
