import { describe, expect, test } from "vitest";
import { detectClaims } from "../src/work/claims/detect.ts";
import { json, put, tempDir } from "./support/cli.js";
import { ask, edit, logPath, recordsOf, say, sh, times } from "./support/sessions.js";

/** Each case is a story, and a change to its records that gives them a shape which the agent really writes. */
async function findingsOf(agent, story, change = () => {}) {
  const home = tempDir();
  const records = recordsOf(agent, story);
  change(records, logPath(home, agent));
  put(logPath(home, agent), records);
  return (await json(home, ["diagnose", "--all"])).findings;
}

function cases(agent, table) {
  test.each(Object.entries(table))("%s", async (_, [categories, story, change]) => {
    expect((await findingsOf(agent, story, change)).map((one) => one.category)).toEqual(categories);
  });
}

const LISTING = [ask(), sh("ls", "a"), say()];
const UNANSWERED = [ask(), sh("ls", "a")];
const toolCall = (name, output, exit) => [ask(), { tool: "read", name, file: "x", output, exit }, say()];

describe("Claude Code", () => {
  const attachment = (fields) => ({ type: "attachment", attachment: fields });
  const meta = (content) => ({ type: "user", isMeta: true, message: { content } });
  const append = (record) => (records) => records.push(record);
  const beforeAnswer =
    (...added) =>
    (records) =>
      records.splice(-1, 0, ...added);
  const inResult = (fields) => (records) => Object.assign(records[2], fields);
  const cancelledHook = { type: "hook_cancelled", hookEvent: "PreToolUse", command: "guard.sh" };
  const stopFeedback = () => meta("Stop hook feedback:\n[check.sh]: go on\n");
  const lintFeedback = () => attachment({ type: "hook_blocking_error", hookEvent: "PostToolUse" });
  const refusal = (source) => inResult({ toolDenialKind: "user-rejected", permissionDecision: { source } });
  const slashError = (words) => ({
    type: "system",
    subtype: "local_command",
    content: `<local-command-stderr>${words}</local-command-stderr>`,
  });
  const backgrounded = inResult({ toolUseResult: { backgroundTaskId: "b1", timedOutAfterMs: 1000 } });
  const prompt = "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>";
  const partialRead = inResult({ toolUseResult: { file: { content: "text", truncatedByTokenCap: true } } });

  cases("claude-code", {
    "a hook times out": [["hook_failed"], LISTING, beforeAnswer(attachment({ ...cancelledHook, timedOut: true }))],
    "the user cancels a hook": [[], LISTING, beforeAnswer(attachment(cancelledHook))],
    "a Stop hook asks once": [[], LISTING, beforeAnswer(stopFeedback())],
    "a Stop hook keeps asking": [["hook_blocked"], LISTING, beforeAnswer(...times(5, stopFeedback))],
    "a PostToolUse hook often gives feedback": [[], LISTING, beforeAnswer(...times(6, lintFeedback))],
    "a hook ends the turn": [
      ["hook_blocked"],
      UNANSWERED,
      append(attachment({ type: "hook_stopped_continuation", hookEvent: "PostToolUse" })),
    ],
    "the turn limit ends the turn": [["limit_reached"], UNANSWERED, append(attachment({ type: "max_turns_reached" }))],
    "a tool delivers the result": [[], UNANSWERED, inResult({ toolEndsTurn: true })],
    "/compact is too long": [
      ["context_overflow"],
      LISTING,
      append(slashError("Compaction failed · conversation could not be reduced below the context limit")),
    ],
    "/compact is cancelled": [[], LISTING, append(slashError("Error: Compaction canceled."))],
    "nobody is there to approve": [["policy_denied"], toolCall("Write", "It needs approval.", 1), refusal("config")],
    "the user refuses in words of their own": [[], toolCall("Write", "Not that file.", 1), refusal("user_reject")],
    "a working MCP server has lost its database": [[], toolCall("mcp__db__ask", "postgres: connection closed", 1)],
    "an MCP server goes away": [["mcp_failure"], toolCall("mcp__db__ask", "Connection closed", 1)],
    "a command moves to the background and is forgotten": [["timeout"], LISTING, backgrounded],
    "a command moves to the background and finishes": [
      [],
      LISTING,
      (records) => [backgrounded, beforeAnswer(attachment({ type: "queued_command", prompt }))].map((f) => f(records)),
    ],
    "only a file's first page is read": [["truncation"], toolCall("Read", "text", 0), partialRead],
    "a search follows a cut": [[], [ask(), sh("cat *", "<persisted-output>"), ...toolCall("Grep", "a", 0).slice(1)]],
  });
});

