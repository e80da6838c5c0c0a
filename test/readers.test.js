import { describe, expect, test } from "vitest";
import { classifyProviderError } from "../src/agents/kit/provider-errors.ts";
import { minute, readLog } from "./support/events.js";

describe("Claude Code", () => {
  const claude = (...records) =>
    readLog(
      records.map((record, n) => ({
        sessionId: "s",
        uuid: `r${n}`,
        parentUuid: `r${n - 1}`,
        timestamp: minute(0),
        ...record,
      })),
    );
  const user = (content, more) => ({ type: "user", message: { content }, ...more });
  const says = (id) => ({ type: "assistant", message: { id, content: "Done.", stop_reason: "end_turn" } });
  const calls = (name) => ({
    type: "assistant",
    message: { id: "m", content: [{ type: "tool_use", id: "t", name, input: {} }] },
  });
  const result = (content, is_error, more) =>
    user([{ type: "tool_result", tool_use_id: "t", content, is_error }], more);
  const queue = (operation, content) => ({ type: "queue-operation", operation, content });
  const queued = (prompt) => ({ type: "attachment", attachment: { type: "queued_command", prompt } });
  const go = user("Go.");

  test.each([
    ["only in the queue", [queue("enqueue", "Use tabs."), queue("remove")]],
    ["in the queue and in a record", [queue("enqueue", "Use tabs."), queue("remove"), queued("Use tabs.")]],
  ])("input in mid-turn counts once: %s", (_, records) => {
    const inputs = claude(go, calls("Read"), result("x"), ...records, says("z"))("user_input");
    expect(inputs).toMatchObject([{ text: "Go." }, { text: "Use tabs.", midTurn: true }]);
  });

  test.each([
    [user('<teammate-message teammate_id="a">idle</teammate-message>'), []],
    [user("Check the build again.", { isMeta: true }), []],
    [queued("This session is being continued from a previous conversation."), []],
    [user("<command-name>/model</command-name><command-args>big</command-args>"), []],
    [
      user("<command-message>fix</command-message><command-name>/fix</command-name><command-args>cart</command-args>"),
      [{ text: "/fix cart" }],
    ],
    [
      user("<ide_opened_file>a.js</ide_opened_file>\nWhy?<system-reminder>Be brief.</system-reminder>"),
      [{ text: "Why?" }],
    ],
    [user([{ type: "image" }, { type: "text", text: "See." }]), [{ text: "See.", hasImage: true }]],
  ])("user input is what a person typed, and keeps its one entry: %#", (record, inputs) => {
    const of = claude(record);
    expect(of("user_input")).toMatchObject(inputs);
    expect(of("entry")).toHaveLength(1);
  });

  test.each([
    ["Bash", "<tool_use_error>Sibling tool call errored</tool_use_error>", true, "skipped"],
    ["Write", "No licence header. Set SKIP_HEADER_HOOK=1 to allow it.", true, "hook_blocked"],
    ["Task", "Prompt is too long", false, "error"],
    ["Task", "I need Bash access to list the branches.", false, "error"],
    ["Task", "The server says: Prompt is too long", false, "ok"],
  ])("%s that answers %s", (tool, text, isError, outcome) => {
    expect(claude(go, calls(tool), result(text, isError))("tool_result")).toMatchObject([{ outcome }]);
  });

  test("a result that is written before its call has its tool", () => {
    const of = claude(go, result("x", false, { parentUuid: "r2" }), { ...calls("Read"), parentUuid: "r0" });
    expect(of("tool_result")).toMatchObject([{ name: "Read" }]);
  });

  test("a rewind is no second writer, whatever follows it", () => {
    const woken = user("Look again.", { isMeta: true, parentUuid: "r1" });
    expect(claude(go, says("a"), go, says("b"), woken, says("c"))("state_fault")).toEqual([]);
  });

  test("Escape in the middle of an answer cancels the turn", () => {
    const begun = { type: "assistant", message: { id: "m", content: "Now the edit." } };
    expect(claude(go, begun, user("[Request interrupted by user]"))("run_end")).toMatchObject([
      { outcome: "cancelled" },
    ]);
  });

  test("a workflow is a job", () => {
    const launched = result("Started.", false, { toolUseResult: { status: "async_launched", taskId: "w1" } });
    const notified = user("<task-notification><task-id>w1</task-id><status>failed</status></task-notification>");
    expect(claude(go, calls("Workflow"), launched, notified)("job_end")).toMatchObject([{ status: "failed" }]);
  });

  test("a child's progress shows how long it was quiet", () => {
    const progress = (at) => ({ type: "progress", toolUseID: "agent_1", parentToolUseID: "t", timestamp: minute(at) });
    const of = claude(go, calls("Task"), progress(1), progress(13), result("x", false, { timestamp: minute(14) }));
    expect(of("tool_result")).toMatchObject([{ quietMs: 12 * 60_000 }]);
  });

  test("slow hooks, a move, a warm-up and bookkeeping are understood", () => {
    const summary = {
      type: "system",
      subtype: "stop_hook_summary",
      hookInfos: [{ command: "sync", durationMs: 40_000 }],
    };
    const kinds = ["file-history-delta", "bridge-session", "frame-link"].map((type) => ({ type }));
    const warmUp = user("Warmup", { isSidechain: true, parentUuid: null });
    const of = claude(go, summary, { type: "relocated", relocatedCwd: "/new" }, warmUp, ...kinds);
    expect(of("hook")).toMatchObject([{ name: "sync", durationMs: 40_000 }]);
    expect(of("session_info").at(-1)).toMatchObject({ workspace: "/new", moved: true });
    expect(of("child_link")).toMatchObject([{ helper: true }]);
  });
});

