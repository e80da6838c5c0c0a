import { expect, test } from "vitest";
import { homeWith, json, put, run, tempDir } from "./support/cli.js";
import { addSession, ask, logPath, recordsOf, say, sh, times, UUID } from "./support/sessions.js";

const STORY = [ask(), sh("ls", "a.js"), say()];

function homeOf(agent, change) {
  const home = tempDir();
  put(logPath(home, agent), change(recordsOf(agent, STORY)));
  return home;
}

const newKinds = (count) => (records) => [...records, ...times(count, () => ({ type: "novelty" }))];
const MOVES = {
  "a large share of unknown records": ["claude-code", newKinds(4), /Claude Code has outrun.*4 of 8 records.*novelty/],
  "a new major version": [
    "claude-code",
    (records) => records.map((record) => ({ ...record, version: "3.0.1" })),
    /Claude Code has outrun.*version 3\.0\.1/,
  ],
  "a new format": [
    "serf",
    ([header, ...entries]) => [{ ...header, format_version: 3 }, ...entries],
    /evener has outrun.*format_version 3/,
  ],
};

test.each(Object.entries(MOVES))("%s is said, and does not pass", async (_, [agent, change, notice]) => {
  const home = homeOf(agent, change);
  for (const args of [
    ["diagnose"],
    ["diagnose", "--format", "markdown"],
    ["review", logPath(home, agent)],
    ["usage"],
  ]) {
    const { stdout } = await run(home, args);
    expect(stdout.replace(/\s+/g, " ").replaceAll("\\", "")).toMatch(notice);
    expect(stdout).not.toMatch(/No problems found|No harm found in session/);
  }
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
