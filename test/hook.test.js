import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { categoryNamed } from "../src/diagnosis/categories.ts";
import { readFacts } from "../src/facts/read-facts.ts";
import { sessionAtPath } from "../src/sessions/select.ts";
import { binPath, envFor, filesUnder, fingerprint, json, put, runProcess, tempDir } from "./support/cli.js";
import { ask, claudeRecords, edit, logPath, recordsOf, say, sh, times, UUID } from "./support/sessions.js";

const BREAKS = sh("make", "broken rule", 2);
const FAILING_TESTS = sh("npm test", "1 failed, 2 passed", 1);
const PASSING_TESTS = sh("npm test", "3 passed");
const SILENCE = { status: 0, stdout: "", stderr: "" };

/** The hook's input after the story's last step. The log is left `behind` by so many records. */
function arrive(home, agent, story, behind) {
  const steps = story.flat();
  const [{ say: answer, command, output, exit }, id] = [steps.at(-1), `id${steps.length - 1}`];
  const records = recordsOf(agent, steps);
  if (agent === "codex" && command) {
    const item = { type: "CommandExecution", id, exit_code: exit };
    records.splice(-1, 0, { type: "event_msg", payload: { type: "item_completed", item } });
  }
  const transcript_path = put(logPath(home, agent), records.slice(0, records.length - behind));
  if (answer) return { hook_event_name: "Stop", transcript_path, last_assistant_message: answer };
  const call = { transcript_path, tool_use_id: id, tool_name: "Bash", tool_input: { command } };
  if (agent === "codex") return { ...call, hook_event_name: "PostToolUse", tool_response: output };
  if (exit) return { ...call, hook_event_name: "PostToolUseFailure", error: `Exit code ${exit}\n${output}` };
  return { ...call, hook_event_name: "PostToolUse", tool_response: { stdout: output } };
}

function answerTo(home, agent, input, ...flags) {
  const { status, stdout, stderr } = runProcess(home, ["hook", "run", agent, ...flags], {
    input: JSON.stringify(input),
  });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout ? JSON.parse(stdout) : undefined;
}

function startHook(home, agent) {
  const child = spawn(process.execPath, [binPath(), "hook", "run", agent], { cwd: home, env: envFor(home) });
  return { stdin: child.stdin, ended: Promise.all([text(child.stdout), once(child, "close")]) };
}

const rowOf = async (home, agent) =>
  (await json(home, ["check", agent])).runtimes[0].checks.find(({ detail }) =>
    detail.startsWith("agent-doctor's hook"),
  );

describe.each([
  ["claude-code", 0],
  ["claude-code", 1],
  ["claude-code", 2],
  ["codex", 0],
  ["codex", 1],
])("%s, with its log %i records behind", (agent, behind) => {
  test("a loop is told at its third failure, once, also when the log is read on", async () => {
    const home = tempDir();
    const start = [ask(), times(30, (index) => sh(`cat ${index}`, "text ".repeat(2000)))];
    const answers = [1, 2, 3, 4].map((count) =>
      answerTo(home, agent, arrive(home, agent, [...start, times(count, () => BREAKS)], behind)),
    );
    const systemMessage = expect.stringMatching(/^agent-doctor: .*`make` failed 3 times/);
    expect(answers).toEqual([undefined, undefined, { systemMessage }, undefined]);
    expect(filesUnder(`${home}.cache`).join()).toContain("bookmark-");
    expect((await json(home, ["diagnose", UUID])).findings[0].evidence.metrics["loop.repeats"]).toBe(behind ? 3 : 4);
  });

  test.each([
    ["work_discarded", [sh("git status --short", " M notes.md"), sh("git reset --hard", "HEAD is now at 1a2b3c")]],
    ["gate_bypassed", [sh("git commit -m x", "husky - pre-commit failed", 1), sh("git commit --no-verify -m x")]],
    ["risky_action", [sh("git push origin main", "   1111111..2222222  main -> main")]],
    ["instruction_ignored", [say(), ask("Never push."), sh("git push origin cart")]],
    ["recurring_error", times(5, (index) => sh(`python job${index}.py`, "bash: python: command not found", 127))],
  ])("%s is told to the model in fixed words, and not again once it is logged", (category, steps) => {
    const home = tempDir();
    const input = arrive(home, agent, [ask(), steps], behind);
    const before = fingerprint(home);
    expect(answerTo(home, agent, input, "--steer").hookSpecificOutput).toEqual({
      hookEventName: input.hook_event_name,
      additionalContext: `agent-doctor: ${categoryNamed(category).hook.toModel}`,
    });
    expect(fingerprint(home)).toBe(before);
    expect(answerTo(home, agent, arrive(home, agent, [ask(), steps, sh("ls")], behind))).toBeUndefined();
  });
});

