import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../src/agents/registry.ts";
import { FIXTURES, fingerprint, homeWith, json, ROOT, run, truthOf } from "./support/cli.js";

const MISLABELLED = {
  // It is healthy only while it runs, and this copy is a day old with a free lease.
  "serf/evener-ok-torn-tails": { healthy: false },
};

// Their scripts put five minutes between two records of a turn, which is a low `stall`.
const PAUSED = /^serf\/(?:\w+-ok-tree|serf-ok-watches|\w+-watch-runaway)$/;

const scenarios = AGENTS.flatMap(({ name: agent }) =>
  fs.readdirSync(path.join(FIXTURES, agent)).map((name) => `${agent}/${name}`),
).filter((scenario) => fs.existsSync(path.join(FIXTURES, scenario, "truth.json")));

const known = (figures) => Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null));

test.each(scenarios)("%s", async (scenario) => {
  const truth = { ...truthOf(scenario), ...MISLABELLED[scenario] };
  const home = homeWith(scenario);
  const before = fingerprint(home);
  const { findings: all, sessions, totals } = await json(home, ["diagnose", "--all"]);
  const findings = all.filter((one) => !(PAUSED.test(scenario) && one.category === "stall" && one.severity === "low"));

  const found = new Set(
    findings.map((finding) => finding.category).filter((category) => !truth.allowed.includes(category)),
  );
  expect([...found].sort()).toEqual(truth.categories.toSorted());
  if (truth.healthy) expect(findings).toEqual([]);
  const session = sessions.find(({ id }) => id === truth.session);
  for (const key of ["runtime", "tool_calls", "tool_errors"]) {
    if (truth[key] != null) expect(session[key], key).toEqual(truth[key]);
  }
  if (truth.tokens) expect(session.tokens).toMatchObject(known(truth.tokens));
  if (truth.children != null) expect(session.children).toHaveLength(truth.children);
  if (truth.tokens_all_sessions) expect(totals.tokens).toMatchObject(known(truth.tokens_all_sessions));
  expect(fingerprint(home)).toBe(before);
});

test.each(fs.readdirSync(path.join(ROOT, "runbooks")))(
  "%s passes its healthy example and catches its broken one",
  async (file) => {
    const text = fs.readFileSync(path.join(ROOT, "runbooks", file), "utf8");
    // Some name the cases beside their detector, which run in process.
    const cases = /`(src\/detectors\/\S+\.test\.js)`/.exec(text)?.[1];
    if (cases) return expect(fs.readFileSync(path.join(ROOT, cases), "utf8")).toMatch(/healthy: \{[\s\S]*broken: \{/);
    const [, healthy, broken] = /`(\S+)` is healthy and\s`(\S+)` is broken/.exec(text);
    const audit = async (home) =>
      (await json(home, ["audit", "--runbook", path.basename(file, ".md"), "--since", "2020-01-01"])).findings;
    expect(await audit(homeWith(healthy))).toEqual([]);
    expect(await audit(homeWith(broken))).not.toEqual([]);
  },
);

test.each([
  ["claude-code/error-loop-description-varies", /npm test[\s\S]*npm test[\s\S]*npm test/],
  ["claude-code/hook-failed", /PostToolUse.*failed/],
  ["claude-code/subagent-failed-background", /failed/],
  ["claude-code/mcp-start-failure", /tickets/],
  ["codex/provider-500", /overloaded/],
  ["codex/killed-mid-tool", /exec_command/],
  ["muse/two-writers", /concurrent_writers/],
  ["serf/evener-corrupt-api-log", /line 3 \(byte 1,160\)/],
  ["serf/evener-watch-runaway", /runaway/],
])("the command of the finding in %s shows its evidence", async (scenario, evidence) => {
  const home = homeWith(scenario);
  const [finding] = (await json(home, ["diagnose", "--all"])).findings;
  expect((await run(home, finding.evidence.doctorCommand.split(" ").slice(1))).stdout).toMatch(evidence);
});