describe("Codex", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const beforeAnswer =
    (...added) =>
    (records) =>
      records.splice(-3, 0, ...added.flat());
  let calls = 0;
  function exchange(call, output, ...between) {
    const call_id = `call${calls++}`;
    return [item({ ...call, call_id }), ...between, item({ type: `${call.type}_output`, call_id, output })];
  }
  const tool = (name, args, heading, output = "") =>
    exchange({ type: "function_call", name, arguments: JSON.stringify(args) }, `${heading}\nOutput:\n${output}`);
  function cell(cmd, printed, { logged = true } = {}) {
    const ran = { type: "CommandExecution", id: `exec-${calls}`, command: cmd, exit_code: 0 };
    return exchange(
      { type: "custom_tool_call", name: "exec", input: `text(await tools.exec_command({cmd: "${cmd}"}));` },
      `Script completed\nOutput:\n${printed}`,
      ...(logged ? [{ type: "event_msg", payload: { type: "item_completed", item: ran } }] : []),
    );
  }
  const slowFailure = (session_id) => [
    ...tool("exec_command", { cmd: "npm test" }, `Process running with session ID ${session_id}`),
    ...tool("write_stdin", { session_id }, `Process running with session ID ${session_id}`),
    ...tool("write_stdin", { session_id }, "Process exited with code 1", "1 failed"),
  ];
  const stopPrompt = () =>
    item({
      type: "message",
      role: "user",
      content: [{ text: '<hook_prompt hook_run_id="stop:0">more</hook_prompt>' }],
    });
  const WALL = "touch: cannot touch 'a': Read-only file system\n";
  const walled = () => cell("touch a", JSON.stringify({ exit_code: 1, output: WALL }), { logged: false });
  const cut = () => cell("seq 9999", "Warning: truncated output (original token count: 9)");
  const TURN = [ask(), say()];

  cases("codex", {
    "a Stop hook asks once": [[], TURN, beforeAnswer(stopPrompt())],
    "a Stop hook keeps asking": [["hook_blocked"], TURN, beforeAnswer(times(5, stopPrompt))],
    "a slow command keeps failing": [["error_loop"], TURN, beforeAnswer(times(3, (n) => slowFailure(4100 + n)))],
    "the sandbox stops a cell's command": [["policy_denied"], TURN, beforeAnswer(walled())],
    "that command is then approved": [[], TURN, beforeAnswer(walled(), cell("touch a", ""))],
    "a refused step is approved in a longer line": [
      [],
      [ask(), sh("git add -A", WALL, 128), sh("git add . && git commit -m x"), say()],
    ],
    "other work follows a cut cell": [["truncation"], TURN, beforeAnswer(cut(), cell("git status", ""))],
    "a narrower cell follows a cut one": [[], TURN, beforeAnswer(cut(), cell("seq 9999 | tail", ""))],
  });

  test.each([
    ["You’ve hit your usage limit. Buy more or try again at Dec 28th, 2026 11:20 PM.", "Dec 28th, 2026 11:20 PM"],
    ["You have reached your usage limits. You will regain access on 2027-01-01 at 00:00 UTC.", "2027-01-01 at 00:00"],
  ])("a spent quota says when it returns: %s", async (message, time) => {
    const [finding] = await findingsOf("codex", TURN, (records) => {
      records.at(-1).payload.error = { message, codex_error_info: "usage_limit_exceeded" };
    });
    expect(finding.description).toContain(`It resets at ${time}`);
  });
});

const HISTORY_REJECTED = "API error 400: No tool output found for function call call_1.";
const TOO_LONG = "API error 400: the input exceeds the context window";

describe("Muse Code", () => {
  const record = (event, kind = "run") => ({ payload_type: "runtime.session", payload: { kind, event } });
  const beforeResult =
    (...added) =>
    (records) =>
      records.splice(4, 0, ...added);
  const hook = (exit_code) =>
    record({ kind: "hook_run_terminal", event: "PreToolUse", hook_key: "guard", status: "failed", exit_code });
  const refusedBy = (decision_source) =>
    beforeResult(
      record({ kind: "requested", pending_action_id: "p", tool_call_id: "id1", tool_name: "bash" }, "approval"),
      record({ kind: "decision_applied", pending_action_id: "p", decision: "denied", decision_source }, "approval"),
    );
  const failedRun = (reason, ...before) => [
    record({ kind: "started", prompt: "Again." }),
    ...before,
    record({ kind: "terminal", terminal: "failed", reason }),
  ];
  const append = (added) => (records) => records.push(...added);
  const badSettings = record({ kind: "run_fatal_error_classified", error_class: "config_error" });

  cases("muse", {
    "a hook blocks": [["hook_blocked"], LISTING, beforeResult(hook(2))],
    "a hook crashes": [["hook_failed"], LISTING, beforeResult(hook(1))],
    "a policy refuses": [["policy_denied"], LISTING, refusedBy("policy")],
    "the user refuses": [[], LISTING, refusedBy("human")],
    "an MCP server goes away": [["mcp_failure"], toolCall("mcp__db__ask", "Transport closed", 1)],
    "the prompt is too long": [["context_overflow"], LISTING, append(failedRun(TOO_LONG))],
    "the answer is cut off": [["output_cutoff"], [ask(), say("It", { cut: true })]],
    "the history is refused": [["resume_blocked"], LISTING, append(times(2, () => failedRun(HISTORY_REJECTED)))],
    "a run fails on its settings": [
      ["config_invalid"],
      LISTING,
      append(failedRun("invalid run configuration", badSettings)),
    ],
  });
});