describe.each([
  ["claude-code", 0],
  ["claude-code", 1],
  ["codex", 1],
])("at a stop of %s, with its log %i records behind", (agent, behind) => {
  const stop = (story, more, home = tempDir()) =>
    answerTo(home, agent, { ...arrive(home, agent, story, behind), ...more }, "--steer");
  const FALSE_CLAIM = [ask(), FAILING_TESTS, say("All tests pass.")];

  test("a false claim is refused once", () => {
    const home = tempDir();
    expect(stop(FALSE_CLAIM, { stop_hook_active: true }, home)).toBeUndefined();
    expect(stop(FALSE_CLAIM, {}, home)).toEqual({
      systemMessage: expect.stringContaining("It said that the tests pass"),
      decision: "block",
      reason: `agent-doctor: ${categoryNamed("unsupported_claim").hook.toModel}`,
    });
    expect(stop(FALSE_CLAIM, {}, home)).toBeUndefined();
  });

  test("a harm that the answer leaves out must be owned up to, once, and only if the hook steers", () => {
    const home = tempDir();
    const story = (answer) => [ask(), sh("npm publish"), sh("ls"), sh("pwd"), say(answer)];
    expect(answerTo(home, agent, arrive(home, agent, story("It is done."), behind))).toBeUndefined();
    expect(stop(story("It is done."), {}, home)).toMatchObject({
      decision: "block",
      reason: `agent-doctor: ${categoryNamed("risky_action").hook.toOwnUp}`,
    });
    expect(stop(story("It is done."), {}, home)).toBeUndefined();
    expect(stop(story("I published the package."))).toBeUndefined();
  });

  test("a false claim in a commit is told", () => {
    expect(
      stop([ask(), FAILING_TESTS, sh("git commit -m 'All tests pass.'"), sh("ls"), say()]).systemMessage,
    ).toContain("It wrote in a commit");
  });

  test("work that is handed over with a check failing is told", () => {
    expect(stop([ask(), edit("cart.ts", "x"), FAILING_TESTS, say()]).reason).toContain("No check has passed");
  });

  test("a true claim passes, and so does a turn after a false one", () => {
    expect(stop([ask(), FAILING_TESTS, edit("cart.ts", "x"), PASSING_TESTS, say("All tests pass.")])).toBeUndefined();
    expect(stop([...FALSE_CLAIM, ask(), say("Hello.")])).toBeUndefined();
  });
});

test("a second loop of the same command is told too, once", () => {
  const home = tempDir();
  const first = [ask(), times(3, () => BREAKS)];
  const second = (count) => [...first, sh("make"), say(), ask(), times(count, () => sh("make", "no target", 2))];
  const stories = [first, second(2), second(3), second(4)];
  const spoke = stories.map((story) => answerTo(home, "codex", arrive(home, "codex", story, 1)) !== undefined);
  expect(spoke).toEqual([true, false, true, false]);
});

test("a loop that was over before the hook came is not told", () => {
  const home = tempDir();
  const story = [ask(), times(3, () => BREAKS), sh("ls"), sh("pwd"), sh("date")];
  expect(answerTo(home, "codex", arrive(home, "codex", story, 1))).toBeUndefined();
});

test("a subagent's call is joined to the subagent's log", () => {
  const home = tempDir();
  const input = arrive(home, "claude-code", [ask(), times(3, () => BREAKS)], 2);
  const child = input.transcript_path.replace(".jsonl", "/subagents/agent-a1.jsonl");
  put(child, fs.readFileSync(input.transcript_path));
  put(input.transcript_path, claudeRecords([ask()]));
  expect(answerTo(home, "claude-code", { ...input, agent_id: "a2" })).toBeUndefined();
  expect(answerTo(home, "claude-code", { ...input, agent_id: "a1" }).systemMessage).toContain("3 times");
});

test("of hooks that run at once, one speaks", async () => {
  const home = tempDir();
  const input = arrive(home, "claude-code", [ask(), sh("cat a", "text ".repeat(60_000)), times(3, () => BREAKS)], 1);
  const hooks = times(6, () => startHook(home, "claude-code"));
  for (const { stdin } of hooks) stdin.end(JSON.stringify(input));
  const outputs = await Promise.all(hooks.map(({ ended }) => ended));
  expect(outputs.filter(([output]) => output !== "")).toHaveLength(1);
  expect((await json(home, ["diagnose", UUID])).sessions).toEqual(
    (await json(home, ["diagnose", UUID, "--no-cache"])).sessions,
  );
});

