import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { homeWith, json, ROOT, run } from "./support/cli.js";

const textOf = (file) => fs.readFileSync(path.join(ROOT, "runbooks", file), "utf8");
const namesRecordings = (file) => !textOf(file).includes(".test.js`");

// `testDetector` tries the runbooks that name the stories beside their detector.
test.each(fs.readdirSync(path.join(ROOT, "runbooks")).filter(namesRecordings))(
  "%s passes its healthy example and catches its broken one",
  async (file) => {
    const [, healthy, broken] = /`(\S+)` is healthy and\s`(\S+)` is broken/.exec(textOf(file));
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
