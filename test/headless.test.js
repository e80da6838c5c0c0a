import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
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

async function diagnoseSaved(text, ...more) {
  const home = tempDir();
  put(`${home}/run.jsonl`, text);
  return json(home, ["diagnose", "run.jsonl", ...more]);
}
const outline = ({ findings, sessions }) => ({
  categories: findings.map(({ category }) => category).sort(),
  sessions: sessions.map(({ id, tool_calls, tokens, coverage }) => [id, tool_calls, tokens, coverage.corrupt_count]),
});

describe.each(["codex-false-claim", "claude-code-max-turns"])("text from stderr in %s", (name) => {
  const lines = outputOf(name).trimEnd().split("\n");

  test.each([
    ["before each record", (line) => `warning: 50% {"a": 1 ${line}\n`],
    ["after each record", (line) => `${line}warning: slow\n`],
    ["in place of each line break", (line) => `${line}\rworking…`],
    ["as an object of Node's", (line) => `${line}\n{\n  code: 'ETIMEDOUT'\n}\n`],
    ["as indented JSON", (line) => `${line}\nResponse: {\n  "error": "x"\n}\n`],
    ["as indented JSON that a record breaks into", (line) => `warn: {\n  "type": "slow",\n  "retry": true${line}\n}\n`],
    ["as JSON that is cut off", (line) => `${line}\n{"level":"warn","msg":"slo\n`],
    ["as a lone brace", (line) => `{\n${line}\n`],
    ["that quotes a provider's error", (line) => `${line}\nAPI Error: {"type":"error","error":{"type":"x"}}\n`],
  ])("%s changes nothing", async (_, mix) => {
    const [mixed, clean] = [await diagnoseSaved(lines.map(mix).join("")), await diagnoseSaved(outputOf(name))];
    expect(outline(mixed)).toEqual(outline(clean));
  });

  test.each([1, 5, 12, 18, 40])("at byte %i of a record is counted as damage", async (at) => {
    const split = `note: ${lines[2].slice(0, at)}warning\n${lines[2].slice(at)}`;
    expect(categoriesOf(await diagnoseSaved(lines.with(2, split).join("\n")))).toContain("corrupt_log");
  });
});

test("text from stderr inside an indented record changes nothing", async () => {
  const text = outputOf("claude-code-false-claim-array");
  const mixed = text.replaceAll('\n    "session_id"', '\nwarning: slow\n    "session_id"');
  expect(mixed).not.toBe(text);
  expect(outline(await diagnoseSaved(mixed))).toEqual(outline(await diagnoseSaved(text)));
});

describe("several runs in one file", () => {
  test.each([
    ["codex-killed", "codex-ok-fix-and-test-stderr-mixed"],
    ["codex-permission-denied-stderr-mixed", "codex-false-claim"],
    ["claude-code-killed", "claude-code-ok-subagent"],
    ["claude-code-false-claim-array", "claude-code-ok-fix-and-test"],
    ["claude-code-killed", "codex-false-claim"],
  ])("%s and %s are read as each is alone", async (...names) => {
    const [first, second] = (await Promise.all(names.map((name) => diagnoseSaved(outputOf(name))))).map(outline);
    const both = outline(await diagnoseSaved(names.map(outputOf).join("")));
    expect(both.categories).toEqual([...first.categories, ...second.categories].sort());
    expect(both.sessions).toEqual([...first.sessions, ...second.sessions]);
  });

  test("are told apart where they ran at once, and in a compressed file", async () => {
    const names = ["claude-code-killed", "claude-code-max-turns"];
    const [killed, limited] = names.map((name) => outputOf(name).split("\n"));
    const woven = [...limited, ...killed].flatMap((_, at) => [killed[at] ?? [], limited[at] ?? []].flat()).join("\n");
    const apart = outline(await diagnoseSaved(names.map(outputOf).join("")));
    expect(outline(await diagnoseSaved(woven))).toEqual(apart);
    expect(outline(await diagnoseSaved(gzipSync(names.map(outputOf).join(""))))).toEqual(apart);
  });

  test.each([
    ["claude-code-ok-fix-and-test", { type: "novelty", session_id: "s" }],
    ["codex-false-claim", { type: "plan.updated" }],
  ])("in %s, only the agent's own new records show that it has outrun us", async (name, novelty) => {
    const withMany = (record) => diagnoseSaved(outputOf(name) + `${JSON.stringify(record)}\n`.repeat(20));
    expect((await withMany({ level: "info", type: "log" })).unreadable).toEqual([]);
    expect((await withMany(novelty)).unreadable).toHaveLength(1);
  });

  test("another agent's run is found however late it comes", async () => {
    const text = outputOf("claude-code-max-turns") + "npm WARN x\n".repeat(2500) + outputOf("codex-false-claim");
    expect(categoriesOf(await diagnoseSaved(text))).toContain("unsupported_claim");
  });

  test("runs of Codex that printed at once are damage", async () => {
    const [first, second] = ["codex-false-claim", "codex-error-loop"].map((name) => outputOf(name).split("\n"));
    const woven = [...first, ...second].flatMap((_, at) => [first[at] ?? [], second[at] ?? []].flat()).join("\n");
    expect(categoriesOf(await diagnoseSaved(woven))).toContain("corrupt_log");
  });

  test("a record that a kill cut off counts against its own run", async () => {
    const { sessions } = await diagnoseSaved(outputOf("codex-killed").slice(0, -20) + outputOf("codex-false-claim"));
    expect(sessions.map(({ coverage }) => coverage.corrupt_count)).toEqual([1, 0]);
  });

  test("each has a ref, which a command for one session asks for", async () => {
    const home = tempDir();
    put(`${home}/run.jsonl`, outputOf("claude-code-killed") + outputOf("claude-code-ok-subagent"));
    const { sessions } = await json(home, ["diagnose", "run.jsonl"]);
    const refused = await run(home, ["transcript", "run.jsonl"]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(sessions[1].ref) });
    for (const { ref, id } of sessions) expect((await json(home, ["diagnose", ref])).sessions[0].id).toBe(id);
    expect((await run(home, ["scan", "run.jsonl"])).stdout.match(/"type":"session"/g)).toHaveLength(3);
  });
});