describe("Codex", () => {
  const event = (payload) => ({ type: "event_msg", payload });
  const item = (payload) => ({ type: "response_item", payload });
  const codex = (...records) =>
    readLog([
      { type: "session_meta", payload: { id: "s", history_mode: "legacy" } },
      event({ type: "task_started" }),
      ...records,
      event({ type: "task_complete" }),
    ]);
  const call = (name, input) => item({ type: "custom_tool_call", name, input, call_id: "c" });
  const output = (text) => item({ type: "custom_tool_call_output", call_id: "c", output: text });
  const message = (role, text) => item({ type: "message", role, content: [{ text }] });
  const usage = event({
    type: "token_count",
    info: { total_token_usage: { input_tokens: 9 }, last_token_usage: { input_tokens: 9 } },
  });
  const walled = (words) =>
    `failed in sandbox MacosSeatbelt with execution error: sandbox denied exec error, exit code: 1, stdout: , stderr: ${words}`;

  test.each([
    ["shell", "Exit code: 124\nOutput:\n", "timeout"],
    ["shell", walled("2 tests failed"), "error"],
    ["shell", walled("touch: /x: Operation not permitted"), "denied"],
    ["apply_patch", "error: no such context", "error"],
  ])("%s that answers %j", (tool, text, outcome) => {
    expect(codex(call(tool), output(text))("tool_result")).toMatchObject([{ outcome }]);
  });

  test("usage without content is an empty response only if the turn ends on it", () => {
    const early = codex(event({ type: "token_count", info: null }), usage, message("assistant", "Hello."));
    expect([early("empty_response"), early("model_attempt")[0].textLength]).toEqual([[], undefined]);
    expect(codex(usage, event({ type: "exited_review_mode" }))("empty_response")).toEqual([]);
    expect(codex(usage)("empty_response")).toHaveLength(1);
  });

  test("in legacy history, a cell's patches and commands and an MCP error are seen", () => {
    const patch = event({
      type: "patch_apply_end",
      call_id: "exec-1",
      success: true,
      changes: { "a.js": { type: "add" } },
    });
    const cell = codex(
      call("exec", 'tools.exec_command({cmd:"make"})'),
      patch,
      output('Script completed\nOutput:\n{"exit_code":2}'),
    );
    expect(cell("tool_result").slice(0, 2)).toMatchObject([
      { name: "apply_patch", outcome: "ok" },
      { exitCode: 2, call: { action: { command: "make" } } },
    ]);
    const ended = event({ type: "mcp_tool_call_end", call_id: "c", result: { Ok: { isError: true } } });
    expect(codex(call("mcp__db__query"), ended, output("no"))("tool_result")).toMatchObject([{ outcome: "error" }]);
  });

  test("an editor's context is not the user's words, and a second input is in mid-turn", () => {
    const of = codex(
      message("user", "# Context from my IDE setup:\na.js\n## My request for Codex:\nWhy?"),
      message("user", "And?"),
    );
    expect(of("user_input")).toMatchObject([{ text: "Why?", midTurn: undefined }, { midTurn: true }]);
  });
});

test.each([
  ["Something odd happened\nserver_error", "other"],
  ["You've hit your monthly spend limit\nrate_limit", "quota"],
  ["Overloaded", "overloaded"],
  ["No capacity available for model m on the server", "overloaded"],
  ["Service Unavailable", "overloaded"],
  ["fetch failed", "network"],
  ["terminated", "network"],
  ["The operation was aborted due to timeout", "network"],
  ["This operation was aborted", "cancelled"],
])("the provider error %j is %s", (words, expected) => expect(classifyProviderError(words).class).toBe(expected));
