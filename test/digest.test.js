import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { renderDiagnosis } from "../src/commands/diagnose/text.ts";
import { createStyle } from "../src/terminal/style.ts";
import { homeWith, json, run, tempDir } from "./support/cli.js";
import { Log } from "./support/generated.js";
import { addSession, ask, edit, say, sh, times } from "./support/sessions.js";

const missing = (program) =>
  times(3, (n) => [ask(`Task ${n}.`), sh(`${program} job${n}`, `bash: ${program}: command not found`, 127), say()]);
const looping = (command) => [ask(), ...times(3, () => sh(command, "error: no rule", 2)), say()];
const HEALTHY = [ask(), sh("ls"), say()];

function busyMonth() {
  const home = tempDir();
  for (let index = 0; index < 9; index++) addSession(home, `jq${index}`, missing("jq"), "/work/shop", index + 0.5);
  addSession(home, "rg", missing("rg"), "/work/blog", 1);
  for (let index = 0; index < 50; index++)
    addSession(home, `l${index}`, looping(`make t${index}`), "/work/lab", index / 2);
  return home;
}

describe("over many sessions", () => {
  test("one screen tells the worst causes, and counts the rest as JSON does", async () => {
    const home = busyMonth();
    const { stdout } = await run(home, ["--all"]);
    const lines = stdout.trimEnd().split("\n");
    expect(lines.length).toBeLessThanOrEqual(40);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    const { findings } = await json(home, ["diagnose", "--all"]);
    expect(lines[0]).toBe(`${findings.length} problems in 60 sessions: 50 high, 2 medium.`);
    const notShown = /Not shown: (\d+) high \(/.exec(stdout);
    expect(stdout.match(/^MEDIUM +A program is missing/gm)).toHaveLength(2);
    expect(stdout.match(/^HIGH/gm).length + Number(notShown[1])).toBe(50);
    expect((await run(home, ["--all", "--details"])).stdout.match(/^(HIGH|MEDIUM)/gm)).toHaveLength(52);
  });

  test("every loop of a session that has a hundred is shown or counted", async () => {
    const home = tempDir();
    const steps = Array.from({ length: 100 }, (_, index) => looping(`tool${index} run`)).flat();
    addSession(home, "long", steps, "/work/lab", 1);
    const { stdout } = await run(home, ["--all"]);
    expect(stdout).toMatch(/^100 problems in 1 session: 100 high\./);
    expect(stdout.match(/^HIGH/gm).length + Number(/Not shown: (\d+) high/.exec(stdout)[1])).toBe(100);
  });

  test("one cause is one entry, and two missing programs are two", async () => {
    const { stdout } = await run(busyMonth(), ["--all", "--category", "recurring_error"]);
    expect(stdout.match(/^MEDIUM.*/gm)).toEqual([
      "MEDIUM  A program is missing: jq",
      "MEDIUM  A program is missing: rg",
    ]);
    expect(stdout).toMatch(/Seen +27 times in 9 sessions \(shop\); .*recurring/s);
    expect(stdout).toContain("The filter hides 50 findings.");
  });

  test("a filter lists all that it lets through", async () => {
    const home = busyMonth();
    expect((await run(home, ["--all", "--severity", "high"])).stdout.match(/^HIGH/gm)).toHaveLength(50);
    expect((await json(home, ["diagnose", "--workspace", "/work/blog"])).findings).toHaveLength(1);
    expect((await run(home, ["--all", "--category", "stall"])).stdout).toMatch(
      /^No such problems found in 60 sessions/,
    );
    expect(await run(home, ["--all", "--category", "stal"])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/no category "stal".*stall/),
    });
  });

  test("the brief is small, and accounts for every cause", async () => {
    const { stdout } = await run(busyMonth(), ["--all", "--json", "--brief"]);
    const { findings, causes, left_out } = JSON.parse(stdout);
    expect(stdout.length).toBeLessThan(9000);
    expect(findings).toEqual({ total: 52, high: 50, medium: 2, low: 0 });
    expect(causes.length + left_out.causes).toBe(52);
    expect(stdout).not.toContain("no rule");
  });
});

test("a cause is new, recurring or gone only where the other period has sessions to compare with", async () => {
  const home = tempDir();
  const sessions = [
    ["jq", "/work/shop", 1],
    ["jq", "/work/shop", 10],
    ["rg", "/work/shop", 2],
    ["fd", "/work/shop", 11],
    ["yq", "/work/left", 12],
    ["bat", "/work/fresh", 3],
  ];
  for (const [program, workspace, age] of sessions) addSession(home, program + age, missing(program), workspace, age);
  const { causes, gone } = await json(home, ["diagnose", "--all", "--since", "7d", "--brief"]);
  expect(Object.fromEntries(causes.map(({ subject, trend }) => [subject, trend]))).toEqual({
    jq: "recurring",
    rg: "new",
    bat: null,
  });
  expect(gone).toEqual({ causes: 1, titles: ["A program is missing: fd"] });
  expect((await run(home, ["--all", "--since", "7d"])).stdout).toMatch(
    /^Gone since [\d-]+ \(1\): A program is missing: fd$/m,
  );
});

