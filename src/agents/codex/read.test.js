import { describe, expect, test } from "vitest";
import { json, put, tempDir } from "../../../test/support/cli.js";
import { minute, outcomesOf, readLog } from "../../../test/support/events.js";

const item = (payload, at) => ({ type: "response_item", payload, ...(at && { timestamp: minute(at) }) });
const event = (payload) => ({ type: "event_msg", payload });
const user = (...texts) => item({ type: "message", role: "user", content: texts.map((text) => ({ text })) });
const logOf = (records) =>
  [
    { type: "session_meta", payload: { id: "s", cwd: "/shop", history_mode: "legacy" } },
    user("Go."),
    ...records.flat(),
  ].map((record) => ({ timestamp: minute(0), ...record }));
const read = (...records) => readLog(logOf(records));
const call = (call_id, name, args, at) =>
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(args) }, at);
const output = (call_id, output, at) => item({ type: "function_call_output", call_id, output }, at);
const cell = (call_id, input) => item({ type: "custom_tool_call", call_id, name: "exec", input });
const printed = (id, report) =>
  output(id, `Script completed\nOutput:\n${JSON.stringify({ chunk_id: "0", ...report })}`);
const ran = (id, code, text) => [
  call(id, "shell_command", { command: id }),
  output(id, `Exit code: ${code}\nOutput:\n${text}`),
];

test("a patch's result has the diff of its event", () => {
  const changes = { "/shop/a.js": { type: "update", unified_diff: "@@ -4 +4 @@\n-a\n+b\n", move_path: "/shop/b.js" } };
  const of = read(
    call("a", "apply_patch", {}),
    event({ type: "patch_apply_end", call_id: "a", changes }),
    output("a", "Done"),
  );
  expect(of("tool_result")[0].changes).toEqual([
    {
      path: "/shop/b.js",
      movedFrom: "/shop/a.js",
      change: "modify",
      hunks: [{ removed: "a\n", added: "b\n", line: 4 }],
    },
  ]);
});

test("a command has its own folder and language, or the session's", () => {
  const of = read(
    call("a", "shell", { command: ["pwsh.exe", "-NoProfile", "-Command", "dir"], workdir: "C:\\web" }),
    call("b", "exec_command", { cmd: "ls" }),
    user("<environment_context><shell>cmd</shell></environment_context>"),
    event({
      type: "item_completed",
      item: { type: "CommandExecution", id: "exec-1", command: "dir", cwd: "file:///a%20b" },
    }),
  );
  expect(of("tool_call").map(({ action }) => action)).toMatchObject([
    { command: "dir", cwd: "C:\\web", dialect: "powershell" },
    { cwd: "/shop", dialect: undefined },
    { cwd: "/a b", dialect: "cmd" },
  ]);
});

test("instructions, answers and the user's own command", () => {
  const of = read(
    user("# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>"),
    user("<skill>\n<name>ship</name>\n<path>/s</path>\nPush.\n</skill>"),
    call("a", "request_user_input", { questions: [{ id: "q", question: "Where?" }] }),
    output("a", '{"answers":{"q":{"answers":["Here"]}}}'),
    user("<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nno rule\n</result>"),
  );
  expect(of("instructions", "tool_result", "user_shell_output")).toMatchObject([
    { source: "file", name: "/shop/AGENTS.md", text: "Use tabs." },
    { source: "skill", name: "ship", text: "Push." },
    { answers: [{ question: "Where?", answer: "Here" }] },
    { text: "no rule", exitCode: 2 },
  ]);
});