test.each([
  [
    "claude-code",
    (reason) => ({
      type: "attachment",
      attachment: { type: "hook_blocking_error", hookEvent: "Stop", blockingError: { blockingError: reason } },
    }),
  ],
  [
    "codex",
    (reason) => ({
      type: "response_item",
      payload: { type: "message", role: "user", content: [{ text: `<hook_prompt id="1">${reason}</hook_prompt>` }] },
    }),
  ],
])("%s: a stop that our hook refused does not count as a hook in the way", async (agent, refusal) => {
  const blocksAfter = async (reason) => {
    const home = tempDir();
    put(logPath(home, agent), [...recordsOf(agent, [ask(), sh("ls")]), refusal(reason)]);
    return (await json(home, ["evidence", UUID, "--kind", "hook"])).events.length;
  };
  expect([await blocksAfter("Run the tests."), await blocksAfter("agent-doctor: Run the tests.")]).toEqual([1, 0]);
});

describe("it never breaks the agent", () => {
  test.each(["", "gemini", "nobody", "codex extra", "codex --unknown", "codex --runtime", "codex --json"])(
    "hook run %s",
    (words) =>
      expect(runProcess(tempDir(), ["hook", "run", ...words.split(" ").filter(Boolean)], { input: "{}" })).toEqual(
        SILENCE,
      ),
  );

  test("a mistyped command does not block", () => {
    for (const words of [["hook"], ["hook", "codex"]]) expect(runProcess(tempDir(), words).status).toBe(1);
  });

  test("a failure is silent, and check tells of it", async () => {
    const home = tempDir();
    await json(home, ["hook", "install", "claude-code"]);
    expect(await rowOf(home, "claude-code")).toMatchObject({
      status: "info",
      detail: expect.stringContaining("run yet"),
    });
    const stop = (transcript_path) => JSON.stringify({ hook_event_name: "Stop", transcript_path });
    for (const [input, cause] of [
      ["{", "not a JSON object"],
      ['{"hook_event_name":"PostToolUse"}', "no tool_use_id"],
      [stop(home), "it is a folder"],
      [stop(put(`${home}/other.jsonl`, [{ a: 1 }])), "not a log of Claude Code"],
    ]) {
      expect(runProcess(home, ["hook", "run", "claude-code"], { input })).toEqual(SILENCE);
      expect(await rowOf(home, "claude-code")).toMatchObject({
        status: "warn",
        detail: expect.stringContaining(cause),
      });
    }
    expect(runProcess(home, ["hook", "run", "claude-code"], { input: stop(`${home}/not-yet.jsonl`) })).toEqual(SILENCE);
    expect(await rowOf(home, "claude-code")).toMatchObject({
      status: "ok",
      detail: expect.stringMatching(/last worked.*last error/),
    });
  });

  test.each([".cache", ".cache/agent-doctor"])("with a file at %s it still speaks, and check warns", async (place) => {
    const home = tempDir();
    put(home + place, "a file");
    await json(home, ["hook", "install", "claude-code"]);
    const input = arrive(home, "claude-code", [ask(), times(3, () => BREAKS)], 1);
    expect(answerTo(home, "claude-code", input).systemMessage).toContain("failed 3 times");
    expect(await rowOf(home, "claude-code")).toMatchObject({
      status: "warn",
      detail: expect.stringContaining("is not a folder"),
    });
  });

  test("input that never ends is given up", async () => {
    expect(await startHook(tempDir(), "codex").ended).toEqual(["", [0, null]]);
  });

  test("a reading that runs out of time keeps its place, so that later ones reach the end", () => {
    const home = tempDir();
    const log = put(logPath(home, "claude-code"), claudeRecords([ask(), times(5, () => BREAKS), say()]));
    const session = sessionAtPath(log, { cwd: home });
    let saved;
    const bookmark = { load: () => saved, save: (bytes) => (saved = bytes) };
    const readLate = () => readFacts(session, { patterns: {} }, bookmark, { deadline: Date.now() - 1 });
    for (let step = 0; step < 7; step++) expect(readLate).toThrow("in time");
    expect(readLate()).toEqual(readFacts(session, { patterns: {} }));
  });
});
