import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseRunbook } from "../src/runbooks/parse.ts";
import { homeWith, json, put, run, tempDir } from "./support/cli.js";
import {
  documentedRunbook,
  FAILED_COMMIT,
  HEALTHY,
  LOOPING,
  matching,
  oneCheck,
  runbookWith,
  SCENARIOS,
  userFolder,
} from "./support/runbooks.js";

const LOOPS = ["claude-code/error-loop", "codex/error-loop-command", "muse/error-loop", "serf/evener-error-loop"];
const CALM = ["claude-code/ok-fix-then-pass", "codex/ok-fail-fix-pass", "muse/ok-fix-and-test", "serf/evener-ok-basic"];
const TURNS = 'all: [{ metric: session.turns, op: ">=", value: 1 }]';

const auditAll = (home, runbook) => json(home, ["audit", "--runbook", runbook, "--since", "2020-01-01"]);
const titlesIn = async (home, selector) =>
  (await json(home, ["diagnose", selector])).findings.map(({ title }) => title);

describe("evaluation", () => {
  const SERF_STYLE = runbookWith(`  - title: Stuck
    severity: medium
    category: error_loop
    suggested_fix: diagnosis
    all:
      - { metric: longest_identical_run.errors, op: "==", value: true }
      - { metric: longest_identical_run.length, op: ">=", value: 4 }`);

  test("a serf-style runbook runs unchanged on every agent", async () => {
    const home = homeWith(
      "claude-code/error-loop",
      "codex/error-loop-command",
      "muse/call-loop",
      "serf/serf-error-loop",
    );
    put(`${home}/long.md`, SERF_STYLE.replace(/.*errors.*\n/, ""));
    const [finding, ...others] = (await auditAll(home, "long.md")).findings;
    expect(others).toEqual([]);
    expect(finding.signature).toMatch(/^long:error_loop:stuck:\d{4}-W\d\d$/);
    const agents = new Set(finding.evidence.sessionRefs.map((ref) => ref.split(":")[0]));
    expect([...agents].sort()).toEqual(["claude-code", "codex", "muse", "proj"]);
    expect(await auditAll(homeWith(...CALM), put(`${home}/stuck.md`, SERF_STYLE))).toMatchObject({
      sessions_checked: 4,
      findings: [],
    });
  });

  test.each([...LOOPS, "claude-code/error-loop-alternating", "codex/error-loop-code-mode"])(
    "error-loop catches %s",
    async (scenario) => {
      const { findings, manual } = await auditAll(homeWith(scenario), "error-loop");
      expect([...new Set(findings.map(({ category }) => category))]).toEqual(["error_loop"]);
      expect(manual).toHaveLength(1);
    },
  );

  test("error-loop is quiet on healthy sessions", async () => {
    expect(
      (await auditAll(homeWith(...CALM, "claude-code/ok-polling", "codex/ok-polling"), "error-loop")).findings,
    ).toEqual([]);
  });

  test("what is not recorded neither trips nor passes", async () => {
    const home = homeWith("claude-code/ok-fix-then-pass");
    put(`${home}/fast.md`, oneCheck('all: [{ metric: apilog.avg_latency_ms, op: "<", value: 5 }]'));
    expect(await auditAll(home, "fast.md")).toMatchObject({
      findings: [],
      not_evaluated: [{ metric: "apilog.avg_latency_ms", reason: "not recorded by Claude Code" }],
    });
  });

  test.each([
    ["{ tool: Bash }", 2],
    ['{ tool: "*d*" }', 2],
    ["{ action: edit, path: sum.cjs }", 1],
    ['{ path: "project/*.cjs" }', 2],
    ["{ path: um.cjs }", 0],
    ['{ command: "npm *" }', 2],
    ["{ command: npm }", 0],
    ['{ command: "npm test", error_class: other }', 1],
    ["{ error_class: timeout }", 0],
    ['{ tool: Bash, output: "Exit code 1" }', 1],
    ["{ tool: Bash, output: walrus }", 0],
    ["{ tool: Bash, after: { action: edit } }", 1],
    ["{ action: edit, after: { error_class: other } }", 1],
    ["{ tool: Bash, after: { tool: WebFetch } }", 0],
  ])("match %s counts %i calls", async (pattern, count) => {
    const home = homeWith("claude-code/ok-fix-then-pass");
    const { findings } = await auditAll(home, put(`${home}/m.md`, matching(pattern)));
    expect(findings[0]?.evidence.metrics["match.count"] ?? 0).toBe(count);
  });

  test("a command in a code cell is matched", async () => {
    const home = homeWith("codex/ok-fail-fix-pass");
    const { findings } = await auditAll(home, put(`${home}/m.md`, matching('{ command: "npm test" }')));
    expect(findings[0].evidence.metrics).toEqual({ "match.count": 2 });
  });
});

