import path from "node:path";
import { expect, test } from "vitest";
import { json, put, tempDir } from "../../../test/support/cli.js";

/** A session with one subagent for each item, which is the index of its parent, or null for the session itself. */
async function categoriesOf(parents) {
  const home = tempDir();
  const log = (file, id) =>
    put(path.join(home, ".claude/projects/p", file), [
      { type: "user", uuid: `u${id}`, version: "2.1.0", message: { content: "Look into it." } },
      {
        type: "assistant",
        uuid: `a${id}`,
        message: { id: `m${id}`, content: "Seen.", stop_reason: "end_turn", usage: { input_tokens: 900 } },
      },
    ]);
  log("root.jsonl", "root");
  for (const [id, parent] of parents.entries()) {
    const file = log(`root/subagents/agent-${id}.jsonl`, id);
    put(file.replace(/jsonl$/, "meta.json"), JSON.stringify({ parentAgentId: parent?.toString() }));
  }
  return (await json(home, ["diagnose", "root"])).findings.map(({ category }) => category);
}

test("a wide fan-out of one level is healthy", async () =>
  expect(await categoriesOf(Array(20).fill(null))).toEqual([]));

test("a subagent with two of its own is healthy", async () => expect(await categoriesOf([null, 0, 0])).toEqual([]));

test("subagents that each start two more have run away", async () => {
  const parents = Array.from({ length: 15 }, (_, id) => (id === 0 ? null : (id - 1) >> 1));
  expect(await categoriesOf(parents)).toEqual(["runaway_delegation"]);
});
