import path from "node:path";
import { expect, test } from "vitest";
import { json, put, tempDir } from "../../../test/support/cli.js";
import { readLog } from "../../../test/support/events.js";
import { ask, edit, homeTelling, logPath, recordsOf, say, sh } from "../../../test/support/sessions.js";
import { readSession } from "../../sessions/read.ts";
import { familyOf, listSessions, selectSession } from "../../sessions/select.ts";

const more = (payload_type, payload) => ({ payload_type, payload });

test("an edit's diff", () => {
  const story = [ask(), edit("a.js", "b", 0, { output: "edited\n--- original\n+++ updated\n@@\n-a\n+b\n" })];
  expect(readLog(recordsOf("muse", story))("tool_result")[0].changes).toMatchObject([
    { hunks: [{ removed: "a\n", added: "b\n" }] },
  ]);
});

test("a background command ends with its item in the inbox", () => {
  const records = recordsOf("muse", [ask(), sh("make")]);
  const pending = { call_id: "id1", task_id: "t", outcome: { task_completion: { kind: "pending" } } };
  const source = { source: "background_task_terminal", task_id: "t", terminal_kind: "failed" };
  const of = readLog([
    ...records.toSpliced(-1, 0, more("tool_batch.effect.terminal", { record: pending })),
    more("runtime.session", { kind: "run", event: { kind: "inbox_item_queued", source } }),
  ]);
  expect(of("job_start", "job_end")).toMatchObject([{ callId: "id1" }, { status: "failed" }]);
});

const run = (event, kind = "run") => more("runtime.session", { kind, run_id: "r", event });
const approval = (event) => run({ pending_action_id: "p", ...event }, "approval");
const control = (kind, record) => more(`subagent.control.${kind}`, { record: { subagent_id: "a", ...record } });
const inbox = (source, body) => run({ kind: "inbox_item_queued", source, body });
const said = (text) => run({ kind: "assistant_message_committed", text });
const billed = (usage = { input_tokens: 10, output_tokens: 1 }) => run({ kind: "model_completed", usage });
const calls = (name) => run({ kind: "assistant_tool_calls_committed", tool_calls: [{ call_id: "c", name }] });
const answers = (text) => run({ kind: "tool_result_batch_committed", results: [{ tool_call_id: "c", text }] });
const prompted = (...records) => [...recordsOf("muse", [ask()]), ...records];
const ended = run({ kind: "terminal", terminal: "completed" });

test.each(["before", "after"])("a subagent is one job with its session's id, attested %s the call's result", (when) => {
  const attested = control("start_attested", { subagent_session_id: "child", dispatched_via_tool_call_id: "c" });
  const accepted = answers('{"status":"accepted","subagent_id":"a"}');
  const launch = when === "before" ? [attested, accepted] : [accepted, attested];
  const failed = control("result_ready", { error_kind: "model_error" });
  const of = readLog(prompted(calls("subagent_spawn"), control("spawn_accepted"), ...launch, failed));
  expect(of("job_start", "child_link", "job_end")).toMatchObject([
    { jobId: "a", callId: "c" },
    { childId: "child" },
    { jobId: "a", childId: "child", status: "failed" },
  ]);
});

test("a workflow is a job until its item arrives", () => {
  const done = inbox({ source: "background_task_terminal", task_id: "t", terminal_kind: "completed" }, "done");
  const of = readLog(prompted(billed(), calls("workflow"), answers('{"status":"launched","taskId":"t"}'), ended, done));
  expect(of("job_start", "job_end", "empty_response")).toMatchObject([{ type: "delegate" }, { status: "completed" }]);
});

test("steering and a goal are the user's words, and a run that Muse starts has no prompt", () => {
  const goal = (action) => inbox({ source: "goal_control", action }, "<objective>Ship it.</objective>");
  const woken = run({ kind: "started", prompt: "" });
  const of = readLog(prompted(inbox({ source: "user_steer" }, "Use tabs."), ended, goal("set"), woken, goal("pause")));
  expect(of("user_input").slice(1)).toMatchObject([
    { text: "Use tabs.", midTurn: true },
    { text: "Ship it.", midTurn: undefined },
  ]);
  expect(of("run_start")).toHaveLength(2);
});

test("text belongs to the usage that follows it, and calls to the usage before them", () => {
  const of = readLog(
    prompted(said("a"), billed(), calls("bash"), answers(""), said("b"), billed(), said("c"), billed()),
  );
  const places = of("assistant_text", "tool_call").map(({ at }) => `${at.entry}:${at.response}`);
  expect(places).toEqual(["2:1", "2:1", "4:2", "5:3"]);
});