describe("mistakes", () => {
  const condition = (text) => oneCheck("all:", `  - { ${text} }`);
  test.each([
    [condition('metric: nope, op: ">", value: 1'), 19, 'unknown metric "nope"'],
    [condition('metric: session.turns, op: ">", value: many'), 19, "is a number"],
    [condition('metric: loop.failing, op: ">", value: true'), 19, "only == and !="],
    [condition('metric: session.turns, op: "=>", value: 1'), 19, "op:"],
    [condition('metric: session.turns, op: ">"'), 19, "`value` is missing"],
    [oneCheck("metric: session.turns", "op: >=", "value: 1"), 19, "an operator needs quotes"],
    [oneCheck(TURNS, "metric: session.turns"), 18, "not both"],
    [oneCheck(), 15, "needs a metric"],
    [oneCheck(TURNS).replace("low", "urgent"), 17, "severity:"],
    [oneCheck(TURNS).replace("category: mine", ""), 15, "`category` is missing"],
    [oneCheck(TURNS, "match: { tool: Bash }"), 19, "match.* metric"],
    [matching("{ comand: ls }"), 18, "comand"],
    [matching("{ error_class: odd }"), 18, "error_class:"],
    [oneCheck(TURNS, 'description: "{loop.repeats}"'), 19, "{loop.repeats} is not a metric of this check"],
    [
      oneCheck(TURNS, 'any: [{ metric: loop.repeats, op: ">", value: 1 }, { metric: cut.count, op: ">", value: 1 }]'),
      15,
      "cannot mix",
    ],
    [runbookWith(`  - &a { title: T, category: c, severity: low, ${TURNS} }\n  - *a`), 16, "stands above"],
    [oneCheck(TURNS).replace("## CLASSIFY", "## Notes"), 13, "must stand under ## CLASSIFY"],
    [oneCheck(TURNS).replace(/```\n$/, ""), 13, "never closed"],
    [oneCheck(TURNS).replaceAll(/```\w*/g, ""), 14, "inside a ```yaml fence"],
    [oneCheck(TURNS).replace("audit:", "Audit:"), 14, "`audit` is missing"],
    [`${oneCheck(TURNS).replace("audit:", "checks:")}\n- A step.\n`, 13, "must start with `audit:`"],
    ["# Nothing\n", 1, "neither"],
  ])("%#: names line $1", (text, line, words) => {
    expect(parseRunbook("x", text).errors).toContainEqual({ line, message: expect.stringContaining(words) });
  });

  test.each([
    "fix --apply",
    "bundle {ref}",
    "resumable {ref} --rescue",
    "resumable {ref} --res{match.subject}",
    "resumable {session}",
    "transcript {ref} {match.subject}",
    "transcript {ref}--out",
  ])("show may not be `%s`", (show) => {
    const { errors } = parseRunbook("x", matching("{ tool: Bash }").replace("match:", `show: "${show}"\n    match:`));
    expect(errors).toEqual([{ line: 18, message: expect.stringContaining("only reads") }]);
  });

  test("check prints file and line, and exits 1 for errors alone", async () => {
    const home = tempDir();
    const bad = await run(home, [
      "runbook",
      "check",
      put(`${home}/bad.md`, condition('metric: nope, op: ">", value: 1')),
    ]);
    expect([bad.status, bad.stdout]).toEqual([1, expect.stringContaining(`${home}/bad.md:19: error: unknown metric`)]);
    const odd = await run(home, ["runbook", "check", put(`${home}/odd.md`, oneCheck(TURNS, "colour: red"))]);
    expect([odd.status, odd.stdout]).toEqual([0, expect.stringContaining('odd.md:19: warning: unknown key "colour"')]);
    expect((await json(home, ["runbook", "check"])).valid).toBe(true);
  });
});

