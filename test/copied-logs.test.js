import { expect, test } from "vitest";
import { json, put, run, tempDir } from "./support/cli.js";
import { AGENTS, ask, recordsOf, say, sh, times } from "./support/sessions.js";

const STORY = [ask(), ...times(5, () => sh("make deploy", "no rule", 2)), say()];

test.each(AGENTS)("a log of %s reads the same with its numbers in quotes", async (agent) => {
  const home = tempDir();
  const figuresOf = async (records) => {
    const { sessions, findings } = await json(home, ["diagnose", put(`${home}/copy.jsonl`, records), "--no-cache"]);
    return { tokens: sessions[0].tokens, errors: sessions[0].tool_errors, found: findings.map(({ title }) => title) };
  };
  const records = recordsOf(agent, STORY);
  const quoted = JSON.parse(JSON.stringify(records), (_, value) => (typeof value === "number" ? `${value}` : value));
  const figures = await figuresOf(records);
  expect(figures.found).toEqual(["A call keeps failing the same way"]);
  expect(await figuresOf(quoted)).toEqual(figures);
});

const records = recordsOf("codex", STORY);

test.each([
  ["it is empty", ""],
  ["it is a JSON array", JSON.stringify(records)],
  ["it is a JSON array", JSON.stringify(records, null, 2)],
  ["its JSON is spread over many lines", records.map((record) => JSON.stringify(record, null, 2)).join("\n")],
  ["its lines end in a carriage return alone", records.map((record) => JSON.stringify(record)).join("\r")],
])("a spoilt copy is refused with its cause: %s", async (cause, text) => {
  const home = tempDir();
  const { status, stderr } = await run(home, ["diagnose", put(`${home}/copy.jsonl`, text)]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(`copy.jsonl is not a session log: ${cause}`)]);
});