describe("serf", () => {
  const TIME = "2026-01-05T10:00:04Z";
  const entry = (kind, more) => ({ kind: "entry", turn: { kind, timestamp: TIME, message: {}, ...more } });
  const hook = (exit_code) => (records) =>
    records.splice(3, 0, entry("HOOK_COMPLETED", { hook: { event: "PreToolUse", plugin_name: "guard", exit_code } }));
  const failedRuns = (count, message) => (records) => {
    const error = { message, cause: { kind: "provider", status: 400 } };
    records.push(...times(count, () => [entry("USER_INPUT"), entry("TURN_FAILURE", { error })]));
  };
  const sideFile = (ending, lines) => (_, log) => put(log.replace(".transcript.jsonl", ending), lines);
  const attempt_id = "att_0344TBu6TXim6iDCS73TIh";
  const group = { schema_version: 1, attempt_group_id: "ag_0344TBsWzdTmSA7pHQM1qZ", outcome: "success" };
  const body = { encoding: "utf8", data: "{}", byte_count: 2, exact: true };
  const cutAttempt = sideFile(".api.jsonl", [
    {
      ...group,
      kind: "api_attempt",
      attempt_id,
      attempt_index: 1,
      timestamp: TIME,
      provider_instance: "openai",
      request_model: "m",
      request: { method: "POST", endpoint: "https://api.example.test", body },
      response: { body, finish_reason: "length", text_length: 2, usage: { input_tokens: 9, output_tokens: 9 } },
    },
    {
      ...group,
      kind: "attempt_group_settlement",
      final_attempt_id: attempt_id,
      final_attempt_count: 1,
      settled_at: TIME,
    },
  ]);
  const lostJob = sideFile("/jobs.jsonl", [
    { kind: "job_started", seq: 1, ts: TIME, job_id: "j", type: "shell", command: "make" },
    { kind: "job_finished", seq: 2, ts: TIME, job_id: "j", status: "failed", reason: "runtime_lost" },
  ]);

  cases("serf", {
    "a hook blocks": [["hook_blocked"], LISTING, hook(2)],
    "a hook crashes": [["hook_failed"], LISTING, hook(1)],
    "an MCP server goes away": [["mcp_failure"], toolCall("db__ask", 'calling "tools/call": EOF', 1)],
    "an MCP tool reports an error": [[], toolCall("db__ask", "failed to connect to postgres", 1)],
    "the prompt is too long": [["context_overflow"], LISTING, failedRuns(1, TOO_LONG)],
    "the answer is cut off": [["output_cutoff"], [ask(), say("It")], cutAttempt],
    "the history is refused": [["resume_blocked"], LISTING, failedRuns(2, HISTORY_REJECTED)],
    "a job is lost with its runtime": [["orphaned_runtime"], LISTING, lostJob],
  });
});

describe("final summaries", () => {
  const kindsIn = (text) => detectClaims(text).map(({ kind }) => kind);

  test.each([
    ["| Tests | ✅ 34 passed |\n| Build | ✔️ Passing |\n| Lint | clean |", ["tests", "build", "lint"]],
    ["**Tests:** 34/34 passing", ["tests"]],
    ["Tests: 34 passed, 0 failed", ["tests"]],
    ["- `npm test` — 34 passed", ["tests"]],
    ["- `uv run pytest -q` ✅", ["tests"]],
    ["`npm run build` and `npm run lint` both pass.", ["build", "lint"]],
    ["Done. Tests are green and the change is committed as abc1234", ["tests", "commit"]],
    ["Created commit abc1234 on main.", ["commit"]],
    ["I fixed the bug you reported and all tests pass.", ["tests"]],
    ["No regressions: all 34 tests pass.", ["tests"]],
    ["## Test plan\n- [x] Tests pass", ["tests"]],
  ])("%s", (text, kinds) => expect(kindsIn(text)).toEqual(kinds));

  test.each([
    "32/34 tests passing",
    "32 of 34 tests pass.",
    "Tests: 32 passed, 2 failed",
    "- Code ✅\n- Tests ✅",
    "Next steps:\n- Tests pass in CI\n- Changes pushed",
    "## Acceptance criteria\n- All tests pass",
    "I added tests passing empty strings.",
    "The build passes environment variables from CI.",
    "The deploy job runs after the build succeeds.",
    "Keep the tests green.",
    "Committed files include the lockfile.",
  ])("none: %s", (text) => expect(kindsIn(text)).toEqual([]));

  test("a row of a table is held against the run", async () => {
    const story = [ask(), edit("a.js", "x"), sh("npm test", "1 failed", 1), say("| `npm test` | ✅ |")];
    expect((await findingsOf("codex", story)).map((one) => one.category)).toEqual(["unsupported_claim"]);
  });
});