describe("files", () => {
  const text = `${matching('{ command: "git commit*" }')}\n- Look at it\n  closely.\n`;
  test.each([
    ["a BOM and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["other headings", text.replace("## CLASSIFY", "### Classify:").replace("HEALTHY", "**healthy**")],
    ["no-break spaces", text.replaceAll(" ", "\u00a0")],
    ["numbered steps", text.replace("- Look", "1. Look")],
    ["front matter", `---\nowner: me\n---\n${text}`],
  ])("a runbook saved with %s means the same", async (_, content) => {
    const home = homeWith("claude-code/false-claim-commit");
    put(`${userFolder(home)}/mön é.MD`, content);
    expect(await auditAll(home, "mön é")).toMatchObject({
      findings: [{ title: "Caught" }],
      manual: ["Look at it closely."],
    });
    expect((await json(home, ["runbook", "list"])).runbooks.find(({ source }) => source === "user").summary).toBe(
      "A summary.",
    );
  });

  test("the project's runbook replaces the user's, which replaces the bundled one", async () => {
    const home = tempDir();
    fs.mkdirSync(`${home}/app/src`, { recursive: true });
    const source = async () => (await json(home, ["runbook", "show", "hooks"], { cwd: `${home}/app/src` })).source;
    expect(await source()).toBe("bundled");
    put(`${userFolder(home)}/hooks.md`, text);
    expect(await source()).toBe("user");
    put(`${home}/app/.agent-doctor/runbooks/hooks.md`, text);
    expect(await source()).toBe("project");
    fs.mkdirSync(`${home}/app/src/.git`);
    expect(await source()).toBe("user");
  });

  test("one with a mistake leaves the bundled one of its name in force", async () => {
    const home = homeWith("claude-code/error-loop");
    put(`${home}/.agent-doctor/runbooks/error-loop.md`, oneCheck("metrik: session.turns"));
    expect(await json(home, ["diagnose", LOOPING])).toMatchObject({
      findings: [{ category: "error_loop" }],
      unreadable: [{ path: expect.stringContaining("error-loop.md") }],
    });
  });

  test("a check's id keeps its signature when its title changes", async () => {
    const home = homeWith("claude-code/ok-fix-then-pass");
    const signatureOf = async (text) => (await auditAll(home, put(`${home}/m.md`, text))).findings[0].signature;
    const retitled = oneCheck("id: caught", TURNS).replace("title: Caught", "title: Seen");
    expect(await signatureOf(retitled)).toBe(await signatureOf(oneCheck(TURNS)));
  });

  test("runbooks that cannot be loaded are named, and do not stop diagnose", async () => {
    const home = homeWith("claude-code/error-loop");
    put(`${userFolder(home)}/bad.md`, oneCheck());
    fs.mkdirSync(`${userFolder(home)}/folder.md`);
    execFileSync("mkfifo", [`${userFolder(home)}/pipe.md`]);
    const { findings, unreadable } = await json(home, ["diagnose", LOOPING]);
    expect(findings.map(({ category }) => category)).toEqual(["error_loop"]);
    expect(unreadable.map(({ error }) => error)).toEqual([
      expect.stringContaining("line 15"),
      "it is a folder",
      "it is not a regular file",
    ]);
    expect((await run(home, ["runbook", "check"])).stdout).toContain("3 errors");
  });

  test("an edit takes effect at once, whatever the cache holds", async () => {
    const home = homeWith("claude-code/ok-fix-then-pass");
    expect(await titlesIn(home, HEALTHY)).toEqual([]);
    const file = put(`${userFolder(home)}/mine.md`, matching("{ tool: Edit }"));
    expect(await titlesIn(home, HEALTHY)).toEqual(["Caught"]);
    put(file, matching("{ tool: Write }"));
    expect(await titlesIn(home, HEALTHY)).toEqual([]);
  });
});

describe("authoring", () => {
  const tryOn = (home, runbook, healthy, broken) =>
    run(home, ["runbook", "test", runbook, "--healthy", healthy, "--broken", broken]);

  test("new writes a valid, quiet runbook, and replaces nothing", async () => {
    const home = homeWith(...SCENARIOS);
    expect((await json(home, ["runbook", "new", "mine", "--to", "user"])).path).toBe(`${userFolder(home)}/mine.md`);
    expect((await json(home, ["runbook", "check", "mine"])).runbooks).toMatchObject([{ errors: [], warnings: [] }]);
    expect((await auditAll(home, "mine")).findings).toEqual([]);
    put(`${home}/notes.md`, "mine");
    for (const name of ["mine", "hooks", "notes"])
      expect((await run(home, ["runbook", "new", name])).stderr).toContain("exists already");
    expect((await run(home, ["runbook", "new", "../up"])).status).toBe(2);
  });

  test("the documented runbook catches a pattern that no bundled one names, on two agents", async () => {
    const home = homeWith(...SCENARIOS, "codex/claim-committed", "claude-code/ok-hooks-and-mcp");
    const refused = async () =>
      (await json(home, ["diagnose", "--all"])).findings.filter(({ category }) => category === "failed_commit");
    expect(await refused()).toEqual([]);
    put(`${userFolder(home)}/failed-commit.md`, documentedRunbook());
    expect((await refused()).map(({ runtime, description }) => `${runtime}: ${description}`).sort()).toEqual([
      "claude-code: 1 of 1 commit failed.",
      "codex: 1 of 1 commit failed.",
    ]);
  });

  test("test demands silence on the healthy and a catch on the broken", async () => {
    const home = homeWith(...SCENARIOS);
    expect((await tryOn(home, "error-loop", `${HEALTHY},${FAILED_COMMIT}`, LOOPING)).status).toBe(0);
    const swapped = await tryOn(home, "error-loop", LOOPING, HEALTHY);
    expect(swapped.status).toBe(1);
    expect(swapped.stdout).toMatch(/trips on the healthy.*no check trips on the broken/s);
    expect((await run(home, ["runbook", "test", "error-loop", "--broken", LOOPING])).status).toBe(2);
  });

  test("a healthy session that cannot show the metric proves nothing", async () => {
    const home = homeWith("claude-code/ok-fix-then-pass", "muse/error-loop");
    put(`${home}/slow.md`, oneCheck('all: [{ metric: apilog.avg_latency_ms, op: ">", value: 0 }]'));
    const { status, stdout } = await tryOn(home, "slow.md", HEALTHY, "muse:01a0d044");
    expect([status, stdout]).toEqual([1, expect.stringContaining("cannot be evaluated")]);
  });
});

describe("audit --findings", () => {
  const written = (more = {}, evidence = {}) => ({
    title: "Wrong schema",
    category: "error_loop",
    severity: "low",
    description: "Seen.",
    nextAction: "Mend it.",
    evidence: { sessionRefs: [LOOPING], doctorCommand: `agent-doctor transcript ${LOOPING} --range 2-3`, ...evidence },
    ...more,
  });
  const argsFor = (file) => [
    "audit",
    "--runbook",
    "error-loop",
    "--sessions",
    `${LOOPING},${HEALTHY}`,
    "--findings",
    file,
  ];

  test("completes and merges them, also with the checks' own", async () => {
    const home = homeWith(...SCENARIOS);
    const lines = [
      written(),
      written({ severity: "high" }, { sessionRefs: [HEALTHY, LOOPING] }),
      written({ title: "Long identical-error tool-call run" }),
    ];
    const result = await json(home, argsFor(put(`${home}/f.json`, lines)));
    expect(result.submitted).toEqual({ count: 3, duplicates: 2 });
    expect(result.findings).toMatchObject([
      { severity: "medium", description: expect.stringContaining("5 times") },
      {
        severity: "high",
        occurrences: 2,
        runtime: "claude-code",
        signature: expect.stringMatching(/^error-loop:error_loop:wrong-schema:/),
      },
    ]);
    const again = await json(home, argsFor(put(`${home}/again.json`, JSON.stringify(result))));
    expect(again.summary).toEqual(result.summary);
  });

  test("names every mistake, and accepts nothing", async () => {
    const home = homeWith(...SCENARIOS);
    const commands = [
      "rm -r .",
      "agent-doctor trace x; id",
      "agent-doctor trace $(id)",
      "agent-doctor resumable x '--rescue'",
    ];
    const mistakes = [
      [written({ severity: "grave" }), "severity"],
      [written({ nextAction: undefined }), "nextAction: it is missing"],
      [written({}, { sessionRefs: [FAILED_COMMIT] }), "not one of the audited"],
      [written({}, { sessionRefs: ["ffffffff"] }), "ffffffff"],
      ...commands.map((doctorCommand) => [written({}, { doctorCommand }), "only reads"]),
      [7, "expected object"],
    ];
    const { status, stdout, stderr } = await run(
      home,
      argsFor(put(`${home}/f.json`, JSON.stringify(mistakes.map(([one]) => one)))),
    );
    expect([status, stdout]).toEqual([1, ""]);
    for (const [index, [, words]] of mistakes.entries())
      expect(stderr).toMatch(new RegExp(`f.json: finding ${index + 1}: .*${words}`));
    expect((await run(home, argsFor(put(`${home}/f.json`, '[\n{"a": 1,}\n]')))).stderr).toContain(
      "f.json:2: a trailing comma",
    );
  });
});
