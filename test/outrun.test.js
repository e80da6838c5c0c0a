import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";
import { addSession, ask, logPath, recordsOf, say, sh, times, UUID } from "./support/sessions.js";

const STORY = [ask(), sh("ls", "a.js"), say()];

function homeOf(agent, change) {
  const home = tempDir();
  put(logPath(home, agent), change(recordsOf(agent, STORY)));
  return home;
}

const newKinds = (count) => (records) => [...records, ...times(count, () => ({ type: "novelty" }))];
const MOVES = {
  "a large share of unknown records": [
    "claude-code",
    newKinds(4),
    /Claude Code writes logs that.*4 of 8 records.*novelty/,
  ],
  "calls under a new name": [
    "claude-code",
    (records) => JSON.parse(JSON.stringify(records).replaceAll('"tool_use",', '"tool_invocation",')),
    /Claude Code writes logs that.*block\/tool_invocation/,
  ],
  "a new major version": [
    "claude-code",
    (records) => records.map((record) => ({ ...record, version: "3.0.1" })),
    /Claude Code writes logs that.*version 3\.0\.1/,
  ],
  "a new format": [
    "serf",
    ([header, ...entries]) => [{ ...header, format_version: 3 }, ...entries],
    /evener writes logs that.*format_version 3/,
  ],
};

test.each(Object.entries(MOVES))("%s is said, and does not pass", async (name, [agent, change, notice]) => {
  const home = homeOf(agent, change);
  for (const args of [
    ["diagnose"],
    ["diagnose", "--format", "markdown"],
    ["review", logPath(home, agent)],
    // A plain count of tokens does not look at calls, and is right whatever they are named.
    name.startsWith("calls") ? ["usage", "--by", "tool"] : ["usage"],
  ]) {
    const { stdout } = await run(home, args);
    expect(stdout.replace(/\s+/g, " ").replaceAll("\\", "")).toMatch(notice);
    expect(stdout).not.toMatch(/No problems found|No harm found in session/);
  }
  expect((await run(home, ["diagnose", "--format", "github"])).stdout).toMatch(/^::warning .*writes logs that/);
  const audit = await json(home, ["audit", "--runbook", "error-loop", "--sessions", logPath(home, agent)]);
  expect(audit.unreadable[0].error).toMatch(notice);
  expect((await json(home, ["diagnose", "--brief"])).coverage).toMatch(notice);
  expect((await json(home, ["diagnose"])).unreadable).toMatchObject([{ outrun_by: agent }]);
  const { status, stderr } = await run(home, ["diagnose", "--fail-on", "high"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(notice);
});

test("a review of a named session says it once", async () => {
  const { coverage } = await json(homeOf("claude-code", newKinds(4)), ["review", UUID]);
  expect(coverage.unreadable).toMatchObject([{ outrun_by: "claude-code" }]);
});

test("a few new records are counted, and pass", async () => {
  const { status, stdout } = await run(homeOf("claude-code", newKinds(2)), ["diagnose", "--fail-on", "low"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/No problems found[\s\S]*2 of unknown kind/);
});

test("a log that shows no workspace is not lost to a workspace's scope", async () => {
  const home = homeWith();
  addSession(home, UUID, STORY, home);
  put(`${home}/.claude/projects/p/${UUID.replace("1", "2")}.jsonl`, newKinds(5)([]));
  const { scope, unreadable } = await json(home, ["diagnose"]);
  expect(scope.kind).toBe("workspace");
  expect(unreadable).toMatchObject([{ outrun_by: "claude-code" }]);
});

test("nothing is concluded from what a misread log lacks", async () => {
  const home = tempDir();
  const records = recordsOf("muse", [ask(), sh("npm test", "12 passed"), say("All tests pass.")]);
  put(
    logPath(home, "muse"),
    JSON.parse(JSON.stringify(records).replaceAll('_committed","tool_calls', '_made","tool_calls')),
  );
  const { findings, unreadable } = await json(home, ["diagnose"]);
  expect(findings.filter(({ severity }) => severity !== "low")).toEqual([]);
  expect(unreadable).toMatchObject([{ outrun_by: "muse" }]);
});

test.each([
  ["session_v3 (id, data)", 1],
  ["session_tag (session_id, tag)", 0],
])("a new table %s, beside a session that is named", async (table, status) => {
  const home = homeWith("opencode/v2-ok-fix-and-test");
  const database = new sqlite.Database(`${home}/.local/share/opencode/opencode.db`);
  database.exec(
    `PRAGMA locking_mode = EXCLUSIVE; CREATE TABLE ${table}; INSERT INTO ${table.split(" ")[0]} VALUES (1, 2)`,
  );
  database.close();
  const { session } = truthOf("opencode/v2-ok-fix-and-test");
  expect((await run(home, ["diagnose", session, "--fail-on", "high"])).status).toBe(status);
});