describe("a job's last output comes before its end", () => {
  const endOf = (...records) => read(...records)("tool_result", "job_end").filter((one) => one.ofJob ?? one.jobId);
  const failed = [
    { kind: "tool_result", outcome: "error", text: "broken" },
    { kind: "job_end", status: "failed", exitCode: 1 },
  ];
  const make = cell("a", 'text(JSON.stringify(await tools.exec_command({cmd:"make"})))');

  test("from a poll", () => {
    const events = endOf(
      call("a", "exec_command", { cmd: "make" }),
      output("a", "Process running with session ID 7\nOutput:\n"),
      call("b", "write_stdin", { session_id: 7 }),
      event({ type: "item_completed", item: { type: "CommandExecution", id: "a", exit_code: 1 } }),
      output("b", "Process exited with code 1\nOutput:\nbroken"),
    );
    expect(events).toMatchObject(failed);
  });

  test("from a poll in a cell", () => {
    const poll = [cell("b", 'tools.write_stdin({"session_id":7})'), printed("b", { exit_code: 1, output: "broken" })];
    expect(endOf(make, printed("a", { session_id: 7, output: "" }), poll)).toMatchObject(failed);
  });

  test("from a wait for a cell", () => {
    const wait = [call("b", "wait", { cell_id: "4" }), printed("b", { exit_code: 1, output: "broken" })];
    expect(endOf(make, output("a", "Script running with cell ID 4\nOutput:\n"), wait)).toMatchObject(failed);
  });
});

test.each([
  ["{cmd:`wc $" + "{n}`}", ["wc $" + "{n}"]],
  ["{workdir: dir, cmd: 'echo \\'a\\''}", ["echo 'a'"]],
  ["{cmd: chosen}", []],
])("the commands of a cell that calls with %s", (args, commands) => {
  const calls = read(cell("a", `tools.exec_command(${args})`), output("a", "Script completed\nOutput:\n"))("tool_call");
  expect(calls.slice(1).map(({ action }) => action.command)).toEqual(commands);
});

test.each([
  ["mkdir a; ".repeat(200), "rejected by user", "declined"],
  ["echo rejected by user", "blocked by policy", "denied"],
])("the reason of a refusal follows the command", (script, reason, outcome) => {
  const refusal = `exec_command failed for \`${script}\`: CreateProcess { message: "Rejected(\\"${reason}\\")" }`;
  expect(outcomesOf(read(call("a", "exec_command", {}), output("a", refusal))("tool_result"))).toEqual([outcome]);
});

test("a warning that every command prints is no refusal", () => {
  const warning = "/opt/init: line 3: /bin/ps: Operation not permitted\n";
  const of = read(
    ran("a", 0, warning),
    ran("b", 1, warning),
    ran("c", 1, `${warning}touch: /x: Operation not permitted\n`),
  );
  expect(outcomesOf(of("tool_result"))).toEqual(["ok", "error", "denied"]);
});

test("an abort that is logged as an error cancels the run", () => {
  const aborted = event({ type: "task_complete", error: { message: "request was aborted" } });
  expect(outcomesOf(read(aborted)("run_end"))).toEqual(["cancelled"]);
});

describe("a call that is logged only once it has run", () => {
  const usage = { input_tokens: 9, output_tokens: 1 };
  const counted = event({ type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } });
  const late = (seconds) => [
    call("a", "shell", { command: ["make"] }, 15),
    output("a", JSON.stringify({ output: "", metadata: { exit_code: 0, duration_seconds: seconds } }), 15),
  ];
  const answerTo = (command, ...records) => {
    const home = tempDir();
    return json(home, [command, put(`${home}/log.jsonl`, logOf(records))]);
  };
  const waitsIn = async (...records) =>
    (await answerTo("diagnose", ...records)).findings.flatMap(
      ({ evidence }) => evidence.metrics["silence.waiting_for"] ?? [],
    );

  test("took the time that its result states", async () => {
    expect((await answerTo("trace", late(890))).runs[0].tools.time_ms).toBe(890_000);
    expect(await waitsIn(late(890))).toEqual([]);
  });

  test("waited for approval from when its response was counted", async () => {
    expect(await waitsIn(counted, late(10))).toEqual(["approval"]);
  });
});
