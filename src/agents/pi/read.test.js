import { expect, test } from "vitest";
import { minute, outcomesOf, readLog } from "../../../test/support/events.js";

const read = (...messages) =>
  readLog([
    { type: "session", version: 3, id: "s", timestamp: minute(0), cwd: "/shop" },
    ...messages.flat().map((message) => ({ type: "message", timestamp: minute(1), message })),
  ]);
const user = (content = "Go.") => ({ role: "user", content });
const step = (name, text, more) => [
  {
    role: "assistant",
    stopReason: "toolUse",
    content: [{ type: "toolCall", id: "c", name, arguments: { path: "a.js" } }],
  },
  { role: "toolResult", toolCallId: "c", content: [{ text }], ...more },
];

test.each([
  [{ diff: "  3 keep\n- 4 a\n+ 4 b\n  5 keep" }],
  [{ patch: "--- a.js\n+++ a.js\n@@ -3,2 +3,2 @@\n keep\n-a\n+b\n" }],
])("an edit's diff: %j", (details) => {
  expect(read(user(), step("edit", "ok", { details }))("tool_result")[0].changes).toEqual([
    { path: "a.js", change: "modify", hunks: [{ removed: "a\n", added: "b\n", line: 4 }] },
  ]);
});

test("instruction files, a skill and the user's own command", () => {
  const project_context = '<project_instructions path="/shop/AGENTS.md">\nUse tabs.\n</project_instructions>';
  const of = read(
    { role: "system", sections: { project_context } },
    user('<skill name="ship" location="/s">\nPush.\n</skill>\n\nto staging'),
    { role: "bashExecution", command: "make", output: "no rule", exitCode: 2 },
  );
  expect(of("instructions", "user_input", "user_shell_output")).toMatchObject([
    { source: "file", name: "/shop/AGENTS.md", text: "Use tabs." },
    { text: "/skill:ship to staging" },
    { source: "skill", name: "ship", text: "Push." },
    { text: "no rule", exitCode: 2 },
  ]);
});

test("an abort that is logged as an error cancels the run", () => {
  const aborted = { role: "assistant", stopReason: "error", errorMessage: "This operation was aborted" };
  expect(outcomesOf(read(user(), aborted)("run_end"))).toEqual(["cancelled"]);
});

test.each([
  ["bash", "Use the edit tool.", "hook_blocked"],
  ["bash", "blocked\n\nCommand exited with code 1", "error"],
  ["bash", 'Validation failed for tool "bash":\n  - command: is required', "error"],
  ["bash", "Denied by user", "declined"],
  ["bash", "Error: write EPIPE", "error"],
  ["write", 'Path ".env" is protected', "hook_blocked"],
  ["edit", "Could not find the exact text in blocked.js.", "error"],
])("%s that fails with %j: %s", (name, text, outcome) => {
  expect(outcomesOf(read(user(), step(name, text, { isError: true }))("tool_result"))).toEqual([outcome]);
});
