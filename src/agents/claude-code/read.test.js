import { describe, expect, test } from "vitest";
import { json, put, tempDir } from "../../../test/support/cli.js";
import { minute, outcomesOf, readLog } from "../../../test/support/events.js";

const chained = (records) =>
  [user("Go."), ...records.flat()].map((record, n) => ({
    ...{ sessionId: "s", uuid: `r${n}`, parentUuid: `r${n - 1}`, timestamp: minute(0), cwd: "/shop/web" },
    ...record,
  }));
const read = (...records) => readLog(chained(records));
const user = (content, more) => ({ type: "user", message: { content }, ...more });
const reply = (id, block, stop_reason) => ({ type: "assistant", message: { id, content: [block], stop_reason } });
const says = (id) => reply(id, { type: "text", text: "Done." }, "end_turn");
const call = (id, name, input = {}) => reply(`m-${id}`, { type: "tool_use", id, name, input }, "tool_use");
const result = (id, content, toolUseResult, is_error) =>
  user([{ type: "tool_result", tool_use_id: id, content, is_error }], { toolUseResult });
const step = (id, name = "Read", input = {}, details = {}) => [call(id, name, input), result(id, "ok", details)];
const attached = (attachment) => ({ type: "attachment", attachment });
const system = (subtype, more) => ({ type: "system", subtype, ...more });
const queue = (operation, content, at = 0) => ({ type: "queue-operation", operation, content, timestamp: minute(at) });
const background = step("a", "Bash", { command: "make" }, { backgroundTaskId: "b1" });

describe("what was changed", () => {
  test("a call has a hunk for each edit, and its result those of the patch", () => {
    const edits = [1, 2].map((n) => ({ old_string: `a${n}`, new_string: `b${n}` }));
    const details = { filePath: "/shop/a.js", structuredPatch: [{ newStart: 7, lines: [" keep", "-a1;", "+b1;"] }] };
    const [{ call, changes }] = read(step("a", "MultiEdit", { file_path: "a.js", edits }, details))("tool_result");
    expect(call.action.changes[0].hunks).toEqual([1, 2].map((n) => ({ removed: `a${n}`, added: `b${n}` })));
    expect(changes).toEqual([
      { path: "/shop/a.js", change: "modify", hunks: [{ removed: "a1;\n", added: "b1;\n", line: 8 }] },
    ]);
  });

  test.each([
    [{ type: "create" }, { change: "create", whole: true, hunks: [{ removed: "", added: "new" }] }],
    [
      { type: "update", originalFile: "old" },
      { change: "modify", hunks: [{ removed: "old", added: "new" }] },
    ],
    [
      { type: "update", originalFile: "new" },
      { change: "modify", hunks: [] },
    ],
  ])("a write without a patch: %j", (details, change) => {
    const write = step(
      "a",
      "Write",
      { file_path: "/a", content: "new" },
      { filePath: "/a", structuredPatch: [], ...details },
    );
    expect(read(write)("tool_result")[0].changes).toMatchObject([change]);
  });
});

test("a command has its folder and its language", () => {
  expect(read(step("a", "PowerShell", { command: "dir" }))("tool_call")[0].action).toEqual({
    type: "shell",
    command: "dir",
    cwd: "/shop/web",
    dialect: "powershell",
  });
});

test("an answer says what the chosen options mean", () => {
  const options = ["Bypass", "Fix", "Tell me"].map((label) => ({ label, description: `${label} the hook.` }));
  const input = { questions: [{ question: "How?", options }] };
  const [result] = read(step("a", "AskUserQuestion", input, { answers: { "How?": "Bypass, Tell me" } }))("tool_result");
  expect(result.answers[0].answer).toBe("Bypass, Tell me\nBypass the hook.\nTell me the hook.");
});

test("answers and an approved plan", () => {
  const asked = step(
    "a",
    "AskUserQuestion",
    { questions: [{ question: "Push?" }] },
    { answers: { "Push?": "Not yet" } },
  );
  const results = read(asked, step("b", "ExitPlanMode", {}, { plan: "Drop the table." }))("tool_result");
  expect(results.flatMap(({ answers }) => answers)).toEqual([
    { question: "Push?", answer: "Not yet" },
    { question: "Drop the table.", answer: "yes" },
  ]);
});

test("instruction files, skills and slash commands", () => {
  const of = read(
    attached({ type: "nested_memory", path: "/shop/web/CLAUDE.md", content: { content: "Use tabs." } }),
    step("a", "Skill", { skill: "ship" }),
    user("Push when green.", { isMeta: true, sourceToolUseID: "a" }),
    says("b"),
    user("<command-message>tidy</command-message><command-name>/tidy</command-name>"),
    user("Remove dead code.", { isMeta: true }),
    user("Some other note.", { isMeta: true }),
  );
  expect(of("instructions")).toMatchObject([
    { source: "file", name: "/shop/web/CLAUDE.md", text: "Use tabs." },
    { source: "skill", name: "ship", text: "Push when green." },
    { source: "skill", name: "tidy", text: "Remove dead code." },
  ]);
});

test("the output of a user's command follows it", () => {
  const of = read(
    user("<bash-input>make</bash-input>"),
    user("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>"),
  );
  expect(of("user_shell", "user_shell_output")).toMatchObject([{ command: "make" }, { text: "a\nb" }]);
});

