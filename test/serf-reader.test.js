import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { serf } from "../src/agents/serf/index.js";
import { goJson, rawArguments } from "../src/agents/serf/raw-json.js";
import { readSession } from "../src/sessions/read.js";
import { filesUnder, homeWith, put, tempDir, truthOf } from "./support/cli.js";

const ID = "0344Qb4pdH1H75detRg490";
const environment = (home) => ({ home, cwd: home, vars: {}, platform: "linux", now: 0 });

function readFrom(home, id) {
  const events = [];
  const [session] = serf.store.list(environment(home), id).sessions;
  const coverage = readSession(session, (event) => events.push(event));
  return { session, coverage, of: (kind) => events.filter((event) => event.kind === kind) };
}

const turn = (kind, content = [], more = {}) => ({ kind, message: { role: "user", content }, ...more });
const user = turn("USER_INPUT", [{ kind: "text", text: "Go on" }]);
const says = turn("ASSISTANT", [{ kind: "text", text: "Done" }]);
const calls = (name, input) =>
  turn("ASSISTANT", [{ kind: "tool_call", tool_call: { id: "c", name, arguments: input } }]);
const returns = (content, is_error = false) =>
  turn("TOOL_RESULTS", [{ kind: "tool_result", tool_result: { tool_call_id: "c", content, is_error } }]);

function storeWith(turns, bucket = "home-dev-0123456789") {
  const home = tempDir();
  const sessions = path.join(home, ".local/state/evener/projects", bucket, "sessions");
  const entries = turns.map((each, seq) => ({ kind: "entry", seq, turn: each }));
  put(path.join(sessions, `${ID}.transcript.jsonl`), [
    { kind: "header", format_version: 2, session_id: ID },
    ...entries,
  ]);
  return { home, sessions };
}

const readTurns = (...turns) => readFrom(storeWith(turns).home, ID);

test.each([
  ["end_turn", [user, calls("communicate", { end_turn: true }), returns("ok")], ["completed"]],
  ["a final text", [user, says, user, says], ["completed", "completed"]],
  ["a refused answer", [user, calls("communicate", { end_turn: true }), returns("no", true)], []],
  ["a call with no result", [user, calls("shell", {})], []],
  ["a resume after a death", [user, calls("shell", {}), user, says], ["abandoned", "completed"]],
  ["an interruption", [user, turn("STEERING", [], { steering_kind: "interrupted" })], ["cancelled"]],
  ["a failed turn", [user, turn("TURN_FAILURE")], ["failed"]],
])("how runs end after %s", (_, turns, outcomes) => {
  const ends = readTurns(...turns).of("run_end");
  expect(ends.map((end) => end.outcome)).toEqual(outcomes);
});

test.each([
  ["fine\n[exit 0]", "ok", 0],
  ["broken\n[exit 2]\n", "error", 2],
  ["it printed [exit 1] and went on\n[exit 0]", "ok", 0],
  ["exit_code=3 duration_ms=5 timed_out=false", "error", 3],
  ["[stopped by the runtime limit]", "timeout", undefined],
])("a shell result %j is %s", (text, outcome, exitCode) => {
  const [result] = readTurns(calls("shell", { command: "make" }), returns(text)).of("tool_result");
  expect(result).toMatchObject({ outcome, exitCode, isError: false });
});

test("a hook's exit code 2 blocks, and any other but 0 is a failure", () => {
  const hooks = [0, 1, 2].map((exit_code) => turn("HOOK_COMPLETED", [], { hook: { event: "Stop", exit_code } }));
  const events = readTurns(...hooks).of("hook");
  expect(events.map((hook) => hook.outcome)).toEqual(["ok", "failed", "blocked"]);
});

test("tokens are the same with and without the API log", () => {
  const { session, tokens } = truthOf("serf/evener-ok-basic");
  const home = homeWith("serf/evener-ok-basic");
  const input = ({ of }) => of("model_attempt").reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0);
  expect(input(readFrom(home, session))).toBe(tokens.input);
  fs.rmSync(filesUnder(home).find((file) => file.endsWith(".api.jsonl")));
  const without = readFrom(home, session);
  expect(input(without)).toBe(tokens.input);
  expect(without.coverage.not_recorded).toEqual(["latency", "retries"]);
});

test("a response that was falsely recorded as empty has its true size", () => {
  const scenario = "serf/serf-ok-false-empties";
  const attempts = readFrom(homeWith(scenario), truthOf(scenario).session).of("model_attempt");
  expect(attempts.filter(({ recorded }) => !recorded.textLength && !recorded.toolCallCount)).not.toEqual([]);
  expect(attempts.filter(({ textLength, toolCallCount }) => !textLength && !toolCallCount)).toEqual([]);
});

