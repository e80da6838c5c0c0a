import { expect, test } from "vitest";
import { homeWith, json, run } from "./support/cli.js";
import { RUNBOOK_SCENARIOS } from "./support/runbook-scenarios.js";

test.each(Object.entries(RUNBOOK_SCENARIOS))(
  "%s passes its healthy example and catches its broken one",
  async (name, { healthy, broken }) => {
    const audit = async (home) => (await json(home, ["audit", "--runbook", name, "--since", "2020-01-01"])).findings;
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