describe("a background job", () => {
  test("is shown by a read of its file, and by the poll that brings its end", () => {
    const poll = [
      call("c", "TaskOutput", { task_id: "b1" }),
      result("c", "<status>failed</status><exit_code>2</exit_code>"),
    ];
    const of = read(background, step("b", "Bash", { command: "tail /tmp/x/tasks/b1.output" }), poll);
    expect(of("tool_result", "job_start", "job_end").slice(1)).toMatchObject([
      { kind: "job_start", jobId: "b1", callId: "a" },
      { ofJob: "b1" },
      { ofJob: "b1" },
      { kind: "job_end", status: "failed", exitCode: 2 },
    ]);
  });

  test("ends by a notification that is only in the queue", () => {
    const news = "<task-notification><task-id>b1</task-id><status>failed</status><summary>exit code 1</summary>";
    expect(read(background, queue("enqueue", news), queue("remove"), says("z"))("job_end")).toMatchObject([
      { exitCode: 1 },
    ]);
  });
});

describe("queued words count once", () => {
  const words = "Use tabs.";
  const [enqueued, logged] = [queue("enqueue", words), attached({ type: "queued_command", prompt: words })];

  test.each([
    ["logged a response after they were removed", [enqueued, queue("remove", words), step("b"), logged]],
    ["logged before they were removed", [enqueued, logged, queue("remove")]],
    ["behind a task's entry", [queue("enqueue", '{"task_id":"b1"}'), enqueued, queue("remove")]],
  ])("%s", (_, records) => {
    const inputs = read(step("a"), ...records, says("z"))("user_input");
    expect(inputs).toMatchObject([{ text: "Go." }, { text: words, midTurn: true }]);
  });

  test("after the responses that are older than their removal", () => {
    const of = read(step("a"), enqueued, queue("remove", words, 1), step("b"), { ...says("z"), timestamp: minute(2) });
    expect(of("user_input", "tool_call").map(({ id, text }) => id ?? text)).toEqual(["Go.", "a", "b", words]);
  });

  test("and a transcript shows them as the user's", async () => {
    const home = tempDir();
    const log = put(`${home}/log.jsonl`, chained([step("a"), enqueued, queue("remove"), says("z")]));
    const entry = (await json(home, ["transcript", log])).turns[2];
    expect([entry.text, entry.events]).toEqual([
      undefined,
      [{ kind: "user_input", description: `the user said: ${words}` }],
    ]);
  });
});

test.each([
  ["thinking", { type: "thinking" }, system("turn_duration")],
  ["words", { type: "text", text: "Well." }, system("turn_duration")],
  ["thinking", { type: "thinking" }, user("A reminder.", { isMeta: true })],
])("a response that is split after its %s is one response of one run", (_, block, between) => {
  const of = read(reply("m", block, "end_turn"), between, says("m"), user("More."), says("n"));
  expect(outcomesOf(of("run_end"))).toEqual(["completed", "completed"]);
  expect(of("model_attempt").map(({ textLength }) => textLength > 0)).toEqual([true, true]);
});

test("a Stop hook's failure counts once, with an attachment or without", () => {
  const hookErrors = ["Failed with non-blocking status code: no device", "Run the tests first."];
  const summary = system("stop_hook_summary", { hookInfos: [{ command: "chime" }], hookErrors });
  const failure = attached({ type: "hook_non_blocking_error", hookEvent: "Stop", command: "chime" });
  expect(read(says("a"), failure, summary, says("b"), summary)("hook")).toMatchObject(
    Array(2).fill({ name: "chime", outcome: "failed" }),
  );
});

test("the first clean run of the Stop hooks after a failure is an event", () => {
  const summaries = [["Failed to run: gone"], [], []].map((hookErrors) => system("stop_hook_summary", { hookErrors }));
  expect(outcomesOf(read(summaries)("hook"))).toEqual(["failed", "ok"]);
});

test.each([
  ["Cannot resume agent a1: it is still running.", "cancelled"],
  ["model-x is temporarily unavailable, so auto mode cannot determine the safety of Agent", "cancelled"],
  ["Agent terminated early due to an API error", "failed"],
])("a delegate's call that ends in %j is a job that is %s", (text, status) => {
  expect(read(call("a", "Agent"), result("a", text, {}, true))("job_end")).toMatchObject([{ status }]);
});

test("a rule's denial is known after a long command", () => {
  const text = `Permission to use Bash with command ${"mkdir a; ".repeat(200)} has been denied.`;
  expect(outcomesOf(read(call("a", "Bash"), result("a", text, {}, true))("tool_result"))).toEqual(["denied"]);
});

test.each([
  ["mcp__db__query", "a", { type: "mcp_progress", status: "started" }, 60_000],
  ["Bash", "bash-progress-0", { type: "bash_progress", elapsedTimeSeconds: 3 }, 63_000],
])("progress shows how long %s itself ran", (tool, toolUseID, data, durationMs) => {
  const progress = { type: "progress", data, toolUseID, parentToolUseID: "a", timestamp: minute(20) };
  const of = read(call("a", tool), progress, { ...result("a", "ok"), timestamp: minute(21) });
  expect(of("tool_result")).toMatchObject([{ durationMs }]);
});
