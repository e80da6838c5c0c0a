import path from "node:path";
import { expect, test, vi } from "vitest";
import { familyOf, selectSession } from "../src/sessions/select.ts";
import { put, tempDir } from "./support/cli.js";

const looks = vi.hoisted(() => ({ count: 0 }));

vi.mock("node:fs", async (original) => {
  const fs = await original();
  const counted = (name) => [name, (...args) => ++looks.count && fs[name](...args)];
  return { ...fs, ...Object.fromEntries(["openSync", "statSync", "readdirSync"].map(counted)) };
});

const FAMILIES = {
  "claude-code"(home, n) {
    const project = path.join(home, ".claude/projects/p");
    const file = n === 0 ? "id0.jsonl" : `id0/subagents/agent-${n}.jsonl`;
    put(path.join(project, file), [{ type: "user", sessionId: "id0", version: "2.1.0" }]);
  },
  codex(home, n) {
    const source = n === 0 ? "cli" : { subagent: { thread_spawn: { parent_thread_id: "id0" } } };
    const file = `.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-id${n}.jsonl`;
    put(path.join(home, file), [{ type: "session_meta", payload: { id: `id${n}`, source } }]);
  },
};

test.each(Object.keys(FAMILIES))("finding a family of %s looks at each file a few times", (agent) => {
  const [home, members] = [tempDir(), 60];
  for (let n = 0; n < members; n++) FAMILIES[agent](home, n);
  const env = { home, cwd: home, vars: {}, platform: "linux", now: 0 };
  const root = selectSession(`${agent}:id0`, env);
  looks.count = 0;
  expect(familyOf(root, env)).toHaveLength(members);
  expect(looks.count).toBeGreaterThanOrEqual(members);
  expect(looks.count).toBeLessThan(5 * members);
});
