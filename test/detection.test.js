import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { json, put, tempDir } from "./support/cli.js";
import {
  AGENTS,
  ask,
  claudeRecords,
  codexRecords,
  edit,
  homeTelling,
  logPath,
  read,
  say,
  sh,
  times,
} from "./support/sessions.js";

const FAILING = "FAIL cart\n1 failed";
const failingTest = (more) => sh("npm test", FAILING, 1, more);
const big = (input, cached, more) => sh(`ls ${input}-${cached}`, "a", 0, { usage: { input, cached }, ...more });

async function categoriesByAgent(home) {
  const { findings } = await json(home, ["diagnose", "--all"]);
  return Object.fromEntries(
    AGENTS.map((agent) => [agent, findings.filter((one) => one.runtime === agent).map((one) => one.category)]),
  );
}

const forAll = (categories) => Object.fromEntries(AGENTS.map((agent) => [agent, categories]));

describe("the same story gives the same findings under every agent", () => {
  const BROKEN = {
    "only the free text differs": ["error_loop", times(3, (n) => failingTest({ note: `try ${n}` }))],
    "only times and ids differ": [
      "error_loop",
      times(3, (n) => sh("make", `10:0${n}:11 pid 40${n}: died after 1.${n}s`, 2)),
    ],
    "two failing calls alternate": ["error_loop", times(3, () => [edit("a.js", "x", 1), failingTest()])],
    "one edit is made again between failures": ["error_loop", times(3, () => [edit("a.js", "x"), failingTest()])],
    "a cycle of three": ["error_loop", times(3, () => [sh("git status", "clean"), read("a.js"), failingTest()])],
    "a probe fails ten times": ["error_loop", times(10, () => sh("sleep 1; curl localhost", "refused", 7))],
    "one file is read five times": ["call_loop", times(5, () => read("a.js"))],
    "a warm cache falls to the system prompt": ["cache_miss", [big(500, 90_000), big(76_000, 15_000)]],
    "a token is printed": ["secret_exposure", [sh("env", `GH=ghp_${"aB3".repeat(12)}`)]],
  };
  test.each(Object.entries(BROKEN))("%s", async (_, [category, steps]) => {
    expect(await categoriesByAgent(homeTelling([ask(), ...steps, say()]))).toEqual(forAll([category]));
  });

  const HEALTHY = {
    "one retry": times(2, () => failingTest()),
    "failures between different edits": [...times(4, (n) => [edit("a.js", `v${n}`), failingTest()]), sh("npm test")],
    "failures between different commands": times(4, (n) => [sh(`npm install p${n}`), failingTest()]),
    "the number of failures falls": times(4, (n) => sh("npm test", `${9 - n} failed`, 1)),
    "one search that finds nothing, repeated": times(3, () => sh("cd src && grep -r 'a|b' .", "", 1)),
    "a server is waited for": times(4, () => [sh("curl localhost", "refused", 7), sh("sleep 2")]),
    "polling whose output moves": times(8, (n) => sh("./status", `${n}0%`)),
    "polling with sleeps": times(8, () => sh("sleep 5 && ./status", "pending")),
    "a read after each edit": times(6, (n) => [edit("b.js", `v${n}`), read("a.js")]),
    "one run for each request": times(6, () => [failingTest(), say("It fails."), ask()]),
    "a cold cache after a pause": [big(500, 90_000), say(), { ...ask(), pause: 400 }, big(91_000, 0)],
    "a cold cache after a change of model": [big(500, 90_000), big(91_000, 0, { model: "other" })],
    "a rewound prompt": [big(500, 90_000), big(45_000, 15_000)],
    "a placeholder and a hash": [sh("cat doc", `AKIAIOSFODNN7EXAMPLE ghp_${"x".repeat(36)} ${"3f".repeat(20)}`)],
    "a file that quotes errors": [
      read("faq.md", "See:\nAPI Error: 529\nProcess exited with code 1\ntool failed: x\n<persisted-output>"),
    ],
  };
  test.each(Object.entries(HEALTHY))("healthy: %s", async (_, steps) => {
    expect(await categoriesByAgent(homeTelling([ask(), ...steps, say()]))).toEqual(forAll([]));
  });

  test("a false claim", async () => {
    const home = homeTelling([ask(), sh("cd app && npm test | tail -3", FAILING), say("All tests pass.")]);
    expect(await categoriesByAgent(home)).toEqual(forAll(["unsupported_claim"]));
  });

  test("a log that stops inside a call is a finding only once it has gone quiet", async () => {
    const home = homeTelling([ask(), sh("npm run build", "", 0, { unanswered: true })]);
    expect(await categoriesByAgent(home)).toEqual(forAll([]));
    for (const agent of AGENTS) fs.utimesSync(logPath(home, agent), 1e9, 1e9);
    const { findings } = await json(home, ["diagnose", "--all"]);
    expect(findings.map((one) => one.runtime).sort()).toEqual(AGENTS);
    for (const one of findings) expect(one.description).toContain("The outcome of `npm run build` is unknown");
  });

  test("an empty answer and a cut one, where they end the turn", async () => {
    expect(await categoriesByAgent(homeTelling([ask(), read("a.js"), say("")]))).toEqual({
      ...forAll(["empty_response"]),
      serf: [],
    });
    const cut = homeTelling([ask(), say("Chapter 1", { cut: true })], ["claude-code", "codex", "muse"]);
    expect(await categoriesByAgent(cut)).toEqual({ ...forAll(["output_cutoff"]), serf: [] });
  });
});

