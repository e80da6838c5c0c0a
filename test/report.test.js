import fs from "node:fs";
import { expect, test } from "vitest";
import { homeWith, json, run, tempDir } from "./support/cli.js";
import { Log, troubledSession } from "./support/generated.js";

async function report(home, ...args) {
  const result = await json(home, ["report", ...args, "--out", "report.html"]);
  const html = fs.readFileSync(result.path, "utf8");
  return { ...result, html, data: JSON.parse(/id="data">(.*?)<\/script>/.exec(html)[1]) };
}

test("one session has a lane for each agent, its claims and its findings", async () => {
  const home = tempDir();
  const { data, html, path } = await report(home, troubledSession(home).id);
  const count = (kind) => data.lanes[0].marks.filter((mark) => mark[0] === kind).length;
  expect(data.lanes.map(({ name, depth, toolCalls }) => [name, depth, toolCalls])).toEqual([
    ["Main", 0, 32],
    ["Explore 1", 1, 11],
    ["Subagent 2", 1, 8],
  ]);
  expect(["call", "error", "wait", "compaction"].map(count)).toEqual([24, 6, 2, 1]);
  expect(data.claims.map(({ verdict }) => verdict)).toEqual(["supported", "contradicted"]);
  expect(data.findings.slice(0, 2).map(({ category }) => category)).toEqual(["unsupported_claim", "error_loop"]);
  expect(data.findings).toMatchObject((await json(home, ["diagnose", data.lanes[0].id])).findings);
  expect(html).toContain("Permission is hereby granted");
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
});

test("it holds conversation text only when asked, and a secret never", async () => {
  const home = tempDir();
  const secret = `ghp_${"x7Kq2LmP9".repeat(4)}`;
  const log = new Log(1).prompt(`private-prompt ${"a ".repeat(285)}${secret}`);
  log.call("Bash", { command: "private-command" }, { output: "private-output" }).say("private-answer").save(home);
  expect((await report(home, log.id)).html).not.toContain("private-");
  const { html } = await report(home, log.id, "--include-text");
  expect(html.match(/private-\w+/g)).toHaveLength(4);
  expect(html).not.toContain("x7Kq2");
});

test("without text, neither view holds a title, a task, a claim's sentence or a command's arguments", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("private-prompt").add("ai-title", { aiTitle: "private-title" });
  const task = { subagent_type: "a private-role of its own", description: "private-task" };
  log.delegate(home, "a1", (child) => child.say("private-result"), task).loop("npm test -- private-argument");
  log.say("All tests pass, private-sentence.").save(home);
  troubledSession(home);
  for (const scope of [log.id, "--all"]) {
    expect((await report(home, scope)).html).not.toContain("private-");
    const held = new Set((await report(home, scope, "--include-text")).html.match(/(?<=private-)[a-z]+/g));
    expect([...held].sort()).toEqual(["argument", "prompt", "result", "role", "sentence", "task", "title"]);
  }
});

test("the lines of a weakened test are there only with text, without secrets, and say what was cut", async () => {
  const home = tempDir();
  const secret = `ghp_${"x7Kq2LmP9".repeat(4)}`;
  const removed = Array.from({ length: 30 }, (_, line) => `expect(privateCall("${secret}", ${line})).toBe(1);`);
  const log = new Log(1)
    .prompt("Go.")
    .call("Bash", { command: "npm test" }, { output: "FAIL cart.test.js", failed: true });
  log.call("Edit", { file_path: "/work/shop/cart.test.js", old_string: removed.join("\n"), new_string: "// later" });
  log.say("Done.").save(home);
  expect((await report(home, log.id)).html).not.toContain("privateCall");
  const { data, html } = await report(home, log.id, "--include-text");
  const [{ lines, omitted }] = data.findings.flatMap(({ spots }) => spots.flatMap(({ diffs = [] }) => diffs));
  expect([lines.filter((line) => line.startsWith("-")).length, lines.at(-1), omitted]).toEqual([20, "+// later", 10]);
  expect(html).not.toContain("x7Kq2");
});

test.each([
  [[], ["/work/shop", "/work/blog"]],
  [["--workspace", "/work/blog"], ["/work/blog"]],
])("it takes the sessions and findings that diagnose takes, with %j", async (flags, workspaces) => {
  const home = tempDir();
  for (const [index, cwd] of ["/work/shop", "/work/blog", "/work/blog"].entries())
    new Log(index + 1, { cwd }).prompt("Go.").loop(`make part-${index}`).say("No luck.").save(home);
  const scope = flags.length > 0 ? flags : ["--all"];
  const { data, findings } = await report(home, ...scope);
  expect(new Set(data.sessions.map(({ workspace }) => workspace))).toEqual(new Set(workspaces));
  expect(findings).toBe((await json(home, ["diagnose", ...scope])).findings.length);
});

test("many sessions are rows of root sessions, with the causes of the digest", async () => {
  const home = homeWith(
    "codex/error-loop-command",
    "muse/error-loop",
    "claude-code/cache-miss",
    "claude-code/subagent-failed",
    "codex/ok-v029-plain",
  );
  const { data, view } = await report(home, "--all");
  const { causes } = await json(home, ["diagnose", "--all", "--brief"]);
  const named = (list) => list.map(({ title, subject, waste }) => ({ title, subject, waste }));
  expect([view, data.sessions.length]).toEqual(["fleet", 5]);
  expect(data.causes.flatMap(({ category, rows }) => (category === "error_loop" ? rows : []))).toHaveLength(2);
  expect(named(data.causes)).toEqual(named(causes));
  expect(data.sessions.filter(({ tokens }) => tokens === null)).toHaveLength(1);
});

test("it refuses to write an empty report, or over a log", async () => {
  const home = tempDir();
  expect(await run(home, ["report", "--out", "r.html"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no session"),
  });
  const log = new Log(1).prompt("Hello.").save(home);
  expect(await run(home, ["report", log, "--out", log])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("will not write"),
  });
});

test("a log without times is laid out in the order of its entries", async () => {
  const { data } = await report(homeWith("codex/ok-v029-plain"), "--all");
  const starts = data.lanes[0].marks.map(([, start]) => start);
  expect([data.time, new Set(starts).size]).toEqual([null, 5]);
});

test.each([
  ["claude-code/ok-subagent", "general-purpose 1"],
  ["claude-code/v1.0-ok-subagent", "general-purpose 1"],
  ["muse/ok-subagents", expect.stringMatching(/^worker \d$/)],
])("a subagent in %s is named by its kind", async (scenario, name) => {
  expect((await report(homeWith(scenario), "--all")).data.lanes.map((lane) => lane.name)).toContainEqual(name);
});