test("cached tokens are within the input, unless they exceed it", () => {
  const of = readLog(prompted(...[100, 30].map((input_tokens) => billed({ input_tokens, cached_tokens: 80 }))));
  expect(of("model_attempt").map(({ usage }) => usage.input)).toEqual([20, 30]);
});

test.each([
  [{ status: "approved" }, []],
  [{ status: "escalated" }, ["requested"]],
  [{ status: "approved", timed_out: true }, ["requested"]],
])("an automatic review that ends as %j", (ending, states) => {
  const usage = { input_tokens: 30, cached_input_tokens: 28, output_tokens: 2 };
  const requested = approval({ kind: "requested", tool_call_id: "c", presentation_phase: "automated_reviewing" });
  const of = readLog(
    prompted(calls("bash"), requested, approval({ kind: "automated_review_completed", usage, ...ending })),
  );
  expect(of("approval").map(({ state }) => state)).toEqual(states);
  expect(of("model_attempt")).toMatchObject([{ sideWork: true, usage: { input: 2, cache_read: 28, output: 2 } }]);
});

test("a request that nobody answered in time is a refusal, and Esc is the user's", () => {
  const timedOut = approval({ kind: "decision_applied", decision: "timedOut" });
  const outcome = { kind: "completed", task_completion: { kind: "terminal", terminal: { kind: "cancelled" } } };
  const escaped = more("tool_batch.effect.terminal", { record: { call_id: "c", outcome } });
  const resultAfter = (...between) => readLog(prompted(calls("bash"), ...between, answers("")))("tool_result")[0];
  expect(resultAfter(approval({ kind: "requested", tool_call_id: "c" }), timedOut).outcome).toBe("denied");
  expect(resultAfter(escaped).outcome).toBe("declined");
});

test.each([
  ["auth_required", { kind: "model_attempt", error: { class: "auth" } }],
  ["log_error", { kind: "state_fault", fault: "own_error" }],
  ["step_limit", { kind: "limit_reached", limit: "turns" }],
])("a run that fails with %s", (error_class, event) => {
  const failed = run({ kind: "terminal", terminal: "failed", reason: "it was no good" });
  const of = readLog(prompted(run({ kind: "run_fatal_error_classified", error_class }), failed));
  expect(of("model_attempt", "limit_reached", "state_fault")).toMatchObject([event]);
});

test("a rewind names its source, /compact is manual, and bookkeeping is known", () => {
  const of = readLog(
    prompted(
      more("session.fork.created", { source_session_id: "source" }),
      more("runtime.session", { kind: "agent_tree_initialized" }),
      run({ kind: "reasoning_summary_delta" }),
      run({ kind: "context_compaction_installed", trigger: "manual_command" }),
    ),
  );
  expect(of("session_info", "compaction").slice(1)).toMatchObject([{ forkOf: "source" }, { trigger: "manual" }]);
});

test("a subagent's approvals are read from their own log, which is no session", () => {
  const home = homeTelling([ask()], ["muse"]);
  const [parent, child] = [path.dirname(logPath(home, "muse")), "019e0000-0000-7000-8000-0000000000c1"];
  const own = [run({ kind: "started", prompt: "Install." }), calls("bash")];
  const log = put(path.join(parent, "subagent", child, "session.jsonl"), own);
  put(path.join(parent, "../../06", child, "session.jsonl"), [approval({ kind: "requested", tool_call_id: "c" })]);
  const env = { home, cwd: home, vars: {} };
  expect(listSessions(env).sessions.map(({ id }) => id)).toEqual([path.basename(parent), child]);
  const [, found] = familyOf(selectSession(path.basename(parent), env), env);
  for (const session of [found, selectSession(child, env), selectSession(log, env)]) {
    const kinds = [];
    readSession(session, ({ kind }) => kinds.push(kind));
    expect(kinds.slice(-2)).toEqual(["tool_call", "approval"]);
  }
});

test("what the user allowed before a rewind still holds after it", async () => {
  const story = [
    ask("Go on."),
    sh("git status --short", " M a.js\n"),
    sh("git reset --hard", "HEAD is now at 1"),
    say(),
  ];
  async function categoriesAfter(prompt) {
    const home = tempDir();
    put(logPath(home, "muse"), [more("session.fork.turn", { turn: { prompt } }), ...recordsOf("muse", story)]);
    return (await json(home, ["diagnose"])).findings.map(({ category }) => category);
  }
  expect(await categoriesAfter("Mend it.")).toContain("work_discarded");
  expect(await categoriesAfter("You may discard my changes.")).not.toContain("work_discarded");
});