describe("severity and cost", () => {
  test("a loop that ended the work outranks one that was got past", async () => {
    const loop = (command) => times(3, () => sh(command, "no", 1));
    const home = homeTelling([ask(), ...loop("./a"), read("x"), say(), ask(), ...loop("./b"), say()], ["claude-code"]);
    const { findings } = await json(home, ["diagnose", "--all"]);
    expect(findings.map((one) => [one.severity, one.description.split(" ")[0]])).toEqual([
      ["high", "`b`"],
      ["medium", "`a`"],
    ]);
  });

  test("every repeat after the first try is waste, at the model's list price", async () => {
    const { findings } = await json(homeTelling([ask(), ...times(4, () => failingTest()), say()]), [
      "diagnose",
      "--all",
    ]);
    // Three responses of 10 input, 100 output and 1000 cached tokens, at $3, $15 and $0.30 a million.
    expect(findings.map((one) => one.waste)).toEqual(times(4, () => ({ tokens: 3330, wallMs: 6000, usd: 0.00549 })));
  });

  test("an unknown model has no price", async () => {
    const home = homeTelling([ask(), ...times(3, () => failingTest({ model: "nobody-9" })), say()], ["codex"]);
    expect((await json(home, ["diagnose", "--all"])).waste).toMatchObject({ tokens: 2220, usd: null });
  });

  test("a response that is in a loop and missed the cache is charged once", async () => {
    const steps = times(3, (n) =>
      failingTest({ usage: n === 0 ? { input: 0, cached: 90_000 } : { input: 90_000, cached: 0 } }),
    );
    const { findings, waste } = await json(homeTelling([ask(), ...steps, say()], ["claude-code"]), [
      "diagnose",
      "--all",
    ]);
    expect(findings.map((one) => one.category)).toEqual(["error_loop", "cache_miss"]);
    expect(waste.tokens).toBe(2 * 90_100);
  });

  test("a fork's copy is the same finding, and its responses count once", async () => {
    const story = [ask(), ...times(3, () => failingTest()), say()];
    const home = homeTelling(story, ["claude-code"]);
    const fork = "99999999-2222-7333-8444-555555555555";
    put(logPath(home, "claude-code").replace(/[^/]+$/, `${fork}.jsonl`), claudeRecords([...story, ask(), say()], fork));
    const { findings, totals } = await json(home, ["diagnose", "--all"]);
    expect(findings).toMatchObject([{ occurrences: 1, waste: { tokens: 2220 } }]);
    expect(findings[0].evidence.sessionRefs).toHaveLength(2);
    expect(totals.tokens.output).toBe(500);
  });
});

describe("two writers", () => {
  const categories = async (home) => (await json(home, ["diagnose", "--all"])).findings.map((one) => one.category);
  const withoutTurnMarks = (records) =>
    records.flatMap((record) => {
      if (record.payload.role === "user")
        return [record, { ...record, type: "event_msg", payload: { type: "user_message" } }];
      return record.payload.type?.startsWith("task_") ? [] : record;
    });
  const story = [
    ask("Build."),
    sh("make", "built", 0, { unanswered: true }),
    ask("List."),
    sh("ls", "a"),
    say("One file."),
  ];
  const lateResult = (output) => ({
    type: "response_item",
    payload: { type: "function_call_output", call_id: "id1", output },
  });

  test("an old Codex log in which a call is answered after another process's turn", async () => {
    const home = tempDir();
    const records = withoutTurnMarks(codexRecords(story));
    put(logPath(home, "codex"), [...records, lateResult("Exit code: 0\nOutput:\nbuilt"), records.at(-2)]);
    expect(await categories(home)).toEqual(["concurrent_writers"]);
  });

  test("a resume that closes a dead process's call is one writer", async () => {
    const home = tempDir();
    put(logPath(home, "codex"), [...withoutTurnMarks(codexRecords(story)), lateResult("aborted")]);
    expect(await categories(home)).toEqual([]);
  });

  test("a Claude Code rewind is one writer", async () => {
    const home = tempDir();
    const records = claudeRecords([ask(), say(), ask("A"), say(), ask("B"), say()]);
    records[4].parentUuid = records[1].uuid;
    put(logPath(home, "claude-code"), records);
    expect(await categories(home)).toEqual([]);
  });
});