test("buckets named with 16 hex digits are found, and other folders are not", () => {
  const found = (bucket) => serf.store.list(environment(storeWith([user], bucket).home)).sessions.length;
  expect([found("0123456789abcdef"), found("backup")]).toEqual([1, 0]);
});

test("ids in a file cannot lead out of the store", () => {
  const { home, sessions } = storeWith([user]);
  put(path.join(sessions, "../outside.transcript.jsonl"), "");
  put(path.join(sessions, `${ID}.meta.json`), JSON.stringify({ job_tree_root_session_id: "../.." }));
  put(path.join(sessions, ID, "jobs.jsonl"), [
    { kind: "delegate_created", seq: 1, delegate_id: "__proto__", delegate: { child_session_id: "../outside" } },
  ]);
  const { session } = readFrom(home, ID);
  expect(session.files.filter((file) => !file.startsWith(sessions))).toEqual([]);
  expect(serf.store.childFinder(environment(home))(session)).toEqual([]);
});

test("side files that cannot be read are named, and the conversation is still read", () => {
  const { home, sessions } = storeWith([user, says]);
  for (const name of [`${ID}.api.jsonl`, `${ID}.meta.json`, `${ID}/jobs.jsonl`])
    fs.mkdirSync(path.join(sessions, name), { recursive: true });
  const { coverage, of } = readFrom(home, ID);
  expect(coverage.unreadable.map(({ error }) => error)).toEqual(Array(3).fill("it is a folder"));
  expect(of("entry")).toHaveLength(2);
});

test("arguments keep their spelling, and other JSON gets Go's", () => {
  const [first, second] = [String.raw`{"a":"\u003c\\","arguments":[1.0,"}\"arguments\":"]}`, "null"];
  expect(rawArguments(`[{"arguments":${first},"type":"f"},{"arguments":${second}}]`)).toEqual([first, second]);
  expect(goJson({ b: ["<"], 10: null, 9: 1 })).toBe(String.raw`{"10":null,"9":1,"b":["\u003c"]}`);
});

const completion = (status) => turn("TURN_COMPLETION", [], { completion: { status, duration_ms: 7 } });

test.each([
  ["completed", "completed"],
  ["failed", "failed"],
  ["interrupted", "cancelled"],
])("a turn that the log calls %s", (status, outcome) => {
  const marks = [turn("COMMUNICATE"), turn("NOTICE", [], { notice: { kind: "tool_repair" } })];
  const turns = [turn("NOTES_CONTEXT"), user, calls("glob", {}), ...marks, returns(""), completion(status)];
  const { of, coverage } = readTurns(...turns);
  expect(of("run_end")).toMatchObject([{ outcome, durationMs: 7 }]);
  expect(coverage.unknown_kinds).toEqual({});
});

test("a turn at its limit, and one that is reopened after a crash", () => {
  const limit = turn("NOTICE", [], { notice: { kind: "turn_limit", turn_limit: { max_tool_rounds_per_input: 5 } } });
  const { of } = readTurns(user, turn("TURN_REOPEN"), calls("glob", {}), returns(""), limit, completion("completed"));
  expect(of("run_end").map(({ outcome }) => outcome)).toEqual(["abandoned", "cancelled"]);
  expect(of("limit_reached")).toMatchObject([{ limit: "turns", value: 5 }]);
});

test("what a compaction copies is not done twice", () => {
  const round = [user, calls("glob", {}), returns("")];
  const { of } = readTurns(
    ...round,
    turn("SUMMARY"),
    ...round.map((each, index) => ({ ...each, original_ordinal: index })),
  );
  expect([of("user_input").length, of("tool_call").length, of("entry").length]).toEqual([1, 1, 7]);
});

test("the user's steering is the user's word", () => {
  const steer = turn("STEERING", [{ kind: "text", text: "Use tabs" }], { steering_source: "user" });
  const { of } = readTurns(user, calls("glob", {}), returns(""), steer);
  expect(of("user_input")[1]).toMatchObject({ text: "Use tabs", midTurn: true });
  expect(of("notice")).toEqual([]);
});

test("a job whose command failed has ended", () => {
  const { home, sessions } = storeWith([user]);
  put(path.join(sessions, ID, "jobs.jsonl"), [
    { kind: "job_started", seq: 1, job_id: "j" },
    { kind: "job_finished", seq: 2, job_id: "j", status: "command_exited_nonzero", exit_code: 2 },
  ]);
  expect(readFrom(home, ID).of("job_end")).toMatchObject([{ status: "failed", exitCode: 2 }]);
});