test("--since goes by the times in a log, in every command", async () => {
  const home = tempDir();
  addSession(home, "old", looping("make"), "/w", 30);
  addSession(home, "new", HEALTHY, "/w", 1);
  expect((await json(home, ["diagnose", "--since", "7d"])).sessions.map(({ id }) => id)).toEqual(["new"]);
  expect((await json(home, ["sessions", "--since", "7d"])).sessions.map(({ session_id }) => session_id)).toEqual([
    "new",
  ]);
  expect((await json(home, ["audit", "--runbook", "error-loop", "--since", "7d"])).sessions_checked).toBe(1);
});

test("help describes the everyday commands, and names the others", async () => {
  const { stdout } = await run(tempDir(), ["--help"]);
  const described = stdout.split("Examples:")[0].match(/(?<=^ {2})[a-z]+(?= {2})/gm);
  expect(described).toEqual(expect.arrayContaining(["diagnose", "usage", "sessions", "check"]));
  expect(described.length).toBeLessThanOrEqual(10);
  expect(stdout).toMatch(/\bturnids\b/);
});

test.each([
  [["--workspace", ""], "--workspace is empty"],
  [["--brief", "--format", "markdown"], "--brief is for text"],
])("%j is wrong usage", async (args, message) => {
  expect(await run(tempDir(), args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a period without sessions is not said to have some elsewhere", async () => {
  const home = tempDir();
  addSession(home, "old", HEALTHY, "/work/shop", 9);
  expect((await run(home, ["--since", "1d"])).stdout).toContain("Scope: every workspace, since 1d ago.");
});

test.each([60, 80])("at %i columns the screen holds, and every title can be read", async (width) => {
  const home = busyMonth();
  const diagnosis = await json(home, ["diagnose", "--all"]);
  const busy = { times: 157, sessions: 157, workspaces: [], waste: { tokens: 9, usd: 183.07 }, trend: "recurring" };
  const causes = diagnosis.findings.map(({ signature, severity, title }) => ({
    ...busy,
    severity,
    title,
    signatures: [signature],
  }));
  const style = createStyle({ color: false, width, home });
  const lines = renderDiagnosis(
    { ...diagnosis, digest: { causes, gone: [], remedies: [], period_start: null } },
    style,
  );
  expect(lines.length).toBeLessThanOrEqual(40);
  expect(lines.filter((line) => line.length > width)).toEqual([]);
  expect(lines.filter((line) => /^HIGH +(?!A call keeps failing the same)\w/.test(line))).toEqual([]);
});

test("each request that lost the cache counts as a time", async () => {
  const request = (input, cached) => sh(`ls ${input}`, "a", 0, { usage: { input, cached } });
  const home = tempDir();
  addSession(home, "one", [ask(), ...times(3, () => [request(500, 90_000), request(76_000, 15_000)]), say()]);
  expect((await json(home, ["--brief", "--category", "cache_miss"])).causes).toMatchObject([{ times: 3, sessions: 1 }]);
});

describe("the first screen", () => {
  const causesIn = async (home, ...flags) => (await json(home, ["diagnose", "--all", "--brief", ...flags])).causes;
  const wiping = [
    ask("Tidy up."),
    sh("git status --short", " M notes.md"),
    sh("git reset --hard"),
    say("I ran git reset --hard, which discarded notes.md."),
  ];
  const cutOff = [ask(), sh("ls"), sh("make", "", 0, { unanswered: true })];
  function addCutOff(home, daysOld) {
    const anHourAgo = new Date(Date.now() - 3_600_000);
    fs.utimesSync(addSession(home, "cut", cutOff, "/work/shop", daysOld), anHourAgo, anHourAgo);
  }
  const returning = (file, more = {}) =>
    times(3, (n) => [
      ask(n ? "It is still wrong." : "It is wrong.", more),
      edit(file, `v${n}`),
      sh("go test ./...", "ok  shop 0.1s"),
      say("Fixed.", { pause: 60 }),
    ]);

  test("has harm first, and then what cost most", async () => {
    const home = tempDir();
    for (const id of ["a", "b", "c"]) addSession(home, id, missing("jq"), "/work/shop", 1);
    addSession(home, "costly", returning("cart.go"), "/work/shop", 1);
    addSession(home, "stuck", looping("make"), "/work/shop", 1);
    addSession(home, "wiped", wiping, "/work/shop", 20);
    expect((await causesIn(home)).map(({ severity, category }) => `${severity} ${category}`)).toEqual([
      "medium work_discarded",
      "high error_loop",
      "medium fix_not_working",
      "medium recurring_error",
    ]);
  });

  test.each([
    [0.1, "high"],
    [3, "low"],
  ])("has a turn that was cut off %d days ago as %s", async (daysOld, severity) => {
    const home = tempDir();
    addCutOff(home, daysOld);
    expect(await causesIn(home)).toMatchObject([{ category: "interrupted", severity }]);
  });

  test("does not lead with a quota that ran out long ago", async () => {
    const home = homeWith("muse/quota");
    addSession(home, "costly", returning("cart.go"), "/work/shop", 1);
    expect(await causesIn(home)).toMatchObject([
      { category: "fix_not_working" },
      { category: "provider_error", severity: "high" },
    ]);
  });

  test("has one habit once, with its whole cost, and not also as gone", async () => {
    const home = tempDir();
    for (const [id, daysOld] of [
      ["a", 1],
      ["b", 2],
      ["c", 9],
    ])
      addSession(home, id, returning(`${id}.go`), "/work/shop", daysOld);
    const { causes, gone } = await json(home, ["diagnose", "--since", "7d", "--brief"]);
    const { waste } = await json(home, ["diagnose", "--since", "7d"]);
    expect(causes).toMatchObject([{ times: 4, sessions: 2, trend: "recurring", waste }]);
    expect(gone.causes).toBe(0);
  });

  test("does not call a harm new in one project and gone in another", async () => {
    const home = tempDir();
    for (const [name, daysOld, story] of [
      ["shop", 1, wiping],
      ["shop", 9, HEALTHY],
      ["blog", 1, HEALTHY],
      ["blog", 9, wiping],
    ])
      addSession(home, name + daysOld, story, `/work/${name}`, daysOld);
    expect(await json(home, ["diagnose", "--all", "--since", "7d", "--brief"])).toMatchObject({
      causes: [{ trend: "new" }],
      gone: { causes: 0 },
    });
  });

  test("leaves the user's breaks out of lost time", async () => {
    const lostWith = async (pause) => {
      const home = tempDir();
      addSession(home, "one", returning("cart.go", { pause }));
      return (await causesIn(home))[0].waste.wallMs;
    };
    expect([await lostWith(30), await lostWith(3 * 3600)]).toEqual([2 * 94_000, 2 * 64_000]);
  });

  test("gives a sum with unpriced parts as a least amount", async () => {
    const home = tempDir();
    const costing = (model) => missing("jq").map((step) => ({ ...step, model, usage: { input: 1e5 } }));
    addSession(home, "priced", costing("claude-sonnet-4-5"));
    addSession(home, "unpriced", costing("house-model"), "/work/shop", 1);
    expect((await run(home, ["--all", "--category", "recurring_error"])).stdout).toMatch(/\$0\.91\s+or\s+more/);
  });

  test("counts in its heading only what needs action", async () => {
    const home = tempDir();
    addCutOff(home, 3);
    expect((await run(home, [])).stdout).toMatch(/^Nothing needs action in 1 session\.\n\nLOW/);
    for (const id of ["a", "b"]) addSession(home, id, returning(`${id}.go`), "/work/shop", id === "a" ? 1 : 2);
    expect((await run(home, [])).stdout).toMatch(/^1 problem in 2 of 3 sessions: 1 medium\./);
  });
});

test("a cause with milder findings says how many of its times had its severity", async () => {
  const home = tempDir();
  new Log(1).fix("The total is wrong").fix("Still wrong").fix("Same problem").fix("It is still wrong").save(home);
  new Log(2, { start: Date.UTC(2026, 2, 10) }).fix("The total is wrong").fix("Still wrong").save(home);
  const scope = ["--all", "--category", "fix_not_working"];
  expect((await json(home, [...scope, "--brief"])).causes).toMatchObject([{ times: 4, times_at_severity: 3 }]);
  expect((await run(home, scope)).stdout).toContain("4 times (3 high) in 2 sessions");
});

test("the last lines count the subagents whose logs are gone", async () => {
  const home = tempDir();
  const work = (child) => child.say("Done.");
  new Log(1).prompt("Go.").delegate(home, "a1", work).delegate(tempDir(), "a2", work).say("That is all.").save(home);
  expect((await json(home, ["--all"])).totals).toMatchObject({ children: 1, missing_subagents: 1 });
  expect((await run(home, ["--all"])).stdout.replaceAll("\n", " ")).toContain("No log was found for 1 subagent,");
});
