import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, filesUnder, fingerprint, homeWith, json, put, run, tempDir } from "./support/cli.js";
import { query } from "./support/duckdb.js";
import { Log } from "./support/generated.js";
import { AS_OF, scan } from "./support/scan.js";

const MIXED = [
  ...["ok-fork", "ok-subagent-nested", "v1.0-ok-subagent", "mcp-start-failure"].map((name) => `claude-code/${name}`),
  ...["ok-editor-revert-compact", "ok-fork", "subagent-failed", "ok-v029-plain"].map((name) => `codex/${name}`),
  ...["muse/ok-subagents", "muse/error-loop", "serf/evener-delegate-failed", "serf/evener-run-timeouts"],
];

const ofType = (rows, wanted) => rows.filter(({ type }) => type === wanted);

test("a folder of mixed agents gives the sessions, tokens and findings of diagnose, and is left alone", async () => {
  const home = homeWith(...MIXED);
  const before = fingerprint(home);
  const rows = await scan(home, ["."]);
  expect(fingerprint(home)).toBe(before);
  expect(fs.existsSync(`${home}.cache`)).toBe(false);

  const { sessions, findings, totals } = await json(home, ["diagnose", "--all"]);
  expect(ofType(rows, "error")).toEqual([]);
  expect(
    ofType(rows, "session")
      .map((row) => [row.session_id, row.output_tokens])
      .sort(),
  ).toEqual(sessions.map(({ id, tokens }) => [id, tokens?.output ?? null]).sort());
  expect(new Set(ofType(rows, "finding").map((row) => row.signature))).toEqual(
    new Set(findings.filter(({ evidence }) => evidence.sessionRefs.length > 0).map(({ signature }) => signature)),
  );
  const billed = rows.reduce((sum, row) => sum + (row.billed_tokens ?? 0), 0);
  expect(billed).toBe(Object.values(totals.tokens).reduce((sum, count) => sum + count));
});

test("paths on stdin give the same rows, also twice over and with side files among them", async () => {
  const home = homeWith(...MIXED);
  const paths = filesUnder(home).filter((file) => /\.jsonl$|\.meta\.json$/.test(file));
  const expected = await scan(home, ["."]);
  expect(await scan(home, [], { input: `\ufeff${[...paths, ...paths].reverse().join("\r\n")}\r\n` })).toEqual(expected);
  expect(await scan(home, ["-"], { input: paths.join("\0") })).toEqual(expected);
});

test("two copies of a store stay two families", async () => {
  const home = tempDir();
  for (const copy of ["a", "b"])
    fs.cpSync(path.join(FIXTURES, "codex/subagent-failed/home"), path.join(home, copy), { recursive: true });
  expect(ofType(await scan(home, ["."]), "finding").map(({ category }) => category)).toEqual([
    "delegate_failed",
    "delegate_failed",
  ]);
});

test("a file that fails is an error row, and the rest is read", async () => {
  const home = homeWith("codex/ok-fail-fix-pass");
  put(path.join(home, "binary.jsonl"), Buffer.from([0, 255, 7]));
  put(path.join(home, "foreign.jsonl"), [{ hello: "world" }]);
  execFileSync("mkfifo", [path.join(home, "pipe.jsonl")]);
  fs.symlinkSync("loop.jsonl", path.join(home, "loop.jsonl"));
  fs.symlinkSync(".", path.join(home, "again"));
  const rows = await scan(home, [".", "gone.jsonl"]);
  expect(ofType(rows, "session")).toHaveLength(1);
  expect(Object.fromEntries(ofType(rows, "error").map((row) => [path.basename(row.path), row.error]))).toEqual({
    "binary.jsonl": "it is not a session log: it holds no JSON lines",
    "foreign.jsonl": "it is not a session log: its records are not those of a known agent",
    "gone.jsonl": "no such file or folder",
    "loop.jsonl": "its symbolic links form a loop",
    "pipe.jsonl": "it is not a regular file",
  });
});

test("a mistyped folder, Parquet on stdout and an output that is a log are refused", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Hello.").save(home);
  expect(await run(home, ["scan", "nowhere"])).toMatchObject({ status: 1, stderr: expect.stringContaining("nowhere") });
  expect((await run(home, ["scan", ".", "--format", "parquet"])).status).toBe(2);
  expect(await run(home, ["scan", ".", "--out", log])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("will not write"),
  });
});

test("the three formats hold the same table; CSV has no formula and none has a secret", async () => {
  const home = homeWith("codex/ok-v029-plain");
  const secret = `ghp_${"x7Kq2LmP9".repeat(4)}`;
  new Log(1, { cwd: '=HYPERLINK("x"),\n@a;+b', model: secret }).prompt("Go.").loop("make").say("No luck.").save(home);
  const rows = await scan(home, ["."]);
  for (const out of ["fleet.csv", "fleet.parquet"]) await json(home, ["scan", ".", ...AS_OF, "--out", out]);
  const parquet = await query("FROM 'fleet.parquet'", home);
  const { columns } = await json(home, ["scan", "--schema"]);
  const spelled = (value, type) => {
    if (value === undefined || value === null) return null;
    return type === "timestamp" ? Date.parse(value.replace(" ", "T").replace(/Z?$/, "Z")) : String(value);
  };
  const table = (found) => found.map((row) => columns.map(({ name, type }) => spelled(row[name], type)));
  expect(table(parquet)).toEqual(table(rows));

  const csv = await query("FROM read_csv('fleet.csv', all_varchar = true, allow_quoted_nulls = false)", home);
  const disarmed = rows.map((row) =>
    row.workspace?.startsWith("=") ? { ...row, workspace: `'=HYPERLINK("x"),\n'@a;'+b` } : row,
  );
  expect(table(csv)).toEqual(table(disarmed));
  expect(JSON.stringify(rows)).not.toContain(secret);
});

test("no rows make a valid Parquet file, and so do several row groups", async () => {
  const home = tempDir();
  for (const count of [0, 20_001]) {
    const log = count > 0 ? [new Log(1).prompt("Hello.").save(home)] : [];
    const input = [...log, ...Array.from({ length: count }, (_, index) => `gone-${index}`)].join("\n");
    await json(home, ["scan", "--out", "fleet.parquet"], { input });
    expect(await query("SELECT count(path)::INT AS rows FROM 'fleet.parquet'", home)).toEqual([
      { rows: count + log.length },
    ]);
  }
});

test("Gemini CLI's older logs are read, once each", async () => {
  const home = homeWith("gemini-cli/error-loop-older");
  const [session, ...others] = ofType(await scan(home, ["."]), "session");
  expect([session.runtime, others]).toEqual(["gemini-cli", []]);

  const document = filesUnder(home).find((file) => file.includes("chats"));
  const { messages, ...header } = JSON.parse(fs.readFileSync(document, "utf8"));
  put(`${document}l`, [header, ...messages]);
  expect(ofType(await scan(home, ["."]), "session")).toMatchObject([{ path: `${document}l` }]);
});

test("opencode's database is said to be unread, with the command that reads it", async () => {
  const home = homeWith("opencode/error-loop");
  const rows = await scan(home, ["."]);
  expect(rows).toMatchObject([{ type: "error", path: expect.stringMatching(/opencode\.db$/) }]);
  const words = /`agent-doctor (.*)`/.exec(rows[0].error)[1].split(" ");
  expect((await json(tempDir(), words)).sessions).toHaveLength(1);
  expect(await scan(home, [".", "--runtime", "codex"])).toEqual([]);
});
