import { expect, test } from "vitest";
import { minute, outcomesOf, readLog } from "../../../test/support/events.js";

const read = (...messages) =>
  readLog([
    { sessionId: "s", projectHash: "0", startTime: minute(0) },
    ...[user("Go."), ...messages].map((message, n) => ({ id: `m${n}`, timestamp: minute(1), ...message })),
  ]);
const user = (text, more) => ({ type: "user", content: [{ text }], ...more });
const says = { type: "gemini", model: "m", content: "Done." };
const step = (name, args, output, more) => ({
  ...says,
  toolCalls: [{ name, args, status: "success", result: [{ functionResponse: { response: { output } } }], ...more }],
});

test("a diff, an answer, a skill, an instruction file and the user's own command", () => {
  const of = read(
    step("replace", { file_path: "a.js" }, "ok", {
      resultDisplay: { filePath: "/shop/a.js", fileDiff: "@@ -1 +1 @@\n-a\n+b" },
    }),
    step("ask_user", { questions: [{ question: "Where?" }] }, '{"answers":{"0":"Here"}}'),
    step("activate_skill", { name: "ship" }, "<activated_skill><instructions>\n Push.\n</instructions>"),
    user("<session_context>--- Context from: GEMINI.md ---\nUse tabs.\n--- End of Context from: GEMINI.md ---"),
    user(
      "I ran the following shell command:\n```sh\nmake\n```\n\nThis produced the following result:\n```\nCommand exited with code 2.\n```",
    ),
  );
  expect(of("tool_result", "instructions", "user_shell", "user_shell_output")).toMatchObject([
    { changes: [{ path: "/shop/a.js", hunks: [{ removed: "a\n", added: "b\n" }] }] },
    { answers: [{ question: "Where?", answer: "Here" }] },
    {},
    { source: "skill", name: "ship", text: "Push." },
    { source: "file", name: "GEMINI.md", text: "Use tabs." },
    { command: "make" },
    { exitCode: 2 },
  ]);
});

test("a background command is a job", () => {
  const of = read(
    step("run_shell_command", { command: "make" }, "Command is running in background. PID: 7. Initial output:"),
    step("read_background_output", { pid: 7 }, "broken"),
    step("list_background_processes", {}, "- [PID 7] EXITED: `make` (Exit Code: 2)"),
  );
  expect(of("tool_result")[1].ofJob).toBe("7");
  expect(of("job_start", "job_end")).toMatchObject([
    { jobId: "7", command: "make" },
    { status: "failed", exitCode: 2 },
  ]);
});

test("the CLI's request to continue is no prompt", () => {
  const nudge = user("System: Please continue.", { displayContent: [{ functionResponse: {} }] });
  const of = read(step("glob", {}, "a"), nudge, says);
  expect([of("user_input").length, outcomesOf(of("run_end"))]).toEqual([1, ["completed"]]);
});

test("a call that is written after its cancellation starts no run", () => {
  const cancelled = step("glob", {}, "", { status: "cancelled" });
  const of = read(says, { type: "info", content: "Request cancelled." }, cancelled, user("Again."), says);
  expect(outcomesOf(of("run_end"))).toEqual(["cancelled", "completed"]);
});
