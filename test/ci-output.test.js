import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { renderAnnotations } from "../src/commands/diagnose/github.ts";
import { envFor, homeWith, put, ROOT, run } from "./support/cli.js";

const HOSTILE = "\n::stop::a ##[b] `<img> [d](e) @me www.f.io";

function homeWithHostileServer() {
  const home = homeWith("headless/claude-code-mcp-start-failure");
  const file = path.join(home, "run.jsonl");
  put(file, fs.readFileSync(file, "utf8").replace('"tickets"', JSON.stringify(HOSTILE)));
  return home;
}

test("text from a log starts no workflow command", async () => {
  const home = homeWithHostileServer();
  const linesOf = async (format) =>
    (await run(home, ["diagnose", "run.jsonl", "--format", format])).stdout.trimEnd().split("\n");
  const [annotation, ...rest] = await linesOf("github");
  expect(annotation).toMatch(/^::\w+ title=[^:]+::.*::stop/);
  expect(annotation).not.toContain("##[");
  expect([...rest, ...(await linesOf("markdown"))].filter((line) => /^\s*::|##\[/.test(line))).toEqual([]);
});

test("text from a log makes no tag, link or mention in Markdown", async () => {
  const html = marked((await run(homeWithHostileServer(), ["diagnose", "run.jsonl", "--format", "markdown"])).stdout);
  expect(html).toContain("::stop");
  expect(html.replace(/<code>.*?<\/code>/g, "")).not.toMatch(/<img|<a |@me/);
});

describe("the action", () => {
  const { inputs: declared, runs } = parse(fs.readFileSync(path.join(ROOT, "action.yml"), "utf8"));
  const step = runs.steps.at(-1);

  /** Runs the action's last step as a runner would. */
  function runAction(home, inputs) {
    const fill = (text) =>
      text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => inputs[name] ?? declared[name].default);
    const [summary, output] = ["summary", "output"].map((name) => put(path.join(home, name), ""));
    const env = envFor(home, {
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
      PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: output,
      RUNNER_TEMP: home,
    });
    const result = spawnSync("bash", ["-ec", step.run], { cwd: home, env, encoding: "utf8" });
    return { ...result, summary: fs.readFileSync(summary, "utf8"), output: fs.readFileSync(output, "utf8") };
  }

  test("fails on a finding, with an annotation, a summary and a report", () => {
    const { status, stdout, summary, output } = runAction(homeWith("headless/claude-code-max-turns"), {
      path: "run.jsonl",
    });
    expect(status).toBe(3);
    expect(stdout).toMatch(/^::error title=The run stopped at its turn limit::/);
    expect(summary).toContain("### HIGH: The run stopped at its turn limit");
    expect(fs.readFileSync(/^report=(.+)/.exec(output)[1], "utf8")).toBe(summary);
  });

  test("gives the review as an output, and on request in the summary", () => {
    const { summary, output } = runAction(homeWith("headless/claude-code-ok-subagent"), {
      path: "run.jsonl",
      review: "true",
    });
    const review = fs.readFileSync(/^review=(.+)/m.exec(output)[1], "utf8");
    expect(review).toMatch(/^## agent-doctor review\n\nNo harm found/);
    expect(summary.endsWith(review)).toBe(true);
  });

  test("passes a healthy run, and any run if it is never to fail", () => {
    expect(runAction(homeWith("headless/claude-code-ok-subagent"), { path: "run.jsonl\r\n" }).status).toBe(0);
    expect(runAction(homeWith("headless/codex-killed"), { path: "run.jsonl", "fail-on": "never" }).status).toBe(0);
  });

  test("a baseline hides a finding that a later run has too", async () => {
    const home = homeWith("headless/claude-code-max-turns");
    await run(home, ["diagnose", "run.jsonl", "--write-baseline", "known.json"]);
    const later = fs.readFileSync(path.join(home, "run.jsonl"), "utf8").replaceAll("b13568d0", "00000000");
    put(path.join(home, "a later run.jsonl"), later.replaceAll("2026-12-25", "2026-12-26"));
    const { status, summary } = runAction(home, { path: "a later run.jsonl", baseline: "known.json" });
    expect([status, summary.split("\n")[0]]).toEqual([0, "## agent-doctor: no new problems in 1 session"]);
  });

  test.each([
    ["", /`path` is empty/],
    ["gone.json", /gone\.json: no such file/],
  ])("fails if the path is %j", (input, cause) => {
    const { status, stdout, stderr } = runAction(homeWith(), { path: input, "fail-on": "never" });
    expect(status).toBe(1);
    expect(stdout + stderr).toMatch(cause);
  });
});

test("no finding is lost to GitHub's limit of ten annotations of a level", () => {
  const evidence = { doctorCommand: "agent-doctor check" };
  const findings = Array.from({ length: 12 }, (_, index) => ({ severity: "high", title: `t${index}`, evidence }));
  const totals = { sessions: 0, records: 0, bytes: 0, runtimes: [] };
  const diagnosis = { findings, totals, baseline: {}, unreadable: [], scope: { kind: "selected", since: null } };
  const errors = renderAnnotations(diagnosis).filter((line) => line.startsWith("::error"));
  expect(errors).toHaveLength(10);
  expect(errors.at(-1)).toMatch(/title=3 more high findings::t9.*t10.*t11/);
});
